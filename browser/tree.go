package browser

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/page"
)

// The DOM's node types.
const (
	elementNode    = 1
	textNode       = 3
	cdataNode      = 4
	documentNode   = 9
	doctypeNode    = 10
	shadowRootNode = 11
)

// A flatTree is what flatten.js returns. Its numbers are indexes into Nodes,
// where the document comes first and a parent before its children.
type flatTree struct {
	URL      string     `json:"url"`
	Base     string     `json:"base"`
	Charset  string     `json:"charset"`
	Quirks   bool       `json:"quirks"`
	Nodes    []flatNode `json:"nodes"`
	Given    []int      `json:"given"`
	Matches  []int      `json:"matches"`
	Rejected bool       `json:"rejected"`
}

type flatNode struct {
	Type   int         `json:"type"`
	Parent int         `json:"parent"`
	Data   string      `json:"data"`
	Space  string      `json:"space"`
	Attrs  [][3]string `json:"attrs"` // prefix, name, value
	Shown  bool        `json:"shown"`
	// These are set where the markup does not tell them.
	Value   *string `json:"value"`
	Checked *bool   `json:"checked"`
	Struck  bool    `json:"struck"`
}

// build returns the page, and its nodes by index. frames holds the content of
// frames, by the index of their elements.
func (t *flatTree) build(address string, frames map[int]*page.Page) (*page.Page, []*html.Node) {
	nodes := t.link()
	hidden := make(map[*html.Node]bool)
	inner := make(map[*html.Node]*page.Page)
	for owner, content := range frames {
		inner[nodes[owner]] = content
	}
	base := address
	if t.Base != t.URL {
		base = redact(t.Base)
	}
	// Going backwards meets content before its container, and inner roots before outer.
	for i, flat := range slices.Backward(t.Nodes) {
		switch {
		case flat.Shown:
			// A visible child shows through an invisible parent.
			t.Nodes[flat.Parent].Shown = true
		case flat.Type == elementNode:
			hidden[nodes[i]] = true
		}
		if flat.Type == shadowRootNode {
			inner[nodes[flat.Parent]] = page.FromCapture(nodes[i], page.Capture{URL: base, Charset: t.Charset, Quirks: t.Quirks, Hidden: hidden, Inner: inner})
		}
	}
	return page.FromCapture(nodes[0], page.Capture{URL: address, Charset: t.Charset, Quirks: t.Quirks, Hidden: hidden, Inner: inner}), nodes
}

// link makes the nodes and joins them up. Each shadow root stays a tree of its own.
func (t *flatTree) link() []*html.Node {
	nodes := make([]*html.Node, len(t.Nodes))
	for i := 0; i < len(nodes); i++ {
		flat := t.Nodes[i]
		n := flat.node()
		nodes[i] = n
		if n.Type == html.TextNode {
			// A parser never leaves text in pieces, and readers of the tree count on it.
			var text strings.Builder
			for text.WriteString(flat.Data); i+1 < len(nodes) && t.Nodes[i+1].continues(flat); i++ {
				text.WriteString(t.Nodes[i+1].Data)
			}
			if n.Data = text.String(); n.Data == "" {
				continue
			}
		}
		if n.Type != html.DocumentNode {
			nodes[flat.Parent].AppendChild(n)
		}
	}
	return nodes
}

func (f flatNode) continues(text flatNode) bool {
	return f.Parent == text.Parent && (f.Type == textNode || f.Type == cdataNode)
}

func (f flatNode) node() *html.Node {
	n := &html.Node{Type: html.CommentNode, Data: f.Data, Namespace: f.Space}
	switch f.Type {
	case elementNode:
		n.Type, n.Data = html.ElementNode, strings.ToLower(f.Data)
		n.DataAtom = atom.Lookup([]byte(n.Data))
	case textNode, cdataNode:
		n.Type = html.TextNode
	case documentNode, shadowRootNode:
		n.Type = html.DocumentNode
	case doctypeNode:
		n.Type = html.DoctypeNode
	}
	for _, a := range f.Attrs {
		n.Attr = append(n.Attr, html.Attribute{Namespace: a[0], Key: strings.ToLower(a[1]), Val: a[2]})
	}
	if f.Value != nil {
		n.Attr = append(n.Attr, html.Attribute{Key: node.LiveValue, Val: *f.Value})
	}
	if f.Checked != nil {
		n.Attr = append(n.Attr, html.Attribute{Key: node.LiveChecked, Val: strconv.FormatBool(*f.Checked)})
	}
	if f.Struck && !node.Strikes(n) {
		n.Attr = append(n.Attr, html.Attribute{Key: node.LiveStruck})
	}
	return n
}

func pick(nodes []*html.Node, indexes []int) []*html.Node {
	picked := make([]*html.Node, len(indexes))
	for i, index := range indexes {
		picked[i] = nodes[index]
	}
	return picked
}
