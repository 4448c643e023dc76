"""The installed package against the real program, which CSSLEUTH_BIN names."""

import contextlib
import http.server
import json
import os
import re
import socket
import sqlite3
import subprocess
import tempfile
import threading
import unittest
from importlib.resources import files
from pathlib import Path
from unittest import mock

from cssleuth import (
    Client,
    Html,
    InputError,
    Library,
    NoAnswerError,
    PositionalWarning,
    ProgramNotFoundError,
    UnreachableError,
)
from cssleuth.keywords import SWITCHES, TIMES

NAMES = ["--help", "-20% Café, 茶", 'a="b"']
PAGE = '<meta charset="windows-1251"><button>-Go</button><button class="word">TEXT</button><ul>{}</ul>'.format(
    "".join(f'<li><b class="name">{name}</b> <i class="price">£{n}.00</i></li>' for n, name in enumerate(NAMES))
)


class ClientTest(unittest.TestCase):
    def setUp(self):
        self.sleuth = Client()
        stack = contextlib.ExitStack()
        self.addCleanup(stack.close)
        stack.callback(os.chdir, os.getcwd())
        os.chdir(stack.enter_context(tempfile.TemporaryDirectory()))

    def test_keywords_take_switches_and_times_as_robot_writes_them(self):
        with mock.patch.object(Client, "check") as check:
            Library().check_recipes(static="yes", live="OFF", timeout="1 min 10 seconds", delay="500ms", not_="no")
        check.assert_called_once_with(static=True, live=False, timeout="70.000000s", delay="0.500000s", not_="no")
        with self.assertRaisesRegex(InputError, "static=maybe is neither"):
            Library().check_recipes(static="maybe")

    def test_keywords_know_every_switch_and_time(self):
        for command in ("discover", "extract", "check", "repair"):
            usage = subprocess.check_output([self.sleuth.binary, command, "--help"], text=True).replace("-", "_")
            self.assertLessEqual(set(re.findall(r"(?m)^ +(?:_., )?__(\w+)  ", usage)), SWITCHES | {"help", "json"})
            self.assertLessEqual(set(re.findall(r"__(\w+) duration", usage)), TIMES)

    def test_dashes_and_non_ascii_survive(self):
        found = self.sleuth.discover(Html(PAGE), NAMES[:2], output="-mugs.yaml")
        self.assertEqual(found["fields"]["value"]["values"], NAMES)
        Path("-page.html").write_text(PAGE, encoding="utf-8")
        self.assertEqual(self.sleuth.extract("-mugs.yaml", Path("-page.html"))["fields"], {"value": NAMES})

    def test_a_job_updates_a_database_by_its_key(self):
        Path("shop.yaml").write_text("{version: 1, rows: {selector: li}, fields: {a: {selector: b}, n: {selector: i}}}")
        Path("shop.html").write_text("<li><b>Tin</b><i>1</i><li><b>Clay</b><i>2</i>")
        self.assertEqual(self.sleuth.extract_all("shop.yaml", "shop.html", output="shop.db", key="a")["records"], 2)
        Path("shop.html").write_text("<li><b>Tin</b><i>3</i><li><b>Jade</b><i>4</i>")
        changes = Library().extract_all("shop.yaml", "shop.html", output="shop.db", key="a")["changes"]
        self.assertEqual([changes[name] for name in ("added", "changed", "gone")], [1, 1, 1])
        with contextlib.closing(sqlite3.connect("shop.db")) as database:
            self.assertEqual(database.execute("SELECT a, n FROM records").fetchall(), [("Tin", "3"), ("Jade", "4")])
        with self.assertRaises(NoAnswerError) as failed:
            self.sleuth.extract_all("shop.yaml", "shop.html", Html("<p>Closed"), output="shop.csv")
        self.assertEqual(failed.exception.result, {"ok": False, "pages": 2, "not_ok": 1, "records": 2})

    def test_bytes_keep_their_encoding(self):
        page = '<meta charset="windows-1251"><h1>Чайник</h1>'.encode("cp1251")
        self.assertEqual(self.sleuth.discover(Html(page), "Чайник")["fields"]["value"]["values"], ["Чайник"])

    def test_named_fields_make_records(self):
        found = self.sleuth.discover(Html(PAGE), {"name": NAMES[0], "price": "£0.00"}, all=True, static=False)
        self.assertEqual(found["records"][2], {"name": NAMES[2], "price": "£2.00"})

    def test_a_question_is_asked_and_answered(self):
        offer = '<h1>Mug</h1><div class="offer">{}</div>'.format
        tin, sale = offer('<b class="price">£4.00</b>'), offer('<b class="price">£9.00</b> <b class="price">£6.00</b>')
        found = self.sleuth.discover(Html(tin), "£4.00", samples=[Html(tin), Html(sale)])
        self.assertEqual(found["fields"]["value"]["ask"]["source"], "sample 2")
        Library().discover_recipe(tin, "price.yaml", "£4.00", samples=[sale], also=[(sale, "£6.00"), (offer(""), [])])
        self.assertIn("optional: true", Path("price.yaml").read_text(encoding="utf-8"))
        with self.assertRaisesRegex(InputError, "learn from a URL"):
            Library().discover_selector(tin, "£4.00", samples="3")

    def test_avoid(self):
        self.assertNotIn("name", Library().discover_selector(PAGE, *NAMES, avoid=".name"))

    def test_target(self):
        self.assertIn("word", self.sleuth.discover_target(Html(PAGE), "TEXT"))
        self.assertIn("button", self.sleuth.discover_target(Html(PAGE), "-Go"))

    def test_a_selector_that_counts_rows_is_said_to(self):
        page = "<table><tr><td>Tea<td><button>Drop</button><tr><td>Jam<td><button>Drop</button></table>"
        by_name = 'tr:has(td:text-is("Jam")) >> role=button[name="Drop"]'
        with self.assertWarnsRegex(PositionalWarning, re.escape(by_name)):
            self.sleuth.discover_target(Html(page), "Drop", in_="Jam")
        with self.assertLogs("cssleuth", "WARNING"):
            Library().discover_target(page, "Drop", **{"in": "Jam"})
        found = self.sleuth.discover_locators(Html(page), "Drop", in_="Jam")
        self.assertEqual((found["playwright"], found["positional"]), (by_name, True))
        self.assertEqual(Library().discover_locators(page, "Drop", **{"in": "Jam"}), found)

    def test_a_target_that_its_selector_alone_would_miss_is_refused(self):
        page = Html('<div><template shadowrootmode="open"><button>Pay</button></template></div>')
        with self.assertRaisesRegex(NoAnswerError, "shadow root") as raised:
            self.sleuth.discover_target(page, "Pay")
        self.assertTrue(raised.exception.result["fields"]["value"]["within"])

    def test_a_failure_keeps_its_result(self):
        self.sleuth.discover(Html(PAGE), NAMES, output="mugs.yaml", save_fixture=True)
        self.assertTrue(self.sleuth.check(".")["ok"])
        self.assertEqual(self.sleuth.repair("mugs.yaml", Html(PAGE))["status"], "healthy")
        for call, status in (self.sleuth.extract, "missing"), (self.sleuth.repair, "declined"):
            with self.assertRaises(NoAnswerError) as raised:
                call("mugs.yaml", Html("<p>Closed"))
            self.assertEqual((raised.exception.exit_code, raised.exception.result["status"]), (1, status))
        Path("mugs.fixtures/page.html").write_text(PAGE.replace("Café", "Tea"), encoding="utf-8")
        with self.assertRaisesRegex(NoAnswerError, "differs"):
            self.sleuth.check("mugs.yaml")

    def test_exit_codes_become_exceptions(self):
        with self.assertRaisesRegex(NoAnswerError, "not on the page"):
            self.sleuth.discover(Html(PAGE), "Steel kettle")
        with self.assertRaisesRegex(InputError, "absent.html"):
            self.sleuth.discover("absent.html", "Steel kettle")
        with self.assertRaisesRegex(InputError, "--no-such"):
            self.sleuth.discover(Html(PAGE), NAMES, no_such=True)
        with socket.socket() as refusing, self.assertRaises(UnreachableError):
            refusing.bind(("127.0.0.1", 0))
            self.sleuth.discover(f"http://127.0.0.1:{refusing.getsockname()[1]}", "Mug", static=True, timeout="2s")

    def test_the_program_is_found_by_argument_then_variable_then_path(self):
        binary = self.sleuth.binary
        with mock.patch.dict(os.environ, CSSLEUTH_BIN="absent", PATH=os.path.dirname(binary)):
            self.assertEqual(Client(binary).binary, binary)
            with self.assertRaisesRegex(ProgramNotFoundError, "absent"):
                Client()
            del os.environ["CSSLEUTH_BIN"]
            self.assertEqual(Client().binary, binary)

    def test_selectors_are_imported(self):
        found = self.sleuth.import_selectors(Html(PAGE), {"go": "text=-Go", "names": "b::text", "gone": "//h9"})
        self.assertEqual({f["name"]: f["values"] for f in found["fields"]}, {"go": ["-Go"], "names": NAMES})
        self.assertEqual([(line["line"], line["name"]) for line in found["skipped"]], [(3, "gone")])
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "own.tsv").write_text("names\t.name\n")
            Library().import_selectors(PAGE, f"{folder}/own.tsv", f"{folder}/own.yaml")
            self.assertTrue(self.sleuth.check(folder)["ok"])

    def test_a_table_is_asked(self):
        steps = [("query", {"query": "SELECT sum(price) AS n FROM records"}), ("answer", {"text": "10"})]

        class Model(http.server.BaseHTTPRequestHandler):
            def do_POST(self):
                self.rfile.read(int(self.headers["Content-Length"]))
                name, arguments = steps.pop(0)
                message = {"role": "assistant", "content": json.dumps({"action": name, "args": arguments})}
                self.send_response(200)
                self.end_headers()
                self.wfile.write(json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode())

        server = http.server.HTTPServer(("127.0.0.1", 0), Model)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        Path("shop.csv").write_text("maker,price\nAcme,4\nBolt,6\n", encoding="utf-8")
        found = self.sleuth.ask("shop.csv", "-Sum?", model="m", base_url=f"http://127.0.0.1:{server.server_port}/v1")
        self.assertEqual((found["answer"], found["queries"][0]["values"]), ("10", ["n=10"]))

    def test_types_are_installed(self):
        self.assertTrue(files("cssleuth").joinpath("py.typed").is_file())
