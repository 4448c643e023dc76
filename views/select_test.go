package views

import (
	"strings"
	"testing"
)

func TestSelectSaysWhereMatchesAre(t *testing.T) {
	view, err := Select(pageOf(t, productList(2)), "a, h2", 1, 0)
	want := `3 matches.
in html > body > nav:
1. <a href="/"> "Home"
in ul#products > li.product:
2. <h2> "Kettle 1"
3. <h2> "Kettle 2"`
	if err != nil || view.View != want || view.Count != 3 || view.Pages != 1 {
		t.Errorf("got %+v, %v; want\n%s", view, err, want)
	}
}

func TestSelectWithoutMatchesPointsToAFrame(t *testing.T) {
	view, err := Select(pageOf(t, `<iframe id="shop" srcdoc="<h2>Mug</h2>"></iframe>`), "h2", 1, 0)
	if want := "0 matches.\nIt has 1 match in a frame (iframe#shop)."; err != nil || view.View != want {
		t.Errorf("got %q, %v; want %q", view.View, err, want)
	}
}

func TestSelectRefuses(t *testing.T) {
	p := pageOf(t, productList(2))
	for _, c := range []struct {
		css          string
		page, budget int
		want         string
	}{
		{"li[", 1, 0, "li["},
		{"li", 2, 0, "there is no page 2: the list of 2 matches has 1 page"},
		{"li", 0, 0, "there is no page 0"},
		{"li", 1, MinBudget - 1, "give at least 100"},
	} {
		if _, err := Select(p, c.css, c.page, c.budget); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got error %v", c, err)
		}
	}
}
