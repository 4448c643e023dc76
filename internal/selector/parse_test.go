package selector

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func mustParse(t interface{ Fatalf(string, ...any) }, css string) *Selector {
	s, err := Parse(css)
	if err != nil {
		t.Fatalf("Parse(%.80q): %v", css, err)
	}
	return s
}

func TestSyntaxErrorSaysWhereAndHints(t *testing.T) {
	for _, tt := range []struct {
		css    string
		offset int
		hint   string
	}{
		{``, 0, ""},
		{`a,`, 2, ""},
		{`a >`, 3, ""},
		{`a)`, 1, ""},
		{`a/**/b`, 5, ""},
		{`a | b`, 2, "comma"},
		{`:not(a`, 6, ""},
		{`//div[@id="a"]`, 0, "XPath"},
		{`div[@id="a"]`, 4, "XPath"},
		{`li:first`, 2, ":first-child"},
		{`li:eq(0)`, 2, ":nth-child"},
		{`li:visible`, 2, "jQuery"},
		{`.md:flex`, 3, `.md\:flex`},
		{`fb:like`, 2, `fb\:like`},
		{`.w-1/2`, 4, `\/`},
		{`.p-0.5`, 5, `.p-0\.5`},
		{` > p`, 1, ":scope > p"},
		{`p::text`, 1, "leave it out"},
		{`[id=123]`, 4, "quotes"},
		{`[id="1]`, 4, "closing"},
		{`:contains(two words)`, 14, "quotes"},
		{`:nth-child(x)`, 11, "3n+1"},
		{`:matches(*)`, 9, "RE2"},
	} {
		_, err := Parse(tt.css)
		got, ok := errors.AsType[*SyntaxError](err)
		if !ok || got.Source != tt.css || got.Offset != tt.offset || !strings.Contains(got.Hint, tt.hint) {
			t.Errorf("Parse(%q) = %#v, want offset %d and a hint with %q", tt.css, err, tt.offset, tt.hint)
		}
	}
}

func TestErrorTextIsShortAndPrintable(t *testing.T) {
	_, err := Parse("é.md:flex")
	want := "invalid selector `é.md:flex` at character 5: unknown pseudo-class :flex; if the colon is part of the name, write .md\\:flex"
	if err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
	_, err = Parse(strings.Repeat("a ", 500) + "\x1b[2J" + strings.Repeat(" a", 500))
	if err == nil || len(err.Error()) > 300 || strings.Contains(err.Error(), "\x1b") {
		t.Errorf("got %q", err)
	}
}

func TestValidButUnsupported(t *testing.T) {
	for _, css := range []string{`a:hover`, `p::before`, `p:after`, `svg|a`, `*|*`, `[xlink|href]`, `[*|href]`, `:not(:focus)`, `:defined`, `:dir(rtl)`, `:lang(en, de)`} {
		_, err := Parse(css)
		if _, ok := errors.AsType[*UnsupportedError](err); !ok {
			t.Errorf("Parse(%q): %v, want an UnsupportedError", css, err)
		}
	}
}

func TestExtensionsAreNotStandard(t *testing.T) {
	for _, css := range []string{
		`:contains(a)`, `:containsOwn("a")`, `:matches(a+)`, `:matchesOwn(a)`, `:haschild(p)`, `:input`, `[a!=b]`,
		`[a#=b+]`, `#123`, `:nth-child(2 OF p)`, `[a=b s]`, `:has(:has(p))`, `:has(:is(:has(p)))`, `:is(p, :contains(a))`,
	} {
		if s := mustParse(t, css); s.Standard() || s.String() != css {
			t.Errorf("%s: Standard() = %t, String() = %s", css, s.Standard(), s)
		}
	}
}

func TestLiterals(t *testing.T) {
	got := mustParse(t, `p.c#\31 23[a][b='x"y']:lang(en):not(:has(:contains("Tea Pot"))) :nth-child(1 of [c^=d]):matches(^Mug \d+)`).Literals()
	slices.Sort(got)
	if want := []string{"123", "Mug ", "Tea Pot", "d", `x"y`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
