"""A Django admin on loopback, in any version that pip installs, for the tests."""

import os
import secrets
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "cssleuth")
SERVE = Path(__file__).with_name("admin_site") / "serve.py"


def _installed(version):
    folder = CACHE / f"django-{version}"
    if not (folder / "complete").exists():
        # The admin of 3.2 imports two modules that newer Pythons have dropped.
        packages = [f"django=={version}.*", "setuptools", "legacy-cgi; python_version >= '3.13'"]
        pip = [sys.executable, "-m", "pip", "install", "-q", "--disable-pip-version-check", "--no-compile"]
        subprocess.run([*pip, "--upgrade", "--target", folder, *packages], check=True)
        (folder / "complete").touch()
    return folder


class Admin:
    ROBOT_LIBRARY_SCOPE = "SUITE"

    def __init__(self):
        self._folder = tempfile.TemporaryDirectory()
        self._database = Path(self._folder.name, "shop.db")
        self._server, self._port = None, 0
        os.environ["ADMIN_PASSWORD"] = secrets.token_hex()

    def start_admin(self, version, more_products=0):
        """Starts this version on the database and the port of the one before, and returns its address."""
        self.stop_admin()
        self._server = subprocess.Popen(
            [sys.executable, SERVE, self._database, str(self._port), str(more_products)],
            env={**os.environ, "PYTHONPATH": str(_installed(version))},
            stdout=subprocess.PIPE,
            text=True,
        )
        running, self._port = self._server.stdout.readline().split()
        assert running.startswith(version), running
        return f"http://127.0.0.1:{self._port}"

    def stop_admin(self):
        if self._server:
            self._server.terminate()
            self._server.communicate()
            self._server = None

    def close(self):
        self.stop_admin()
        self._folder.cleanup()

    def stored_products(self):
        query = "select p.name, price || ' from ' || s.name from shop_product p join shop_supplier s on s.id = supplier_id"
        return dict(self.stored(query))

    def stored(self, query):
        with closing(sqlite3.connect(self._database)) as database:
            return database.execute(query).fetchall()
