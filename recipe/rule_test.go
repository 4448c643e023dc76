package recipe_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

func TestApply(t *testing.T) {
	p, err := page.Parse([]byte(`<!doctype html>
		<h1>Steel kettle <small>new</small></h1>
		<ul><li>Price: 19 kr<li>Sold out<li><li>Price: 19 kr<li>Price: 7</ul>
		<p><b>ISBN</b> 978-0 <b>Pages</b> 12</p>
		<address>4 Row<br>Northam</address>
		<a href=" ../mugs?a=1&amp;b=2 ">Mugs</a><a>None</a><svg viewBox="0 0 8 8"></svg>`),
		page.Origin{URL: "https://shop.example/en/kettles/"})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		rule recipe.Rule
		want []string
	}{
		{recipe.Rule{Selector: "h1"}, []string{"Steel kettle new"}},
		{recipe.Rule{Selector: "h1", Read: recipe.OwnText}, []string{"Steel kettle"}},
		{recipe.Rule{Selector: "b", Read: recipe.FollowingText}, []string{"978-0", "12"}},
		{recipe.Rule{Selector: "address", Read: recipe.Lines}, []string{"4 Row", "Northam"}},
		{recipe.Rule{Selector: "li"}, []string{"Price: 19 kr", "Sold out", "Price: 19 kr", "Price: 7"}},
		{recipe.Rule{Selector: "li", After: "Price:", Before: "kr"}, []string{"19", "19", "7"}},
		{recipe.Rule{Selector: "li", Pattern: `\d+`}, []string{"19", "19", "7"}},
		{recipe.Rule{Selector: "li", Pattern: `\d+ (\w+)`}, []string{"kr", "kr"}},
		{recipe.Rule{Selector: "a", Attribute: "href"}, []string{"../mugs?a=1&b=2"}},
		{recipe.Rule{Selector: "a", Attribute: "href", Absolute: true}, []string{"https://shop.example/en/mugs?a=1&b=2"}},
		{recipe.Rule{Selector: "svg", Attribute: "viewBox"}, []string{"0 0 8 8"}},
		{recipe.Rule{Selector: "table"}, nil},
	} {
		matches, err := c.rule.Apply(p)
		if got := recipe.Values(matches); err != nil || got == nil || !slices.Equal(got, c.want) {
			t.Errorf("%+v gives %q, %v, want %q", c.rule, got, err, c.want)
		}
	}
}

func TestBadRulesFailToCheckAndApply(t *testing.T) {
	p, err := page.Parse([]byte("<p>a"), page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	for want, rule := range map[string]recipe.Rule{
		"no selector":      {Selector: " "},
		"invalid selector": {Selector: "p["},
		"pattern":          {Selector: "p", Pattern: "("},
		"not both":         {Selector: "p", Read: recipe.Lines, Attribute: "id"},
		"own-text":         {Selector: "p", Read: "html"},
	} {
		if err := rule.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want %q", rule, err, want)
		}
		if _, err := rule.Apply(p); err == nil {
			t.Errorf("%+v applies", rule)
		}
	}
}
