package export

import (
	"slices"

	"github.com/cssleuth/cssleuth/internal/dom/dialect"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/recipe"
)

// needsTbody reports whether the values may depend on the tbody that a browser
// adds to a table, and lxml does not.
func needsTbody(r *recipe.Recipe) bool {
	return r.Rows != nil && (r.Rows.Siblings || seesTbody(r.Rows.Selector)) ||
		slices.ContainsFunc(r.Fields, func(f recipe.Field) bool {
			return f.Heading || dialect.Of(f.Selector) != dialect.CSS || seesTbody(f.Selector) || f.Omit != "" && seesTbody(f.Omit)
		})
}

func seesTbody(css string) bool {
	for compound := range tree(css).Compounds() {
		tag, named, placed := "", false, compound.Combinator != selector.None && compound.Combinator != selector.Descendant
		for _, part := range compound.Parts {
			if part.Kind == selector.Type {
				tag = part.Name
			}
			named = named || part.Kind <= selector.Attribute
			placed = placed || part.Kind == selector.Nth
		}
		if tag == "tbody" || !named || placed && (tag == "" || tag == "tr") {
			return true
		}
	}
	return false
}
