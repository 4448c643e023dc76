package views_test

import (
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/internal/base/tokens"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/views"
)

func TestOutlineShowsListsWithinItsBudget(t *testing.T) {
	row := `<li class="product"><h2>&lt;b&gt; "Mug"</h2><a href="/mug">More</a>`
	p, err := page.Parse([]byte("<h1>Shop</h1><ul>"+strings.Repeat(row, 500)), page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	outline := views.Outline(p, views.DefaultBudget)
	for _, want := range []string{
		"500 rows: .product\n", ` .product h2 "&lt;b&gt; &quot;Mug&quot;"`, ` .product a (attribute href) "/mug"`, `"Shop"`,
	} {
		if !strings.Contains(outline, want) {
			t.Errorf("no %s in\n%s", want, outline)
		}
	}
	for budget := 1; budget < 200; budget += 13 {
		if size := tokens.Count(views.Outline(p, budget)); size > budget {
			t.Errorf("%d tokens for a budget of %d", size, budget)
		}
	}
}
