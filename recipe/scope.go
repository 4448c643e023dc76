package recipe

import (
	"encoding/json"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
)

// A Scope is the way into frames and shadow roots: a selector for each host
// element, outermost first. It is saved as a list, and held as one string so that
// rules can be compared. The zero Scope is the document itself.
type Scope string

// hostSeparator cannot be part of a selector: CSS reads it as U+FFFD.
const hostSeparator = "\x00"

// Within returns the scope that the hosts' selectors lead to.
func Within(hosts ...string) Scope { return Scope(strings.Join(hosts, hostSeparator)) }

// Hosts returns the selectors of the hosts.
func (s Scope) Hosts() []string {
	if s == "" {
		return nil
	}
	return strings.Split(string(s), hostSeparator)
}

// String shows the hosts as "iframe#shop >>> product-card".
func (s Scope) String() string { return strings.Join(s.Hosts(), " >>> ") }

// Enter returns the parts of a page that the scope leads to, in document order.
func (s Scope) Enter(p *page.Page) ([]*page.Page, error) {
	scopes := []*page.Page{p}
	for _, css := range s.Hosts() {
		parsed, err := selector.Parse(css)
		if err != nil {
			return nil, fmt.Errorf("within: %w", err)
		}
		var inside []*page.Page
		for _, outer := range scopes {
			hosts, err := parsed.Select(outer.Root(), false)
			if err != nil {
				return nil, fmt.Errorf("within: %w", err)
			}
			inside = append(inside, contents(outer, hosts)...)
		}
		scopes = inside
	}
	return scopes, nil
}

func contents(p *page.Page, hosts []*html.Node) (inside []*page.Page) {
	matched := make(map[*html.Node]bool, len(hosts))
	for _, host := range hosts {
		matched[host] = true
	}
	for host, inner := range p.Inner() {
		if matched[host] {
			inside = append(inside, inner)
		}
	}
	return inside
}

// Select returns the elements that a selector matches in the scope.
func (s Scope) Select(p *page.Page, css string) ([]*html.Node, error) {
	scopes, err := s.Enter(p)
	if err != nil {
		return nil, err
	}
	var all []*html.Node
	for _, scope := range scopes {
		nodes, err := scope.Select(css)
		if err != nil {
			return nil, err
		}
		all = append(all, nodes...)
	}
	return all, nil
}

func (s Scope) check() error {
	for _, css := range s.Hosts() {
		if _, err := selector.Parse(css); err != nil {
			return fmt.Errorf("within: %w", err)
		}
	}
	return nil
}

// MarshalJSON writes the scope as a list.
func (s Scope) MarshalJSON() ([]byte, error) { return json.Marshal(append([]string{}, s.Hosts()...)) }

// UnmarshalJSON reads a list of selectors.
func (s *Scope) UnmarshalJSON(data []byte) error {
	var hosts []string
	err := json.Unmarshal(data, &hosts)
	*s = Within(hosts...)
	return err
}

// MarshalYAML writes the scope as a list on one line.
func (s Scope) MarshalYAML() (any, error) {
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, host := range s.Hosts() {
		list.Content = append(list.Content, text(host, true))
	}
	return list, nil
}
