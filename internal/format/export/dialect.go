package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/dom/dialect"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/recipe"
)

// byPath reports whether a selector is exported as an XPath that may find texts and attributes.
func byPath(source string) bool {
	name := dialect.Of(source)
	return name == dialect.XPath || name == dialect.Scrapy
}

// path returns the XPath of a field for which byPath is true.
func (x locator) path(f recipe.Field, inRows bool) string {
	l, _ := dialect.Parse(f.Selector) // the recipe has been checked
	plain := recipe.Rule{Selector: f.Selector, Attribute: f.Attribute}
	if f.Read == recipe.OwnText {
		plain.Read = f.Read
	}
	if inRows || f.Rule != plain {
		x.gaps.add("a selector in the dialect %s is exported only without rows and other settings; write it in CSS", l.Dialect)
	}
	if l.Dialect == dialect.XPath {
		return f.Selector
	}
	var paths []string
	for i, branch := range l.Branches {
		for compound := range l.CSS[i].Tree().Compounds() {
			if slices.ContainsFunc(compound.Parts, func(part selector.Simple) bool { return part.Name == "contains" && part.Kind == selector.Matches }) {
				x.gaps.add("Scrapy's :contains is not exported; write the selector in XPath")
			}
		}
		path := x.onPage(branch.CSS)
		if branch.Deep {
			path += "/descendant-or-self::*"
		}
		if branch.Text {
			path += "/text()"
		} else if branch.Attribute != "" {
			path += "/" + nameTest("@", branch.Attribute)
		}
		paths = append(paths, path)
	}
	return strings.Join(paths, " | ")
}

// pathField is the code for the values of a field for which byPath is true.
func (s *script) pathField(f recipe.Field, inRows bool) string {
	path, value := s.quote(s.path(f, inRows)), s.read(f.Rule, "node", "").value
	if s.language == python {
		return s.call("evaluate", "page", path, "lambda node: "+value)
	}
	return s.call("evaluate", path, "(node) => "+value)
}

// pathExpression is a field for which byPath is true, for the xpath target.
func (x locator) pathExpression(f recipe.Field, inRows bool) Expression {
	path, value := x.path(f, inRows), wholeText
	if name, _, calls := strings.Cut(path, "("); calls && name != "" && !strings.ContainsAny(name, "/[@:") {
		return Expression{f.Name, "/*", "normalize-space(" + path + ")"} // it computes one value
	}
	if f.Attribute != "" {
		value = fmt.Sprintf("normalize-space(self::*/%s | self::node()[not(self::*)])", nameTest("@", strings.ToLower(f.Attribute)))
	}
	if f.Read == recipe.OwnText && !strings.Contains(path, "text()") {
		x.value(f.Rule) // which refuses it
	}
	return Expression{f.Name, path, value}
}

// located is the code for the elements of one of Playwright's selectors, which only Playwright can find.
func (s *script) located(source string) string {
	if !s.hasLocators {
		s.gaps.refuseLocator()
	}
	s.locators = append(s.locators, source)
	return fmt.Sprintf("located[%d]", len(s.locators)-1)
}

func (g *gaps) refuseLocator() {
	g.add("only Playwright runs this selector; export to playwright, or write it in CSS")
}
