package similarity

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// A Kind is markup cut down to one name. It is a key for sorting many elements
// into groups, where comparing each pair would take too long.
type Kind struct{ Tag, Name string }

// KindOf returns an element's tag and its most lasting class, if it has one.
func KindOf(n *html.Node) Kind {
	const longest = 40
	kind, best := Kind{Tag: n.Data}, names.State
	for class := range strings.FieldsSeq(node.Attr(n, "class")) {
		sort := Kind{Name: class}.Grade()
		// However short its number, "post-1" would set a row apart from the next.
		numbered := strings.ContainsAny(class, "0123456789") && names.Classify(class).Kind < names.Hashed
		if sort < best && !numbered && len(class) <= longest {
			kind.Name, best = class, sort
		}
		if best == names.Semantic {
			break
		}
	}
	return kind
}

// Grade returns how much a kind's name says. Without one it is names.Opaque.
func (k Kind) Grade() names.Kind {
	grade := names.Classify(k.Name).Kind
	if grade == names.Hashed {
		return names.Semantic // its stem says as much
	}
	return grade
}

// Names reports whether an element has the kind's name, perhaps among others.
func (k Kind) Names(n *html.Node) bool {
	return slices.Contains(strings.Fields(node.Attr(n, "class")), k.Name)
}

// Kind returns the kind of lasting markup, which its first name decides.
func (m Markup) Kind() Kind {
	if len(m.Names) == 0 {
		return Kind{Tag: m.Tag}
	}
	return Kind{m.Tag, m.Names[0]}
}
