package recipe_test

import (
	"reflect"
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
		"omit: invalid":    {Selector: "p", Omit: "b["},
		"whole text":       {Selector: "p", Omit: "b", Attribute: "id"},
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

func TestSavedRulesReadTheirPart(t *testing.T) {
	const (
		price = `<p>Unit&nbsp;price: 1&nbsp;299&#8239;kr each</p>`
		state = `<script>window.state = {"items": [{"name": "Tin  mug", "a.b": 1}, {"name": "Cup &amp; lid"}]}</script>`
		data  = `<script type="application/ld+json">{"@graph": [{"@type": "Product", "name": "Cup &amp; lid", "offers": {"price": 24.50}}]}</script>`
	)
	for _, c := range []struct {
		source string
		rule   recipe.Rule
		want   []string
	}{
		{price, recipe.Rule{Selector: "p", After: "Unit price: ", Before: " kr"}, []string{"1\u00a0299"}},
		{price, recipe.Rule{Selector: "p", After: "each one"}, nil},
		{`<p>1&nbsp;299 kr`, recipe.Rule{Selector: "p", Before: " "}, []string{"1\u00a0299"}},
		{`<h1><b>Steel</b> kettle <i class=tag>new</i></h1>`, recipe.Rule{Selector: "h1", Omit: ".tag"}, []string{"Steel kettle"}},
		{`<div>Tin<p>advert</p>mug</div><div><p>advert</div>`, recipe.Rule{Selector: "div", Omit: "p"}, []string{"Tin mug"}},
		{state, recipe.Rule{Selector: "script", JSON: "items.name"}, []string{"Tin mug", "Cup &amp; lid"}},
		{state, recipe.Rule{Selector: "script", JSON: "*.0.name", After: "Tin"}, []string{"mug"}},
		{state, recipe.Rule{Selector: "script", JSON: `items.a\.b`}, []string{"1"}},
		{state, recipe.Rule{Selector: "script", JSON: "items.colour"}, nil},
		{data, recipe.Rule{Selector: "script", JSON: "@Product.name"}, []string{"Cup & lid"}},
		{data, recipe.Rule{Selector: "script", JSON: "@Product.offers.price"}, []string{"24.50"}},
		{`<p data-item='{"id": 7}'>a`, recipe.Rule{Selector: "p", Attribute: "data-item", JSON: "id"}, []string{"7"}},
		{price, recipe.Rule{Selector: "p", JSON: "id"}, nil},
	} {
		saved := &recipe.Recipe{Fields: []recipe.Field{{Name: "value", Rule: c.rule}}}
		file, err := saved.Marshal()
		if err != nil {
			t.Fatal(err)
		}
		if loaded, err := recipe.Parse(file); err != nil || !reflect.DeepEqual(loaded, saved) {
			t.Errorf("%s loads as %+v, %v", file, loaded, err)
		}
		p, err := page.Parse([]byte(c.source), page.Origin{})
		if err != nil {
			t.Fatal(err)
		}
		matches, err := c.rule.Apply(p)
		if got := recipe.Values(matches); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%+v gives %q, %v, want %q", c.rule, got, err, c.want)
		}
	}
}
