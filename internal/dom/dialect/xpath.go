package dialect

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/antchfx/xpath"
	"golang.org/x/net/html"
)

var xpathSigns = sync.OnceValue(func() (signs struct{ start, position *regexp.Regexp }) {
	signs.start = regexp.MustCompile(`^(\(|\.{0,2}/|\.\.$|[a-z-]+\(|(ancestor|descendant|following|preceding|child|parent|self)[a-z-]*::|[\w*-]+(/|\[@))`)
	signs.position = regexp.MustCompile(`\[\s*(\d|last\(|position\()`)
	return signs
})

func isXPath(source string) bool { return xpathSigns().start.MatchString(source) }

func parseXPath(source string) (*Locator, error) {
	// A function's name is known to be wrong only once it is called.
	if _, err := evaluate(source, &html.Node{Type: html.DocumentNode}); err != nil {
		return nil, err
	}
	l := &Locator{Dialect: XPath, Counts: xpathSigns().position.MatchString(source)}
	l.find = func(d Document) ([]Hit, error) { return evaluate(source, d.Root) }
	return l, nil
}

// evaluate compiles the expression anew, since the library keeps its state there.
func evaluate(source string, context *html.Node) (hits []Hit, err error) {
	defer func() {
		if failure := recover(); failure != nil { // the library's way to report a wrong type
			err = fmt.Errorf("%v", failure)
		}
		if err != nil {
			hits, err = nil, fmt.Errorf("invalid XPath %#.120q: %w", source, err)
		}
	}()
	// The library ignores what follows an expression, but not inside brackets.
	if _, err := xpath.Compile("(" + source + ")"); err != nil || !balanced(source) {
		return nil, errors.New("it is not XPath 1.0: check its brackets, quotes and functions")
	}
	expression, err := xpath.Compile(source)
	if err != nil {
		return nil, err
	}
	root := context
	for root.Parent != nil {
		root = root.Parent
	}
	start := &navigator{root: root, node: context, attribute: -1, places: sync.OnceValue(func() map[*html.Node]uint64 { return places(root) })}
	switch value := expression.Evaluate(start).(type) {
	case *xpath.NodeIterator:
		for value.MoveNext() {
			if hit := value.Current().(*navigator).hit(); hit.Element.Type == html.ElementNode {
				hits = append(hits, hit)
			}
		}
		return inOrder(root, hits), nil
	case float64:
		if math.IsNaN(value) {
			return nil, nil
		}
		return computed(source, context, strconv.FormatFloat(value, 'f', -1, 64)), nil
	default:
		return computed(source, context, fmt.Sprint(value)), nil
	}
}

func balanced(source string) bool {
	return strings.HasSuffix(topLevel(strings.ReplaceAll(source, `\`, "_")+";"), ";") &&
		!strings.ContainsAny(topLevel(strings.ReplaceAll(source, `\`, "_")), ")]")
}

// computed gives the result of a function to the first element of its first argument,
// or else to the body.
func computed(source string, context *html.Node, text string) []Hit {
	if open, end := strings.Index(source, "("), strings.LastIndex(source, ")"); 0 < open && open < end {
		if inner, _ := evaluate(splitList(source[open+1 : end])[0], context); len(inner) > 0 {
			return []Hit{{Element: inner[0].Element, IsText: true, Text: text}}
		}
	}
	for n := range context.Descendants() {
		if n.Type == html.ElementNode && n.Data == "body" {
			return []Hit{{Element: n, IsText: true, Text: text}}
		}
	}
	return nil
}

// A navigator shows a tree to the library.
type navigator struct {
	root, node *html.Node
	attribute  int // -1 on the node itself
	places     func() map[*html.Node]uint64
}

func (v *navigator) hit() Hit {
	switch {
	case v.attribute >= 0:
		return Hit{Element: v.node, IsText: true, Text: v.Value(), Attribute: v.LocalName(), at: v.node}
	case v.node.Type == html.TextNode, v.node.Type == html.CommentNode:
		return Hit{Element: v.node.Parent, IsText: true, Text: v.node.Data, at: v.node}
	}
	return Hit{Element: v.node, at: v.node}
}

func (v *navigator) Identity() uint64 { return v.places()[v.node] + uint64(v.attribute+1) }

func (v *navigator) NodeType() xpath.NodeType {
	switch {
	case v.attribute >= 0:
		return xpath.AttributeNode
	case v.node.Type == html.ElementNode:
		return xpath.ElementNode
	case v.node.Type == html.TextNode:
		return xpath.TextNode
	case v.node.Type == html.DocumentNode:
		return xpath.RootNode
	}
	return xpath.CommentNode
}

func (v *navigator) LocalName() string {
	switch {
	case v.attribute >= 0:
		return v.node.Attr[v.attribute].Key
	case v.node.Type == html.ElementNode:
		return v.node.Data
	}
	return ""
}

func (v *navigator) Prefix() string { return "" }

func (v *navigator) Value() string {
	switch {
	case v.attribute >= 0:
		return v.node.Attr[v.attribute].Val
	case v.node.Type == html.TextNode, v.node.Type == html.CommentNode:
		return v.node.Data
	}
	return rawText(v.node)
}

func (v *navigator) Copy() xpath.NodeNavigator { return new(*v) }

func (v *navigator) MoveToRoot() { v.node, v.attribute = v.root, -1 }

func (v *navigator) MoveToParent() bool {
	if v.attribute >= 0 {
		v.attribute = -1
		return true
	}
	return v.move(v.node.Parent)
}

func (v *navigator) MoveToNextAttribute() bool {
	if v.node.Type != html.ElementNode || v.attribute+1 >= len(v.node.Attr) {
		return false
	}
	v.attribute++
	return true
}

func (v *navigator) MoveToChild() bool    { return v.move(v.node.FirstChild) }
func (v *navigator) MoveToNext() bool     { return v.move(v.node.NextSibling) }
func (v *navigator) MoveToPrevious() bool { return v.move(v.node.PrevSibling) }
func (v *navigator) MoveToFirst() bool {
	return v.node.PrevSibling != nil && v.move(v.node.Parent.FirstChild)
}

func (v *navigator) MoveTo(other xpath.NodeNavigator) bool {
	*v = *other.(*navigator)
	return true
}

func (v *navigator) move(to *html.Node) bool {
	if to == nil || v.attribute >= 0 {
		return false
	}
	v.node = to
	return true
}
