package selector

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// contains is cascadia's :contains and :containsOwn: a search without case in
// the text nodes joined as they are, scripts and styles included.
func (m *matcher) contains(part *Simple, n *html.Node) bool {
	q := question{node: n, part: part}
	if answer, known := m.recall(q); known {
		return answer == 1
	}
	if m.memo == nil || part.Own {
		m.text = m.text[:0]
		m.gather(n, part.Own, nil)
		m.credit -= len(m.text) / bytesPerCredit
		return bytes.Contains(m.text, []byte(part.lowered))
	}
	// The whole page is read only when the selector looks outside the root.
	if _, read := m.memo[question{node: m.root, part: part}]; !read {
		m.searchText(part, m.root)
	}
	if _, inside := m.memo[q]; !inside {
		m.searchText(part, top(n))
	}
	return m.memo[q] == 1
}

// span is the stretch of the gathered text that lies within a node.
type span struct {
	node       *html.Node
	start, end int
}

// searchText answers part for root and all beneath it, in one pass over the text.
func (m *matcher) searchText(part *Simple, root *html.Node) {
	var spans []span
	m.text = m.text[:0]
	m.gather(root, false, &spans)
	needle := []byte(part.lowered)
	next := bytes.Index(m.text, needle) // the first occurrence from the current span on
	for _, s := range spans {
		if 0 <= next && next < s.start {
			if next = bytes.Index(m.text[s.start:], needle); next >= 0 {
				next += s.start
			}
		}
		m.remember(question{node: s.node, part: part}, next >= 0 && next+len(needle) <= s.end)
	}
}

// gather appends n's text to m.text in lower case, and to spans, unless that is
// nil, where each element's text lies.
func (m *matcher) gather(n *html.Node, own bool, spans *[]span) {
	var index int
	if spans != nil {
		index = len(*spans)
		*spans = append(*spans, span{node: n, start: len(m.text)})
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		m.credit--
		if child.Type == html.TextNode {
			m.text = appendLower(m.text, child.Data)
		} else if child.Type == html.ElementNode && !own {
			m.gather(child, false, spans)
		}
	}
	if spans != nil {
		(*spans)[index].end = len(m.text)
	}
}

func appendLower(b []byte, s string) []byte {
	for _, r := range s {
		if r < utf8.RuneSelf {
			b = append(b, lower(byte(r)))
		} else {
			b = utf8.AppendRune(b, unicode.ToLower(r))
		}
	}
	return b
}
