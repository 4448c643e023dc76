package export

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/dom/dialect"
	"github.com/cssleuth/cssleuth/recipe"
)

// scrapy is a file for "scrapy runspider".
func scrapy(r *recipe.Recipe, gaps *gaps) string {
	s := newScript(python, gaps)
	var constants, methods string
	if len(r.Follow) > 0 {
		constants, methods = s.followingMethods(r, gaps)
	} else {
		page, result := s.scrapyPage(r, gaps)
		if r.Rows != nil {
			result = "from " + result
		}
		methods = "\n    def parse(self, response):\n        page = " + page + "\n" + indent("yield "+result, "        ") + "\n"
	}
	start := ""
	if r.URL != "" {
		start = s.quote(r.URL)
	}
	helpers := s.helpers()
	code := strings.Join(helpers, "\n")
	if constants != "" {
		helpers, code = append(helpers, constants), code+followMethods()
	}
	return fmt.Sprintf(`"""Yields the values of each page in start_urls. Run: scrapy runspider THIS_FILE -O values.jsonl"""

%s
import scrapy

%s


class RecipeSpider(scrapy.Spider):
    name = "recipe"
    start_urls = [%s]
%s`, imports(code), strings.Join(helpers, "\n\n\n"), start, methods)
}

// scrapyPage returns the code for a response's page, and for its records or else its fields.
func (s *script) scrapyPage(r *recipe.Recipe, gaps *gaps) (page, result string) {
	if r.Render {
		gaps.place = "render"
		gaps.add("the values appear only once the page's scripts have run, and Scrapy runs none; export to playwright")
		gaps.advice = append(gaps.advice, fault.ExportTo.With("playwright"))
	}
	var fields strings.Builder
	for _, f := range r.Fields {
		gaps.enter(f)
		fmt.Fprintf(&fields, "    %s: %s,\n", s.quote(f.Name), s.scrapyField(f, r.Rows != nil))
	}
	result = "{\n" + fields.String() + "}"
	if r.Rows != nil {
		gaps.place = "rows"
		args := []string{s.scrapyQuery(r.Rows.Selector), result}
		if r.Rows.Siblings {
			args = append(args, "siblings=True")
		}
		result = s.call("records", args...)
	}
	page = s.call("document", "response")
	if needsTbody(r) {
		page = s.call("with_tbody", page)
	}
	return page, result
}

func imports(code string) string {
	var b strings.Builder
	for _, module := range []string{"collections", "html", "itertools", "json", "math", "re", "urllib.parse"} {
		if regexp.MustCompile(`\b` + module + `\.\w`).MatchString(code) {
			b.WriteString("import " + module + "\n")
		}
	}
	return b.String()
}

func (s *script) scrapyField(f recipe.Field, inRows bool) string {
	if byPath(f.Selector) {
		return s.pathField(f, inRows)
	}
	if dialect.Of(f.Selector) == dialect.Playwright {
		return s.located(f.Selector)
	}
	var omitted string
	if f.Omit != "" {
		omitted = "[m.root for m in node.xpath(" + s.quote(s.inside(f.Omit)) + ")]"
	}
	nodes, r := s.elements(f.Rule, s.scrapyQuery), s.read(f.Rule, "node.root", omitted)
	parts := ""
	if r.texts != "" {
		parts = " for part in " + r.texts
	}
	if !inRows {
		return "[value for node in " + nodes + parts + " if (value := " + r.value + ")]"
	}
	return "(" + nodes + ", lambda node: [" + r.value + parts + "], " + s.quote(scopeOf(f)) + ", " + s.quote(f.Join) + ")"
}

// scrapyQuery keeps CSS only where Scrapy reads it as a browser does.
func (s *script) scrapyQuery(css string) string {
	plain := regexp.MustCompile(`^[\w .#>+~,*^$="'\[\]-]+$`).MatchString(css) && isStandard(css) && !strings.Contains(css, "--")
	for compound := range tree(css).Compounds() {
		for _, part := range compound.Parts {
			plain = plain && part.Flag == 0 && part.Operator != "#=" && (part.Operator == "" || !ignoresCase(part.Name))
		}
	}
	if plain {
		return "page.css(" + s.quote(css) + ")"
	}
	return "page.xpath(" + s.quote(s.onPage(css)) + ")"
}
