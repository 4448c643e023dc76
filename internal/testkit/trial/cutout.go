package trial

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/testkit/corpus"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A CutOut is how Repair took a page whose field was cut out.
type CutOut struct {
	// Tried is false if the rule did not find the right values before the cut.
	Tried bool
	// Healed describes a repair onto other values, and Unnoticed a page called healthy with them.
	Healed, Unnoticed string
}

// CutOut learns a case, removes the field's elements from its first test page, and repairs
// the recipe there. The right outcomes are to decline, or to find the same values elsewhere.
func (m Mode) CutOut(ctx context.Context, c corpus.Case) (CutOut, error) {
	found, _, err := m.learn(ctx, c)
	if err != nil {
		return CutOut{}, ctx.Err()
	}
	test := c.Test[0]
	source, ok, err := withoutField(m.Suite, found.Recipe.Fields[0], test)
	if err != nil || !ok {
		return CutOut{}, err
	}
	mending, err := cssleuth.Repair(ctx, cssleuth.RepairRequest{Recipe: found.Recipe, Source: source, LoadOptions: m.Load})
	if err != nil || mending.Recipe == nil {
		return CutOut{Tried: true}, err
	}
	got, err := cssleuth.Extract(ctx, cssleuth.ExtractRequest{Recipe: mending.Recipe, Source: source, LoadOptions: m.Load})
	if err != nil {
		return CutOut{}, err
	}
	values := got.Fields[cssleuth.DefaultField]
	if corpus.Right("", folded(values), folded(test.Expected)) {
		return CutOut{Tried: true}, nil
	}
	told := fmt.Sprintf("%s: %.60q for %.60q on %s", c.ID, values[:min(len(values), 3)], test.Expected[:min(len(test.Expected), 3)], filepath.Base(test.Path))
	if mending.Status == cssleuth.RepairHealthy {
		return CutOut{Tried: true, Unnoticed: told}, nil
	}
	return CutOut{Tried: true, Healed: told}, nil
}

// withoutField returns a page less the elements in which a field finds the expected values.
func withoutField(suite string, field recipe.Field, test corpus.Page) (source cssleuth.Source, ok bool, err error) {
	data, err := os.ReadFile(test.Path)
	if err != nil {
		return source, false, err
	}
	p, err := page.Parse(data, page.Origin{})
	if err != nil {
		return source, false, err
	}
	matches, err := field.Apply(p)
	if err != nil || len(matches) == 0 || !corpus.Right(suite, recipe.Values(matches), test.Expected) {
		return source, false, err
	}
	for _, match := range matches {
		if n := match.Node; n.Parent != nil {
			n.Parent.RemoveChild(n)
		}
	}
	var text strings.Builder
	err = html.Render(&text, p.Root())
	return cssleuth.Source{HTML: text.String()}, true, err
}

func folded(values []string) (plain []string) {
	for _, value := range values {
		plain = append(plain, fold.String(value))
	}
	return plain
}
