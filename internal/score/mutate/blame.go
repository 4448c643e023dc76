package mutate

import (
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/dom/dialect"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/selector"
)

// A fault is a way of depending on something that changes.
type fault uint8

const (
	counting fault = iota
	nesting
	generated
	styling
	passing
)

// blame names the parts of a selector that have a fault.
func blame(parsed *dialect.Locator, f fault) string {
	var parts []string
	add := func(applies bool, part string) {
		if applies && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	add(f <= nesting && parsed.Counts, "it picks by position")
	add(f == nesting && parsed.Dialect == dialect.XPath, "/ allows nothing between parent and child")
	add(f > nesting && parsed.Dialect == dialect.XPath, "it tests an attribute that changes")
	var all selector.List
	for _, css := range parsed.CSS {
		all = append(all, css.Tree()...)
	}
	for compound := range all.Compounds() {
		add(f == nesting && compound.Combinator == selector.Child, "> allows nothing between parent and child")
		add(f == counting && compound.Combinator == selector.NextSibling, "+ needs the same element just before")
		for _, part := range compound.Parts {
			add(f <= nesting && part.Kind == selector.Nth, ":"+part.Name+" counts siblings")
			add(f == styling && part.Kind == selector.Attribute && names.Presentation(part.Name), "["+part.Name+"] only sets the looks")
			if spelled, name := nameIn(part); name != "" {
				kind := names.Classify(name).Kind
				add(f == generated && (kind == names.Hashed || kind == names.Opaque), spelled+" is made anew by each build")
				add(f == styling && kind == names.Utility, spelled+" only sets the looks")
				add(f == passing && kind == names.PerRecord, spelled+" belongs to this one record")
				add(f == passing && kind == names.State, spelled+" is a passing state")
			}
		}
	}
	if len(parts) == 0 {
		return "it says too little to tell these elements from others"
	}
	return strings.Join(parts, "; ")
}

// nameIn returns the class or id that a test names, as CSS and bare.
func nameIn(part selector.Simple) (spelled, name string) {
	switch {
	case part.Kind == selector.Class:
		return "." + selector.Ident(part.Name), part.Name
	case part.Kind == selector.ID:
		return "#" + selector.Ident(part.Name), part.Name
	case part.Kind == selector.Attribute && (part.Name == "class" || part.Name == "id"):
		return selector.Quote(part.Value), part.Value
	}
	return "", ""
}
