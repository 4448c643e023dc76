package recipe

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
)

// A Reading says what is read of a matched element.
type Reading string

// The readings. The zero Reading is Text.
const (
	Text          Reading = "text"           // all the text inside the element
	OwnText       Reading = "own-text"       // the text outside its child elements
	FollowingText Reading = "following-text" // the text between it and the next element
	Lines         Reading = "lines"          // its text, one value for each line
	Value         Reading = "value"          // what a control shows: its text, or the label of what is chosen
	Checked       Reading = "checked"        // "true" or "false", for a box to tick
	Image         Reading = "image"          // the address of its picture, loaded or not
	WidestImage   Reading = "widest-image"   // the same, but the largest of a srcset
)

// A textReader gives an element's texts, before any is cut.
type textReader func(*html.Node) []string

func one(read func(*html.Node) string) textReader {
	return func(n *html.Node) []string { return []string{read(n)} }
}

func (r Rule) texts() (textReader, error) {
	read, err := r.source()
	if err != nil || !r.Unstruck {
		return read, err
	}
	if r.Read != "" && r.Read != Text && r.Read != OwnText {
		return nil, fmt.Errorf("unstruck does not apply to read: %s; remove one of them", r.Read)
	}
	return func(n *html.Node) []string {
		if node.Struck(n) {
			return nil
		}
		return read(n)
	}, nil
}

func (r Rule) source() (textReader, error) {
	switch {
	case r.Attribute == "" && (r.Read == "" || r.Read == Text):
		return r.wholeText()
	case r.Omit != "":
		return nil, errors.New("omit applies to an element's whole text: remove read or attribute")
	case r.Cents != "":
		return nil, errors.New("cents applies to an element's whole text: remove read or attribute")
	case r.Attribute != "" && r.Read != "":
		return nil, errors.New("a rule reads text or an attribute, not both: remove read or attribute")
	}
	switch r.Read {
	case "":
		name := strings.ToLower(r.Attribute)
		return one(func(n *html.Node) string { return page.Collapse(page.Attr(n, name)) }), nil
	case OwnText:
		return one(page.OwnText), nil
	case FollowingText:
		return one(page.FollowingText), nil
	case Lines:
		return page.Lines, nil
	case Value:
		return inForm((*node.Form).Values), nil
	case Checked:
		return inForm(func(f *node.Form, n *html.Node) []string { return []string{f.Checked(n)} }), nil
	case Image, WidestImage:
		return one(func(n *html.Node) string { return node.Image(n, r.Read == WidestImage) }), nil
	}
	return nil, fmt.Errorf("read is %q: use %s, %s, %s, %s, %s, %s, %s or %s", r.Read, Text, OwnText, FollowingText, Lines, Value, Checked, Image, WidestImage)
}

func (r Rule) wholeText() (textReader, error) {
	if r.Cents != "" && r.Cents != "." && r.Cents != "," {
		return nil, fmt.Errorf("cents is %q: use '.' or ','", r.Cents)
	}
	options := node.TextOptions{Unstruck: r.Unstruck, Cents: r.Cents}
	if r.Omit == "" {
		return one(func(n *html.Node) string { return options.Text(n, nil) }), nil
	}
	omit, err := selector.Parse(r.Omit)
	if err != nil {
		return nil, fmt.Errorf("omit: %w", err)
	}
	return one(func(n *html.Node) string {
		omitted, err := omit.Select(n, false)
		if err != nil {
			return ""
		}
		return options.Text(n, omitted)
	}), nil
}

// inForm indexes each document once, however many of its controls are read.
func inForm(read func(*node.Form, *html.Node) []string) textReader {
	var forms sync.Map
	return func(n *html.Node) []string {
		root := n
		for root.Parent != nil {
			root = root.Parent
		}
		form, known := forms.Load(root)
		if !known {
			form, _ = forms.LoadOrStore(root, node.NewForm(root))
		}
		return read(form.(*node.Form), n)
	}
}
