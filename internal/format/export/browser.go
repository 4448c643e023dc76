package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/dom/dialect"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/recipe"
)

// browserFunction is a JavaScript function that reads the current document. It takes
// the elements of each of the locators, if the target has those.
func browserFunction(r *recipe.Recipe, gaps *gaps, hasLocators bool) (function string, locators []string) {
	s := newScript(javascript, gaps)
	s.rendered, s.hasLocators = r.Render, hasLocators
	var fields strings.Builder
	for _, f := range r.Fields {
		gaps.enter(f)
		name := s.quote(f.Name)
		if f.Name == "__proto__" { // which as a plain key would set the prototype
			name = "[" + name + "]"
		}
		fmt.Fprintf(&fields, "  %s: %s,\n", name, s.browserField(f, r.Rows != nil))
	}
	result := "{\n" + fields.String() + "}"
	if r.Rows != nil {
		gaps.place = "rows"
		result = s.call("records", s.query(r.Rows.Selector), fmt.Sprintf("{ siblings: %t }", r.Rows.Siblings), result)
	}
	body := strings.Join(append(s.helpers(), "return "+result+";\n"), "\n\n")
	parameter := ""
	if len(s.locators) > 0 {
		parameter = "located"
	}
	return "(" + parameter + ") => {\n" + indent(body, "  ") + "}", s.locators
}

func (s *script) browserField(f recipe.Field, inRows bool) string {
	if byPath(f.Selector) {
		return s.pathField(f, inRows)
	}
	var omitted string
	if f.Omit != "" && isStandard(f.Omit) {
		omitted = s.call("select", s.quote(f.Omit), "node")
	} else if f.Omit != "" {
		omitted = s.call("xpath", s.quote(s.inside(f.Omit)), "node")
	}
	nodes, r := s.elements(f.Rule, s.query), s.read(f.Rule, "node", omitted)
	values := "[" + r.value + "]"
	if r.value == "part" {
		values = r.texts
	} else if r.texts != "" {
		values = r.texts + ".map((part) => " + r.value + ")"
	}
	switch {
	case inRows:
		return "{ nodes: " + nodes + ", read: (node) => " + values + ", scope: " + s.quote(scopeOf(f)) + ", join: " + s.quote(f.Join) + " }"
	case r.texts == "":
		return nodes + ".map((node) => " + r.value + ").filter(Boolean)"
	}
	return nodes + ".flatMap((node) => " + values + ").filter(Boolean)"
}

// scopeOf tells the records helper which rows a field's values belong to.
func scopeOf(f recipe.Field) string {
	switch {
	case f.Page:
		return "page"
	case f.Heading:
		return "heading"
	}
	return "row"
}

// query uses XPath for what a browser's CSS lacks, such as labels.
func (s *script) query(css string) string {
	if dialect.Of(css) == dialect.Playwright {
		return s.located(css)
	}
	if isStandard(css) {
		return s.call("select", s.quote(css))
	}
	return s.call("xpath", s.quote(s.onPage(css)))
}

func isStandard(css string) bool {
	parsed, _ := selector.Parse(css)
	return parsed.Standard()
}

// loadAsServed blocks scripts by a policy. With scripts turned off, a browser would
// parse what is in a noscript as markup, which can close the paragraph around it.
const loadAsServed = `    """The values are in the HTML as served, so no script runs and nothing else loads."""
    page = browser.new_page()
    if url.startswith("file:"):
        with urllib.request.urlopen(url) as file:
            body, kind = file.read(), "text/html"
    else:
        response = page.request.get(url, headers={"Accept": "text/html,*/*;q=0.8"})
        url, body, kind = response.url, response.body(), response.headers.get("content-type", "text/html")
    if "charset" not in kind.lower() and body.decode(errors="replace").encode() == body:
        kind += "; charset=utf-8"
    headers = {"Content-Type": kind, "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
    page.route("**/*", lambda route: route.fulfill(status=204))  # which keeps a refresh from leaving the page
    page.route("**/*", lambda route: route.fulfill(body=body, headers=headers), times=1)
    page.goto(url, wait_until="domcontentloaded")
`

// playwright runs the JavaScript in the page. Locators would take a round trip for
// each value, and would match inside shadow roots.
func playwright(r *recipe.Recipe, gaps *gaps) string {
	function, locators := browserFunction(r, gaps, true)
	extract := `    return json.loads(page.evaluate(f"JSON.stringify(({EXTRACT})())"))`
	if len(locators) > 0 {
		extract = "    locators = [\n"
		for _, source := range locators {
			extract += "        " + python.quote(source) + ",\n"
		}
		extract += `    ]
    located = [page.locator(locator).element_handles() for locator in locators]
    return json.loads(page.evaluate(f"(located) => JSON.stringify(({EXTRACT})(located))", located))`
	}
	imports, load := "import urllib.request\n", loadAsServed
	if r.Render {
		imports, load = "", "    page = browser.new_page()\n    page.goto(url, wait_until=\"networkidle\")\n"+waitFor(r)
	}
	return fmt.Sprintf(`"""Prints a page's values as JSON. Run: python THIS_FILE URL"""

import json
import os
import sys
%s
from playwright.sync_api import sync_playwright

EXTRACT = r"""%s"""


def load(browser, url):
%s    return page


def extract(page):
%s


if __name__ == "__main__":
    url = %s
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM_PATH"))
        print(json.dumps(extract(load(browser, url)), indent=2))
`, imports, function, load, extract, addressOf(r))
}

// addressOf is Python for the page to read.
func addressOf(r *recipe.Recipe) string {
	if r.URL == "" {
		return "sys.argv[1]"
	}
	return "sys.argv[1] if len(sys.argv) > 1 else " + python.quote(r.URL)
}

// waitFor waits until scripts have made the first field that must be there.
func waitFor(r *recipe.Recipe) string {
	kind, query := awaited(r)
	if query == "" {
		return ""
	}
	if kind != "" {
		query = kind + "=" + query
	}
	return "    page.wait_for_selector(" + python.quote(query) + ", state=\"attached\")\n"
}

// awaited returns the elements of the first field that must be there, as css, as xpath or,
// with no kind, as Playwright's selector.
func awaited(r *recipe.Recipe) (kind, query string) {
	i := slices.IndexFunc(r.Fields, func(f recipe.Field) bool { return !f.Optional && !f.Page })
	if i < 0 {
		return "", ""
	}
	f, x := r.Fields[i], locator{gaps: new(gaps)} // its gaps are told already
	css := f.Selector
	switch {
	case byPath(css):
		e := x.pathExpression(f, false)
		if e.Nodes == "/*" {
			return "xpath", "/*[" + e.Value + "]"
		}
		return "xpath", "(" + e.Nodes + ")/ancestor-or-self::*[1]"
	case dialect.Of(css) == dialect.Playwright:
		return "", css
	case f.Column != "": // which may have moved
		css, _ = anyColumn(f.Rule)
	}
	if !isStandard(css) {
		return "xpath", x.onPage(css)
	}
	return "css", css
}
