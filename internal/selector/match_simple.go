package selector

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// test reports whether the element n passes one part.
func (m *matcher) test(part *Simple, n *html.Node) bool {
	switch part.Kind {
	case Type:
		return n.Data == part.Name
	case ID:
		return equal(attribute(n, "id"), part.Name, m.quirks)
	case Class:
		classes := attribute(n, "class")
		m.credit -= len(classes) / bytesPerCredit
		return hasWord(classes, part.Name, m.quirks)
	case Attribute:
		return m.testAttribute(part, n)
	case State:
		return m.testState(part, n)
	case Lang:
		return m.inherited(part, n, declaresLanguage)
	case Nth:
		return m.testPosition(part, n)
	case Is:
		return m.any(part.Args, n)
	case Not:
		return !m.any(part.Args, n)
	case Has:
		return slices.ContainsFunc(part.Args, func(chain Complex) bool { return m.leadsTo(chain, n) })
	case Contains:
		return m.contains(part, n)
	default:
		return m.delegate(part, n)
	}
}

func (m *matcher) delegate(part *Simple, n *html.Node) bool {
	if part.pattern != nil && m.memo == nil {
		m.memo = map[question]int32{} // the cost estimate counts one run for each element
	}
	return part.delegate.Match(n)
}

func (m *matcher) testAttribute(part *Simple, n *html.Node) bool {
	if part.delegate != nil {
		return m.delegate(part, n)
	}
	value, present := findAttribute(n, part.Name)
	if !present {
		return false
	}
	m.credit -= len(value) / bytesPerCredit
	want, fold := part.Value, part.Flag == 'i' || part.caseless && n.Namespace == ""
	switch part.Operator {
	case "":
		return true
	case "=":
		return equal(value, want, fold)
	case "~=":
		return hasWord(value, want, fold)
	case "|=":
		return dashMatch(value, want, fold)
	case "^=":
		return want != "" && hasPrefix(value, want, fold)
	case "$=":
		return want != "" && equal(value[max(0, len(value)-len(want)):], want, fold)
	}
	if fold {
		value, want = lowerASCII(value), part.lowered
	}
	return want != "" && strings.Contains(value, want)
}

func dashMatch(value, want string, fold bool) bool {
	return hasPrefix(value, want, fold) && (len(value) == len(want) || value[len(want)] == '-')
}

func (m *matcher) testState(part *Simple, n *html.Node) bool {
	switch part.Name {
	case "scope":
		return n == m.root || m.root.Type == html.DocumentNode && n.Parent == m.root
	case "root":
		return n.Parent != nil && n.Parent.Type == html.DocumentNode
	case "empty":
		for child := n.FirstChild; child != nil; child = child.NextSibling {
			if child.Type == html.ElementNode || child.Type == html.TextNode && child.Data != "" {
				return false
			}
			m.credit--
		}
		return true
	case "link", "any-link":
		return isLink(n)
	case "input":
		return m.delegate(part, n)
	default:
		return n.Namespace == "" && m.testControl(part, n)
	}
}

func isLink(n *html.Node) bool {
	if n.Namespace == "svg" {
		return n.Data == "a" && slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "href" })
	}
	return (n.Data == "a" || n.Data == "area") && hasAttribute(n, "href")
}

// inherited returns the answer of the nearest element, from n upwards, that decides.
func (m *matcher) inherited(part *Simple, n *html.Node, decide func(*Simple, *html.Node) (answer, decided bool)) bool {
	if n == nil {
		return false
	}
	q := question{node: n, part: part}
	if answer, known := m.recall(q); known {
		return answer == 1
	}
	answer, decided := decide(part, n)
	if !decided {
		answer = m.inherited(part, parentElement(n), decide)
	}
	return m.remember(q, answer)
}

func declaresLanguage(part *Simple, n *html.Node) (answer, decided bool) {
	language, declared := findAttribute(n, "lang")
	for _, a := range n.Attr {
		if a.Namespace == "xml" && a.Key == "lang" {
			language, declared = a.Val, true
		}
	}
	return dashMatch(language, part.Value, true), declared
}

// findAttribute passes over attributes in a namespace, such as xlink:href.
func findAttribute(n *html.Node, name string) (value string, present bool) {
	for i := range n.Attr {
		if a := &n.Attr[i]; a.Key == name && a.Namespace == "" {
			return a.Val, true
		}
	}
	return "", false
}

func attribute(n *html.Node, name string) string {
	value, _ := findAttribute(n, name)
	return value
}

func hasAttribute(n *html.Node, name string) bool {
	_, present := findAttribute(n, name)
	return present
}
