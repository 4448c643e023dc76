package views

import (
	"fmt"

	"golang.org/x/net/html"
)

// byElements reports whether the sample asks for elements rather than texts.
func (t trial) byElements() bool { return len(t.Examples) == 0 && len(t.Pointed) > 0 }

func (t trial) selected() (nodes []*html.Node) {
	for _, selection := range t.selections {
		nodes = append(nodes, selection.Nodes...)
	}
	return nodes
}

// misselected says how the selected elements differ from those pointed at.
func (t trial) misselected() []string {
	var problems []string
	selected := t.selected()
	if missing := without(t.Pointed, selected); len(missing) > 0 {
		problems = append(problems, fmt.Sprintf("missing: %s pointed at, first %s", counted(len(missing), "element"), placeOf(missing[0])))
	}
	if extra := without(selected, t.Pointed); len(extra) > 0 {
		problems = append(problems, fmt.Sprintf("extra: %s not pointed at, first %s", counted(len(extra), "element"), placeOf(extra[0])))
	}
	return problems
}

// without returns, once each, the nodes that are not among the others.
func without(nodes, others []*html.Node) (rest []*html.Node) {
	seen := make(map[*html.Node]bool, len(others))
	for _, n := range others {
		seen[n] = true
	}
	for _, n := range nodes {
		if !seen[n] {
			seen[n], rest = true, append(rest, n)
		}
	}
	return rest
}
