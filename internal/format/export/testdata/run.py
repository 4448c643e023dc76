"""Runs exported programs with the real libraries: run.py TARGET CHROMIUM < cases > results."""

import functools
import json
import sys
import urllib.request

target, chromium = sys.argv[1:]
cases = json.load(sys.stdin)


def module(case):
    names = {"__name__": "exported"}
    exec(case["program"]["code"], names)  # noqa: S102 (running it is the test)
    return names


@functools.cache
def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as response:
        return response.read()


def run_scrapy(case):
    from scrapy.http import HtmlResponse

    response = HtmlResponse(case["url"], body=fetch(case["url"]), encoding="utf-8")
    items = list(module(case)["RecipeSpider"]().parse(response))
    return items if case["rows"] else items[0]


def run_xpath(case):
    import lxml.html

    def values(context, field):
        return [value for node in context.xpath(field["nodes"]) if (value := value_of(node, field["value"]))]

    def value_of(node, expression):
        return " ".join(node.split()) if isinstance(node, str) else node.xpath(expression)

    root = lxml.html.document_fromstring(fetch(case["url"]).decode())
    xpath = case["program"]["xpath"]
    if not case["rows"]:
        return {field["name"]: values(root, field) for field in xpath["fields"]}
    return [{f["name"]: [*values(row, f), None][0] for f in xpath["fields"]} for row in root.xpath(xpath["rows"])]


def run_playwright(case):
    exported = module(case)
    if case["url"] not in pages:
        for page in pages.values():
            page.close()
        pages.clear()
        pages[case["url"]] = exported["load"](browser, case["url"])
    return exported["extract"](pages[case["url"]])


def run_selenium(case):
    exported = module(case)
    if driver.current_url != case["url"]:
        exported["load"](driver, case["url"])
    return exported["extract"](driver)


def run_js(case):
    if tab.url != case["url"]:
        tab.goto(case["url"])
    answer = console.send("Runtime.evaluate", {"expression": case["program"]["code"], "replMode": True})
    if "exceptionDetails" in answer:
        return answer["result"]["description"]
    as_json = "function () { return JSON.stringify(this) }"
    call = {"objectId": answer["result"]["objectId"], "functionDeclaration": as_json}
    return json.loads(console.send("Runtime.callFunctionOn", call)["result"]["value"])


def run_all():
    results = []
    for case in cases:
        try:
            results.append(globals()["run_" + target](case))
        except Exception as error:  # noqa: BLE001 (reported with its case)
            results.append(repr(error))
    json.dump(results, sys.stdout)


if chromium:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--proxy-server=direct://"])
        pages, tab = {}, browser.new_page()
        console = tab.context.new_cdp_session(tab)
        run_all()
elif target == "selenium":
    with module(cases[0])["start"]() as driver:
        run_all()
else:
    run_all()
