package workbench

import (
	"errors"
	"strings"
	"unicode/utf16"

	"go.yaml.in/yaml/v3"

	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A fault is what is wrong with a selector.
type fault struct {
	Message string `json:"message"`
	// Position counts from 0, in UTF-16 units as JavaScript does.
	Position int `json:"position"`
}

// faults finds the bad selectors in a recipe that was refused, by field. That of the
// rows goes by "rows".
func faults(recipeText string, p *page.Page) map[string]fault {
	type rule struct{ Selector string }
	var loose struct {
		Rows   *rule
		Fields map[string]rule
	}
	found := map[string]fault{}
	if yaml.Unmarshal([]byte(recipeText), &loose) != nil {
		return found
	}
	try := func(name string, r rule) {
		if _, err := (recipe.Rule{Selector: r.Selector}).Apply(p); err != nil {
			found[name] = faultOf(r.Selector, err)
		}
	}
	if loose.Rows != nil {
		try("rows", *loose.Rows)
	}
	for name, field := range loose.Fields {
		try(name, field)
	}
	return found
}

func faultOf(css string, err error) fault {
	at := func(offset int, reason, hint string) fault {
		before := css[:min(offset, len(css))]
		return fault{strings.TrimSuffix(reason+"; "+hint, "; "), len(utf16.Encode([]rune(before)))}
	}
	if e, ok := errors.AsType[*selector.SyntaxError](err); ok {
		return at(e.Offset, e.Reason, e.Hint)
	}
	if e, ok := errors.AsType[*selector.UnsupportedError](err); ok {
		return at(e.Offset, e.Reason, e.Hint)
	}
	return fault{Message: err.Error()}
}
