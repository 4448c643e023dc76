package prompt

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Parse reads a Markdown document. Each heading that starts with "#", of any
// level, begins a section; text before the first is a comment. Links and
// placeholders are checked by [Document.Render], since a document may link to
// the sections of one that it overrides.
func Parse(markdown string) (*Document, error) {
	markdown = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(markdown, "\uFEFF"))
	root := newParser().Parse(text.NewReader([]byte(markdown)))

	doc := &Document{}
	for node := root.FirstChild(); node != nil; {
		heading, ok := node.(*ast.Heading)
		node = node.NextSibling()
		if !ok {
			continue
		}
		var links []*ast.Link
		for ; node != nil && node.Kind() != ast.KindHeading; node = node.NextSibling() {
			links = appendIncludes(links, node)
		}
		end := len(markdown)
		if node != nil {
			end = node.Pos()
		}
		s, err := readSection(markdown[:end], heading, links)
		if err != nil {
			return nil, err
		}
		if doc.index(s.name) >= 0 {
			return nil, fmt.Errorf("two sections are named %q; rename one", s.name)
		}
		doc.sections = append(doc.sections, s)
	}
	if len(doc.sections) == 0 {
		return nil, errors.New(`no prompts: start each with a heading, such as "# ask system"`)
	}
	return doc, nil
}

// newParser knows headings, links, and the code in which neither counts.
// Without the other rules, a "---" or a "<page>" in a prompt is just text.
func newParser() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewATXHeadingParser(), 1),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 2),
			util.Prioritized(parser.NewCodeBlockParser(), 3),
			util.Prioritized(parser.NewParagraphParser(), 4),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1),
			util.Prioritized(parser.NewLinkParser(), 2),
		),
	)
}

// appendIncludes adds the links under node that lead to a section.
func appendIncludes(links []*ast.Link, node ast.Node) []*ast.Link {
	if link, ok := node.(*ast.Link); ok && len(link.Destination) > 1 && link.Destination[0] == '#' {
		return append(links, link)
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		links = appendIncludes(links, child)
	}
	return links
}

// readSection cuts the section that ends the given source at its links.
func readSection(source string, heading *ast.Heading, links []*ast.Link) (section, error) {
	var s section
	if heading.Lines().Len() > 0 {
		line := heading.Lines().At(0)
		s.name = strings.TrimSpace(source[line.Start:line.Stop])
	}
	if anchor(s.name) == "" {
		return s, fmt.Errorf("the heading on line %d has no name", 1+strings.Count(source[:heading.Pos()], "\n"))
	}
	_, body, _ := strings.Cut(source[heading.Pos():], "\n")
	at := len(source) - len(strings.TrimLeft(body, "\n"))
	for _, link := range links {
		tail := "](" + string(link.Destination) + ")"
		length := strings.Index(source[link.Pos():], tail)
		if length < 0 || link.Pos() < at {
			return s, fmt.Errorf("section %q: write the link to %s as [text%s", s.name, link.Destination, tail)
		}
		s.parts = append(s.parts, part{text: source[at:link.Pos()], include: string(link.Destination[1:])})
		at = link.Pos() + length + len(tail)
	}
	s.parts = append(s.parts, part{text: strings.TrimRightFunc(source[at:], unicode.IsSpace)})
	return s, nil
}

// anchor returns the name by which a link refers to a heading, as on GitHub.
func anchor(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ' || r == '-':
			return '-'
		case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
