"""The job of docs/whole-site.md on a running Django admin, compared with its database."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
import unittest
import zipfile
from contextlib import closing
from pathlib import Path

from Admin import Admin

LOGIN = ["--fill", "Username=robot", "--fill-secret", "Password=ADMIN_PASSWORD", "--click", "Log in"]
STORED = "select name, price, cost, added, active, code from shop_product order by name"


class WholeSiteTest(unittest.TestCase):
    def test_a_django_admin_becomes_a_typed_table(self):
        admin, folder = Admin(), tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(admin.close)
        products = admin.start_admin("5.2", more_products=226) + "/admin/shop/product/"
        program = shutil.which(os.environ.get("CSSLEUTH_BIN", "cssleuth"))

        def run(*arguments):
            only_the_secret = {"ADMIN_PASSWORD": os.environ["ADMIN_PASSWORD"]}
            done = subprocess.run([program, *arguments], cwd=folder.name, env=only_the_secret, capture_output=True, text=True, check=False)
            self.assertEqual(done.returncode, 0, done.stderr)
            return done.stderr

        examples = [
            "name=Kettle 225", "name=Kettle 224", "link=/admin/shop/product/230/change/", "link=/admin/shop/product/229/change/",
            "price=675", "price=672", "cost=1575.25", "cost=1568.25", "added=Nov. 6, 2024", "added=Nov. 3, 2024",
            "active=False", "active=True",
        ]
        run("discover", products, *LOGIN, *(f"--field={example}" for example in examples), "--type", "auto", "-o", "shop.yaml")
        secret = ["--allow-env", "ADMIN_PASSWORD"]
        run("discover", products + "230/change/", "--field=code=09225", "--add-to", "shop.yaml", "--follow", "link", *secret)
        run("extract", "shop.yaml", products, "--pages", "all", "-o", "shop.db", "--key", "link", *secret)

        with closing(sqlite3.connect(Path(folder.name, "shop.db"))) as database:
            got = database.execute("select name, price, cost, added, active, code from records order by name").fetchall()
        self.assertEqual(len(got), 230)
        self.assertEqual(got, admin.stored(STORED))

        run("extract", "shop.yaml", products + "?q=Kettle+22", "-o", "shop.xlsx", *secret)
        with zipfile.ZipFile(Path(folder.name, "shop.xlsx")) as book:
            self.assertIn("<v>1575.25</v>", book.read("xl/worksheets/sheet1.xml").decode())
