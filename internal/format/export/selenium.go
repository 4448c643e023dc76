package export

import (
	"fmt"

	"github.com/cssleuth/cssleuth/recipe"
)

const seleniumAsServed = `    """The values are in the HTML as served, so no script runs."""
    driver.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    driver.get(url)
    driver.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
`

// selenium runs the JavaScript in the page, as playwright does.
func selenium(r *recipe.Recipe, gaps *gaps) string {
	function, _ := browserFunction(r, gaps, false)
	imports, load := "", seleniumAsServed
	if r.Render {
		load = "    driver.get(url)\n"
		if kind, query := awaited(r); query != "" {
			by := map[string]string{"css": "css selector", "xpath": "xpath"}[kind]
			imports = "from selenium.webdriver.support.wait import WebDriverWait\n"
			load += fmt.Sprintf("    WebDriverWait(driver, 30).until(lambda _: driver.find_elements(%s, %s))\n", python.quote(by), python.quote(query))
		}
	}
	return fmt.Sprintf(`"""Prints a page's values as JSON. Run: python THIS_FILE URL"""

import json
import os
import shutil
import sys

from selenium import webdriver
%s
EXTRACT = r"""%s"""


def start():
    options = webdriver.ChromeOptions()
    options.binary_location = os.environ.get("CHROMIUM_PATH", "")
    options.add_argument("--headless")
    options.add_argument("--blink-settings=parserScriptingFlagPolicy=1")  # a noscript stays text when scripts are off
    if os.name == "posix" and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium has none for root
    path = os.environ.get("CHROMEDRIVER_PATH") or shutil.which("chromedriver")
    return webdriver.Chrome(options=options, service=webdriver.ChromeService(path))


def load(driver, url):
%s

def extract(driver):
    return json.loads(driver.execute_script(f"return JSON.stringify(({EXTRACT})())"))


if __name__ == "__main__":
    url = %s
    with start() as driver:
        load(driver, url)
        print(json.dumps(extract(driver), indent=2))
`, imports, function, load, addressOf(r))
}
