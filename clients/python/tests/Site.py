"""Serves this folder on loopback, for the Robot suite."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, format, *args):
        pass


class Site:
    ROBOT_LIBRARY_SCOPE = "SUITE"

    def start_site(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=Path(__file__).parent))
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return f"http://127.0.0.1:{self._server.server_port}"

    def stop_site(self):
        self._server.shutdown()
        self._server.server_close()
