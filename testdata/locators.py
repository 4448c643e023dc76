"""Prints, for each locator on standard input, the lang of what Playwright finds with it."""

import json
import sys

from playwright.sync_api import sync_playwright

chromium, address = sys.argv[1:]
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=chromium, args=["--proxy-server=direct://"])
    page = browser.new_page()
    page.goto(address)
    json.dump([[e.get_attribute("lang") for e in page.locator(one).all()] for one in json.load(sys.stdin)], sys.stdout)
