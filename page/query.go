package page

import (
	"errors"
	"fmt"
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/selector"
)

// A Selection is what [Page.Query] found.
type Selection struct {
	// Nodes are the elements that match, in document order.
	Nodes []*html.Node

	page     *Page
	selector *selector.Selector
	engine   selector.Engine
}

// Query finds the same elements as [Page.Select], but through goquery and
// cascadia wherever those give the browser's answer in reasonable time.
func (p *Page) Query(css string) (*Selection, error) {
	parsed, err := selector.Parse(css)
	if err != nil {
		return nil, err
	}
	nodes, engine, err := parsed.Query(p.root, p.quirks)
	if err != nil {
		return nil, err
	}
	return &Selection{nodes, p, parsed, engine}, nil
}

// CheckGoquery returns nil if a Go program that reads the page with html.Parse
// and gives goquery the selector finds the same elements. The error says why not.
func (s *Selection) CheckGoquery() error {
	p := s.page
	if p.edits.flattened {
		return errors.New("html.Parse refuses the page, which nests elements more than 512 deep")
	}
	edited := p.rendered || p.edits.mayAffect(s.selector)
	if !edited && s.engine == selector.Cascadia {
		return nil // that is how they were found
	}
	tree := plainTree{root: p.root}
	if edited {
		var err error
		if tree, err = p.plain(); err != nil {
			return err
		}
	}
	found, err := s.selector.QueryCascadia(tree.root)
	if err != nil {
		return err
	}
	switch {
	case slices.EqualFunc(found, s.Nodes, tree.standsFor):
		return nil
	case len(found) == len(s.Nodes):
		return errors.New("cascadia matches other elements than a browser does")
	}
	return fmt.Errorf("cascadia matches %d where a browser matches %d", len(found), len(s.Nodes))
}
