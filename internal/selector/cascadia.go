package selector

import (
	"errors"
	"fmt"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// An Engine is what matched a selector.
type Engine uint8

// The engines.
const (
	Native   Engine = iota // this package's matcher
	Cascadia               // a goquery selection, with cascadia's matcher
)

// Query is Select on a whole document, through goquery and cascadia if they can
// serve. It also returns the engine that did.
func (s *Selector) Query(document *html.Node, quirks bool) ([]*html.Node, Engine, error) {
	if compiled := s.chooseEngine(document, quirks); compiled != nil {
		return find(document, compiled), Cascadia, nil
	}
	found, err := s.Select(document, quirks)
	return found, Native, err
}

// QueryCascadia returns what goquery finds in any document, right or wrong. Its
// error says why cascadia cannot be asked.
func (s *Selector) QueryCascadia(document *html.Node) ([]*html.Node, error) {
	compiled, err := s.compile()
	if err != nil {
		return nil, err
	}
	if run := newDryRun(document, nil); !run.finishes(s.list) {
		return nil, errors.New("it is too costly for cascadia, whose time for it grows faster than the page")
	}
	return find(document, compiled), nil
}

// chooseEngine returns cascadia's matcher if that gives the browser's answer on
// the document in about linear time, and nil if the native one has to.
func (s *Selector) chooseEngine(document *html.Node, quirks bool) cascadia.Selector {
	compiled, err := s.compile()
	if err != nil || document == nil {
		return nil
	}
	native := &matcher{root: document, quirks: quirks, credit: startingCredit}
	if s.cost.check(native) != nil || !newDryRun(document, native).finishes(s.list) {
		return nil
	}
	return compiled
}

// compile goes to cascadia itself, because goquery turns an error into no matches.
func (s *Selector) compile() (cascadia.Selector, error) {
	if s.splitCompound {
		return nil, errors.New("cascadia takes its comment for a space")
	}
	compiled, err := cascadia.Compile(s.source)
	if err != nil {
		return nil, fmt.Errorf("cascadia cannot parse it (%.80q)", err.Error())
	}
	return compiled, nil
}

func find(document *html.Node, compiled cascadia.Selector) []*html.Node {
	return goquery.NewDocumentFromNode(document).FindMatcher(compiled).Nodes
}
