//go:build unix

package cssleuth_test

import (
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/testkit/corpus"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
	"github.com/cssleuth/cssleuth/views"
)

var (
	kettleExamples = []string{"Kettle 2", "Kettle 4000"}
	kettleRule     = recipe.Rule{Selector: ".product h2"}
	kettleRecipe   = &recipe.Recipe{Fields: []recipe.Field{{Name: "value", Rule: kettleRule}}}
)

// BenchmarkGrowth reports what 50,000 rows cost as a multiple of what 5,000 do,
// from the page's bytes to the answer.
func BenchmarkGrowth(b *testing.B) {
	small, large := corpus.Shop(5_000), corpus.Shop(50_000)
	run := func(name string, work func(data []byte) error) {
		b.Run(name, func(b *testing.B) {
			reportGrowth(b, func() error { return work(small) }, func() error { return work(large) })
		})
	}
	discover := func(name string, examples ...string) {
		run(name, func(data []byte) error {
			training := cssleuth.TrainingPage{Source: cssleuth.FromBytes(data), Examples: cssleuth.Examples{"value": examples}}
			_, err := cssleuth.Discover(b.Context(), cssleuth.DiscoverRequest{Pages: []cssleuth.TrainingPage{training}})
			return err
		})
	}
	view := func(name string, show func(*page.Page) error) {
		run(name, func(data []byte) error {
			p, err := page.Parse(data, page.Origin{})
			if err != nil {
				return err
			}
			return show(p)
		})
	}
	discover("discover-list", kettleExamples...)
	discover("discover-digits", "3", "4")
	discover("discover-one", "Kettle 4000")
	run("extract", func(data []byte) error {
		_, err := cssleuth.Extract(b.Context(), cssleuth.ExtractRequest{Recipe: kettleRecipe, Source: cssleuth.FromBytes(data)})
		return err
	})
	view("focus", func(p *page.Page) error { views.Focus(p, "Kettle 4000", 0); return nil })
	view("select", func(p *page.Page) error { _, err := views.Select(p, kettleRule.Selector, 2, 0); return err })
	view("validate", func(p *page.Page) error {
		verdict, err := views.Validate(recipe.Goal{Samples: []recipe.Sample{{Page: p, Examples: kettleExamples}}}, kettleRule)
		if err == nil {
			verdict.Render(0)
		}
		return err
	})
}
