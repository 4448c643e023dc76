package recipe

import (
	"os"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/page"
)

func TestValuesAsTheyAreSeen(t *testing.T) {
	source, err := os.ReadFile("testdata/seen.html")
	if err != nil {
		t.Fatal(err)
	}
	p, err := page.Parse(source, page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	for rule, want := range map[Rule]string{
		{Selector: "select", Read: Value}:                                "Medium|Red|Tea|Sugar",
		{Selector: "input, textarea, button", Read: Value}:               "Next day|Gift wrap|Insured|Ada Byron|Ring twice|Ash",
		{Selector: ".swatch", Read: Value}:                               "Gloss",
		{Selector: "input, button", Read: Checked}:                       "false|true|true|false|true|false|true",
		{Selector: ".pictures > *", Read: Image}:                         "/a.jpg|/b.jpg|/c.webp?v=2|/d.jpg?a=1&b=2|/d.jpg?a=1&b=2|/e (1).jpg|/f.jpg",
		{Selector: "#plain, #lazy, #styled, picture", Read: WidestImage}: "/w_1600,h_1200/a.jpg|/b2.jpg|/e (1).jpg|/f-900.jpg",
		{Selector: ".price", Unstruck: true}:                             "£30|£15|£7|£4",
		{Selector: ".amount", Unstruck: true, Attribute: "title"}:        "30|15",
		{Selector: ".price"}:                                             "£30|£20 £15|£9 £7|£5 £4",
		{Selector: ".raised", Cents: ".", Unstruck: true}:                "$12.99|$8.00 each|$3.5012|40 m2",
	} {
		matches, err := rule.Apply(p)
		if got := strings.Join(Values(matches), "|"); err != nil || got != want {
			t.Errorf("%+v gives %q, %v; want %q", rule, got, err, want)
		}
	}
}

func TestReadingsThatDoNotCombine(t *testing.T) {
	for rule, want := range map[Rule]string{
		{Cents: "·"}:                    "use '.' or ','",
		{Cents: ".", Attribute: "href"}: "cents applies to an element's whole text",
		{Unstruck: true, Read: Lines}:   "unstruck does not apply to read: lines",
		{Read: Image, Attribute: "src"}: "not both",
	} {
		if _, err := rule.Reader(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", rule, err, want)
		}
	}
}
