package recipe_test

import (
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/recipe"
)

func TestRewriteKeepsCommentsAndLooks(t *testing.T) {
	const file = `# Owned by the pricing team.
version: 1
fields:
  # The list price.
  price:
    selector: '.price' # checked in May
    after: '£' # no longer needed
  name:
    selector: h1
`
	const want = `# Owned by the pricing team.
version: 1
fields:
  # The list price.
  price:
    # no longer needed
    selector: '.cost' # checked in May
  name:
    selector: h1
  stock:
    selector: '.stock'
`
	for _, newline := range []string{"\n", "\r\n"} {
		old := []byte(strings.ReplaceAll(file, "\n", newline))
		r, err := recipe.Parse(old)
		if err != nil {
			t.Fatal(err)
		}
		r.Fields[0].Rule = recipe.Rule{Selector: ".cost"}
		r.Fields = append(r.Fields, recipe.Field{Name: "stock", Rule: recipe.Rule{Selector: ".stock"}})
		if got, err := r.Rewrite(old); err != nil || string(got) != strings.ReplaceAll(want, "\n", newline) {
			t.Errorf("got %v\n%s", err, got)
		}
	}
}
