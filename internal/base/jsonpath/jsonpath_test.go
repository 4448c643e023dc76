package jsonpath

import (
	"slices"
	"strings"
	"testing"
)

const (
	state = `window.state = {"items": [{"name": "Kettle", "price": 24.50, "tags": ["a", "b"]},
		{"name": "Caf\u00e9 mug", "price": null, "new": true}],
		"byId": {"1841": {"sku": "K"}, "1902": {"sku": "M"}}, "a.b": {"c\\d": "odd"}};`
	linked = `{"@graph": [{"@type": "WebSite", "name": "Shop"},
		{"@type": ["Recipe", "Thing"], "name": "Soup", "author": {"name": "Ann"}, "see": {"@type": "Recipe", "name": "Stew"}}]}`
)

func TestGet(t *testing.T) {
	for _, test := range []struct{ text, path, want string }{
		{state, "items.name", "Kettle|Café mug"},
		{state, "items.1.name", "Café mug"},
		{state, "items.2.name", ""},
		{state, "items.price", "24.50"},
		{state, "items.new", "true"},
		{state, "items.tags", "a|b"},
		{state, "byId.*.sku", "K|M"},
		{state, "byId.1902.sku", "M"},
		{state, `a\.b.c\\d`, "odd"},
		{state, "byId", ""},
		{state, "items.name.more", ""},
		{state, "", ""},
		{linked, "@Recipe.name", "Soup"},
		{linked, "@Thing.author.name", "Ann"},
		{linked, "@Product.name", ""},
		{linked, "@graph.name", "Shop|Soup"},
		{`{"\u0040type": "Recipe", "name": "Soup"}`, "@Recipe.name", "Soup"},
		{`[{"@t\u0079pe": "Recipe", "name": "Soup"}]`, "@Recipe.name", "Soup"},
		{"", "name", ""},
		{"no JSON here", "name", ""},
	} {
		if got := strings.Join(Get(test.text, test.path), "|"); got != test.want {
			t.Errorf("Get(%.20q, %q) = %q, want %q", test.text, test.path, got, test.want)
		}
		if test.want != "" && !MayGive(test.text, test.path) {
			t.Errorf("MayGive(%.20q, %q) is false", test.text, test.path)
		}
	}
}

func TestLeavesGivePathsThatGetReads(t *testing.T) {
	for text, want := range map[string][]string{
		state:  {"items.name=Café mug", "items.price=24.50", "byId.*.sku=M", `a\.b.c\\d=odd`},
		linked: {"@WebSite.name=Shop", "@Recipe.author.name=Ann", "@Recipe.see.name=Stew"},
	} {
		var leaves []string
		for path, value := range Leaves(text) {
			leaves = append(leaves, path+"="+value)
			if got := Get(text, path); !slices.Contains(got, value) {
				t.Errorf("Get(%q) = %q, which lacks the leaf %q", path, got, value)
			}
		}
		for _, leaf := range want {
			if !slices.Contains(leaves, leaf) {
				t.Errorf("no leaf %q among %q", leaf, leaves)
			}
		}
	}
}

func TestLeavesStopWhenAsked(t *testing.T) {
	calls := 0
	Leaves(state)(func(_, _ string) bool { calls++; return false })
	if calls != 1 {
		t.Errorf("yield was called %d times, want 1", calls)
	}
}

func TestDepthIsBounded(t *testing.T) {
	for depth, want := range map[int]int{20: 1, 5000: 0} {
		text := strings.Repeat("[", depth) + `{"@type": "Offer"}` + strings.Repeat("]", depth)
		leaves := 0
		for range Leaves(text) {
			leaves++
		}
		if plain, typed := Get(text, "@type"), Get(text, "@Offer.@type"); len(plain) != want || len(typed) != want || leaves != want {
			t.Errorf("at depth %d: %q, %q and %d leaves, want %d of each", depth, plain, typed, leaves, want)
		}
	}
}

func TestTextsReadsAListHoweverItIsWritten(t *testing.T) {
	const text = `{"@type":"Course","parts":["a",{"name":"short","text":"b"},{"name":"c","itemListElement":[{"name":"d"},{"itemListElement":"e"}]}]}`
	for _, path := range []string{"@Course.parts", "@Course.parts.text", "@Course.parts.itemListElement.text"} {
		if got := Texts(text, path); !slices.Equal(got, []string{"a", "b", "c", "d", "e"}) {
			t.Errorf("%s: got %q", path, got)
		}
	}
}
