package cssleuth

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
)

// awkwardAttribute draws an attribute that a selector cannot name without care.
func awkwardAttribute(t *rapid.T, stem string) string {
	key := rapid.SampledFrom([]string{"class", "data-testid", "itemprop", "id", "CLASS"}).Draw(t, "key")
	form := rapid.SampledFrom([]string{
		"shop:%s", "%s/main", "2-%s", "-1%s", "Big%s", `%s"s`, "%s's", `%s\a`, "%s.v", "%s[0]", "%s,größe", "My_%s__Qw7-z",
	}).Draw(t, "form")
	return fmt.Sprintf(`%s="%s"`, key, html.EscapeString(fmt.Sprintf(form, stem)))
}

// awkwardPage draws a list and a decoy of the same shape, so that bare tags will not do.
func awkwardPage(t *rapid.T) (source string, examples []string) {
	layout := rapid.SampledFrom([]struct{ list, row string }{
		{`<table %s>%s</table>`, `<tr><td %s>%s</td><td %s>%s</td></tr>`},
		{`<svg viewBox="0 0 9 9" %s>%s</svg>`, `<g><text %s>%s</text><text %s>%s</text></g>`},
		{`<svg viewBox="0 0 9 9" %s>%s</svg>`, `<g><foreignObject %s>%s</foreignObject><text %s>%s</text></g>`},
		{`<UL %s>%s</UL>`, `<LI><SPAN %s>%s</SPAN> <SPAN %s>%s</SPAN></LI>`},
		{`<div %s>%s</div>`, `<shop-card><shop:name %s>%s</shop:name> <o:p %s>%s</o:p></shop-card>`},
	}).Draw(t, "layout")
	name, price := awkwardAttribute(t, "name"), awkwardAttribute(t, "price")
	list := func(stem string, values ...string) string {
		var rows strings.Builder
		for i, value := range values {
			fmt.Fprintf(&rows, layout.row, name, value, price, fmt.Sprint("$", 10+i))
		}
		return fmt.Sprintf(layout.list, awkwardAttribute(t, stem), rows.String())
	}
	values := []string{"Steel kettle", "Glass teapot", "Copper urn"}
	doctype := rapid.SampledFrom([]string{"<!doctype html>", ""}).Draw(t, "doctype")
	source = doctype + `<meta charset="utf-8"><h1>Shop</h1>` + list("related", "Tin mug", "Clay cup") + list("products", values...)
	return source, values[:rapid.IntRange(1, 2).Draw(t, "examples")]
}

// placesOf numbers elements in document order, to compare them across parses.
func placesOf(root *html.Node, nodes []*html.Node) []int {
	var places []int
	place := 0
	for n := range root.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		if place++; slices.Contains(nodes, n) {
			places = append(places, place)
		}
	}
	return places
}

// sameInCascadia checks a selector in the tab against cascadia alone on the parsed source.
func sameInCascadia(ctx context.Context, tab *browser.Tab, source, selector string) error {
	plain, err := cascadia.ParseGroup(selector)
	if err != nil {
		return err
	}
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return err
	}
	// Verify proves that the capture's matches are those of querySelectorAll.
	if err := tab.Verify(ctx, selector); err != nil {
		return err
	}
	live, err := tab.Page().Select(selector)
	if err != nil {
		return err
	}
	got, want := placesOf(root, cascadia.QueryAll(root, plain)), placesOf(tab.Page().Root(), live)
	if len(want) == 0 || !slices.Equal(got, want) {
		return fmt.Errorf("cascadia matches elements %v, Chromium %v", got, want)
	}
	return nil
}

// defaultFlag sets a flag for one test, unless the command line did.
func defaultFlag(t *testing.T, name, value string) {
	t.Helper()
	if f := flag.Lookup(name); f.Value.String() == f.DefValue {
		if err := f.Value.Set(value); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = f.Value.Set(f.DefValue) })
	}
}

func TestEmittedSelectorsMeanTheSameInCascadiaAndChromium(t *testing.T) {
	chromium := browsertest.New(t)
	defaultFlag(t, "rapid.seed", "1")
	defaultFlag(t, "rapid.checks", "40")
	rapid.Check(t, func(t *rapid.T) {
		source, examples := awkwardPage(t)
		found, err := Discover(t.Context(), DiscoverRequest{
			Pages:       []TrainingPage{{Source: Source{HTML: source}, Examples: Examples{DefaultField: examples}}},
			StandardCSS: true, LoadOptions: LoadOptions{Static: true},
		})
		if err != nil {
			t.Fatalf("%v\n%s", err, source)
		}
		selectors := []string{found.Fields[DefaultField].Selector}
		for _, other := range found.Fields[DefaultField].Alternatives {
			selectors = append(selectors, other.Selector)
		}
		t.Logf("selectors: %s", strings.Join(selectors, "  |  "))
		_, err = chromium.Load(t.Context(), browser.Request{HTML: []byte(source), Inspect: func(ctx context.Context, tab *browser.Tab) error {
			for _, selector := range selectors {
				if err := sameInCascadia(ctx, tab, source, selector); err != nil {
					return fmt.Errorf("%s: %w", selector, err)
				}
			}
			return nil
		}})
		if err != nil {
			t.Fatalf("%v\n%s", err, source)
		}
	})
}
