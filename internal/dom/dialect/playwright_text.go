package dialect

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/internal/selector"
)

// An elementTest is asked of each element of a view.
type elementTest func(*view, *html.Node) bool

// parseText reads what follows text=: a /pattern/, a "whole text", or part of a text in any case.
func parseText(body string) (elementTest, error) {
	if end := strings.LastIndex(body, "/"); body[0] == '/' && end > 0 {
		pattern, err := compilePattern(body[1:end], body[end+1:])
		return innermost(func(text string) bool { return pattern.MatchString(text) }), err
	}
	if isQuoted(body) {
		return ownTextIs(unquote(body)), nil
	}
	return innermost(holding(body)), nil
}

func (v *view) pseudos() selector.Pseudos {
	ofText := func(makeTest func(string) elementTest) func([]string) (selector.Test, error) {
		return func(args []string) (selector.Test, error) {
			if len(args) != 1 {
				return nil, errors.New("takes one text")
			}
			test := makeTest(args[0])
			return func(n *html.Node) bool { return test(v, n) }, nil
		}
	}
	return selector.Pseudos{
		"visible": func([]string) (selector.Test, error) { return v.visible, nil },
		"text":    ofText(func(text string) elementTest { return innermost(holding(text)) }),
		"text-is": ofText(ownTextIs),
		"has-text": ofText(func(text string) elementTest {
			holds := holding(text)
			return func(v *view, n *html.Node) bool { return !inCode(n) && holds(v.text(n)) }
		}),
		"text-matches": func(args []string) (selector.Test, error) {
			if len(args) < 1 || len(args) > 2 {
				return nil, errors.New("takes a pattern, and its flags")
			}
			pattern, err := compilePattern(args[0], strings.Join(args[1:], ""))
			test := innermost(func(text string) bool { return pattern.MatchString(text) })
			return func(n *html.Node) bool { return test(v, n) }, err
		},
	}
}

func holding(part string) func(string) bool {
	part = strings.ToLower(normalise(part))
	return func(text string) bool { return strings.Contains(strings.ToLower(normalise(text)), part) }
}

// innermost tests for an element whose text passes, while none of its children's does.
func innermost(passes func(string) bool) elementTest {
	return func(v *view, n *html.Node) bool {
		if !passes(v.text(n)) || inCode(n) {
			return false
		}
		for child := range n.ChildNodes() {
			if child.Type == html.ElementNode && passes(v.text(child)) {
				return false
			}
		}
		return true
	}
}

// ownTextIs tests the runs of text between an element's children.
func ownTextIs(want string) elementTest {
	want = normalise(want)
	return func(_ *view, n *html.Node) bool {
		runs := []string{buttonValue(n)}
		for child := range n.ChildNodes() {
			switch child.Type {
			case html.TextNode:
				runs[len(runs)-1] += child.Data
			case html.ElementNode:
				runs = append(runs, "")
			}
		}
		if want == "" {
			return strings.Join(runs, "") == "" && !inCode(n)
		}
		return slices.ContainsFunc(runs, func(run string) bool { return normalise(run) == want }) && !inCode(n)
	}
}

// text is all the text in an element, with no space added between blocks.
func (v *view) text(n *html.Node) string {
	text, known := v.texts[n]
	if known || isCode(n) {
		return text
	}
	var all strings.Builder
	all.WriteString(buttonValue(n))
	for child := range n.ChildNodes() {
		switch child.Type {
		case html.TextNode:
			all.WriteString(child.Data)
		case html.ElementNode:
			all.WriteString(v.text(child))
		}
	}
	v.texts[n] = all.String()
	return all.String()
}

func buttonValue(n *html.Node) string {
	if n.Data == "input" && slices.Contains([]string{"submit", "button", "reset"}, strings.ToLower(node.Attr(n, "type"))) {
		return node.Attr(n, "value")
	}
	return ""
}

func isCode(n *html.Node) bool {
	return n.Data == "script" || n.Data == "noscript" || n.Data == "style" || n.Data == "head"
}

func inCode(n *html.Node) bool { return isCode(n) || n.Parent != nil && n.Parent.Data == "head" }

func normalise(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.ReplaceAll(text, "\u200b", ""), "\u00ad", "")), " ")
}

func isQuoted(text string) bool {
	return len(text) > 1 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0]
}

func unquote(quoted string) string {
	var text strings.Builder
	for i := 1; i < len(quoted)-1; i++ {
		if quoted[i] == '\\' && i+2 < len(quoted) {
			i++
		}
		text.WriteByte(quoted[i])
	}
	return text.String()
}

// compilePattern reads a regular expression of JavaScript, whose \s takes in the no-break space.
func compilePattern(pattern, flags string) (*regexp.Regexp, error) {
	if strings.Trim(flags, "dgimsuvy") != "" {
		return nil, fmt.Errorf("has the unknown flags %q: put a text with slashes in quotes", flags)
	}
	var translated strings.Builder
	for _, flag := range flags {
		if strings.ContainsRune("ims", flag) {
			fmt.Fprintf(&translated, "(?%c)", flag)
		}
	}
	for i, inClass := 0, false; i < len(pattern); i++ {
		token := pattern[i : i+1]
		if token == `\` && i+1 < len(pattern) {
			token = pattern[i : i+2]
			i++
		}
		switch {
		case token == "[" || token == "]":
			inClass = token == "["
		case token == `\s` && inClass:
			token = `\s\p{Z}`
		case token == `\s`:
			token = `[\s\p{Z}]`
		}
		translated.WriteString(token)
	}
	return regexp.Compile(translated.String())
}
