package export

import (
	"fmt"
	"strings"

	"github.com/cssleuth/cssleuth/internal/selector"
)

// A locator translates selectors to XPath 1.0.
type locator struct {
	gaps *gaps
	// regexps is true where EXSLT's re:test runs Python's regular expressions.
	regexps bool
}

// tree parses a selector of a recipe that has been checked.
func tree(css string) selector.List {
	parsed, _ := selector.Parse(css)
	return parsed.Tree()
}

// onPage locates a selector's matches in the document.
func (x locator) onPage(css string) string {
	var paths []string
	for _, chain := range tree(css) {
		paths = append(paths, x.forward(chain))
	}
	return x.printable(strings.Join(paths, " | "))
}

// inside locates the matches under the context node. As in querySelectorAll, the
// rest of the selector may match outside it.
func (x locator) inside(css string) string {
	var paths []string
	for _, chain := range tree(css) {
		if first := chain[0].Parts; len(chain) > 1 && len(first) == 1 && first[0].Kind == selector.State && first[0].Name == "scope" {
			paths = append(paths, "."+x.forward(chain[1:]))
		} else {
			paths = append(paths, ".//"+x.backward(chain))
		}
	}
	return x.printable(strings.Join(paths, " | "))
}

// printable refuses the characters that XML forbids.
func (x locator) printable(path string) string {
	if strings.ContainsFunc(path, func(r rune) bool { return r < ' ' && !strings.ContainsRune("\t\n\r", r) }) {
		x.gaps.add("the selector has a control character, which XPath cannot hold; choose another")
	}
	return path
}

func (x locator) forward(chain selector.Complex) string {
	var path strings.Builder
	for _, compound := range chain {
		path.WriteString(map[selector.Combinator]string{
			selector.None:         "//",
			selector.Descendant:   "//",
			selector.Child:        "/",
			selector.NextSibling:  "/following-sibling::*[1]/self::",
			selector.LaterSibling: "/following-sibling::",
		}[compound.Combinator] + x.step(compound))
	}
	return path.String()
}

// backward is a step for the chain's last element, with the rest as its condition.
func (x locator) backward(chain selector.Complex) string {
	last := len(chain) - 1
	step := x.step(chain[last])
	if last == 0 {
		return step
	}
	return step + "[" + map[selector.Combinator]string{
		selector.Descendant:   "ancestor::",
		selector.Child:        "parent::",
		selector.NextSibling:  "preceding-sibling::*[1]/self::",
		selector.LaterSibling: "preceding-sibling::",
	}[chain[last].Combinator] + x.backward(chain[:last]) + "]"
}

func (x locator) step(compound selector.Compound) string {
	name, conditions := "*", ""
	for _, part := range compound.Parts {
		if part.Kind == selector.Type {
			name = nameTest("", part.Name)
		} else {
			conditions += "[" + x.condition(part, name) + "]"
		}
	}
	return name + conditions
}

// condition tests the context element, which is known to pass the name test.
func (x locator) condition(part selector.Simple, name string) string {
	switch part.Kind {
	case selector.ID:
		return "@id=" + xpathString(part.Name)
	case selector.Class:
		return hasWord("@class", part.Name)
	case selector.Attribute:
		return x.attribute(part)
	case selector.Nth:
		return x.position(part, name)
	case selector.Is:
		return x.anyOf(part.Args)
	case selector.Not:
		return "not(" + x.anyOf(part.Args) + ")"
	case selector.Has:
		var paths []string
		for _, chain := range part.Args {
			paths = append(paths, "."+x.forward(chain))
		}
		return strings.Join(paths, " or ")
	case selector.Contains, selector.Matches:
		return x.label(part)
	}
	switch part.Name {
	case "root":
		return "not(parent::*)"
	case "empty":
		return "not(* or text())"
	case "link", "any-link":
		return "(self::a or self::area) and @href"
	}
	x.gaps.add(":%s has no equal in XPath, which this selector needs; test an attribute instead", part.Name)
	return ""
}

func (x locator) anyOf(list selector.List) string {
	if len(list) == 0 {
		return "false()"
	}
	tests := make([]string, len(list))
	for i, chain := range list {
		tests[i] = "self::" + x.backward(chain)
	}
	return strings.Join(tests, " or ")
}

func (x locator) position(part selector.Simple, name string) string {
	counted, own := "*", ""
	switch {
	case part.OfType && name == "*":
		x.gaps.add(":%s needs a tag before it in XPath; add one", part.Name)
	case part.OfType:
		counted = name
	case part.Args != nil:
		test := x.anyOf(part.Args)
		counted, own = "*["+test+"]", "("+test+") and "
	}
	others := "preceding-sibling::" + counted
	if part.FromEnd {
		others = "following-sibling::" + counted
	}
	switch first := part.B - 1; {
	case part.A == 0 && first == 0:
		return own + "not(" + others + "[1])"
	case part.A == 0:
		return fmt.Sprintf("%scount(%s)=%d", own, others, first)
	default:
		offset := fmt.Sprintf("(count(%s) - %d)", others, first)
		return fmt.Sprintf("%s%s mod %d = 0 and %[2]s div %[3]d >= 0", own, offset, part.A)
	}
}

// nameTest matches elements by name, or attributes if the axis is "@". A browser
// matches a bare name only outside SVG.
func nameTest(axis, name string) string {
	const inSVG = " svg g path use image text tspan title desc circle rect "
	plain := strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") == "" && name[0] >= 'a'
	if plain && (axis != "" || !strings.Contains(inSVG, " "+name+" ")) {
		return axis + name
	}
	if axis == "" && !plain { // a browser gives such an element's name in upper case
		return "*[" + lowered("name()", name) + "=" + xpathString(name) + "]"
	}
	if axis == "" {
		return "*[local-name()=" + xpathString(name) + "]"
	}
	return "@*[name()=" + xpathString(name) + "]"
}
