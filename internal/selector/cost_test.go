package selector

import (
	"errors"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

const refused = -1

type slowCase struct {
	name    string
	page    *html.Node
	css     string
	matches int
}

// slowCases take a plain matcher from seconds to years.
func slowCases(t testing.TB) []slowCase {
	repeat := strings.Repeat
	wide := parsePage(t, "<ul>"+repeat("<li>x", 50_000))
	deep := parsePage(t, repeat("<div>", 500))
	wordy := parsePage(t, repeat("<div>"+repeat("Lorem ipsum ", 1000), 500)+"needle")
	heavy := parsePage(t, `<ul k="`+repeat("ab", 1<<20)+`">`+repeat("<li>", 20_000))
	return []slowCase{
		{"nth-child", wide, "li:nth-child(2n)", 25_000},
		{"nth-last-of-type", wide, "li:nth-last-of-type(2n)", 25_000},
		{"nested nth-child", wide, repeat(":nth-child(n of ", 10) + "li" + repeat(")", 10), 50_000},
		{"later sibling", wide, "h2 ~ li", 0},
		{"later siblings", wide, "h2 ~ li ~ li", 0},
		{"longest sibling chain", wide, "h2" + repeat(" ~ li", 21), 0},
		{"has sibling", wide, "li:has(~ li ~ h2)", 0},
		{"has on parent", wide, "ul:has(p) > li", 0},
		{"contains on parent", wide, "ul:contains(y) > li", 0},
		{"matches on parent", wide, "ul:matches(y) > li", 0},
		{"attribute on parent", heavy, "[k*=aa i] > li", 0},
		{"descendants", deep, "p" + repeat(" div", 8), 0},
		{"400 descendants", deep, "div" + repeat(" div", 399), 101},
		{"nested has", deep, repeat("div:has(", 7) + "p" + repeat(")", 7), 0},
		{"nested is", deep, repeat(":is(", 90) + "p" + repeat(" div)", 90), 0},
		{"contains", wordy, "div:contains(NEEDLE)", 500},
		{"many contains", wordy, "div" + repeat(":contains(needle)", 12), 500},
		{"too many contains", wordy, "div" + repeat(":contains(needle)", 100), refused},
		{"matches", wordy, `div:matches(\d+)`, refused},
		{"guarded matches", wordy, `p:matches(\d+)`, 0},
		{"long chain", wide, "h2" + repeat(" ~ li", 10_000), refused},
		{"long list", wide, "p" + repeat(", .a", 10_000), refused},
		{"long source", deep, repeat("a ", maxLength), refused},
		{"deep source", deep, repeat(":not(", 10_000), refused},
		{"long pattern", deep, ":matches(" + repeat("a", 3000) + ")", refused},
		{"large pattern", deep, ":matches((abcdefgh){1000})", refused},
	}
}

func (c slowCase) run(t testing.TB) {
	var found []*html.Node
	s, err := Parse(c.css)
	if err == nil {
		found, err = s.Select(c.page, false)
	}
	got := len(found)
	if errors.Is(err, ErrTooCostly) {
		got = refused
	} else if err != nil {
		t.Fatal(err)
	}
	if got != c.matches {
		t.Errorf("%s: got %d, want %d", c.name, got, c.matches)
	}
}

func TestSlowSelectorsFinishOrAreRefused(t *testing.T) {
	for _, c := range slowCases(t) {
		c.run(t)
	}
}

func BenchmarkSlow(b *testing.B) {
	for _, c := range slowCases(b) {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.run(b)
			}
		})
	}
}

func BenchmarkOrdinary(b *testing.B) {
	const card = `<div class="card wide a"><h2 class=title><b>Kettle</b></h2>
		<dl><dt>Tax</dt> <dd>1</dd> <dt>Size</dt> <dd>2</dd></dl>
		<table><tr><td>1</td> <td>2</td> <td>3</td></table></div>`
	page := parsePage(b, strings.Repeat("<div class=wrap>", 8)+strings.Repeat(card, 500))
	for _, css := range []string{`.a b`, `.title`, `td:nth-child(2)`, `dt:contains("x") + dd`} {
		ours, theirs := mustParse(b, css), cascadia.MustCompile(css)
		b.Run(css+"/selector", func(b *testing.B) {
			for b.Loop() {
				if _, err := ours.Select(page, false); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(css+"/cascadia", func(b *testing.B) {
			for b.Loop() {
				cascadia.QueryAll(page, theirs)
			}
		})
	}
}
