package selector

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// These are defaults, which the command line overrides.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func pick(t *rapid.T, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "pick") }

func drawMarkup(t *rapid.T, depth int) string {
	var b strings.Builder
	for range rapid.IntRange(0, depth).Draw(t, "children") {
		tag := pick(t, "div", "span", "ul")
		b.WriteString("<" + tag + pick(t, "", " class=a", ` class="b a"`, " id=i", " k=v-w", ` k="V w"`) + ">")
		b.WriteString(pick(t, "", "a", "Ab", "É", "<!--a-->") + drawMarkup(t, depth-1) + "</" + tag + ">" + pick(t, "", "b", " "))
	}
	return b.String()
}

// drawCompound keeps to where cascadia is right: no combinator inside :has, and
// a tag wherever cascadia would let :contains match a text node.
func drawCompound(t *rapid.T, depth int) string {
	tag := pick(t, "div", "span", "ul")
	switch kind := rapid.IntRange(0, 5).Draw(t, "kind"); {
	case kind == 0:
		return pick(t, "*", tag)
	case kind == 1:
		return tag + pick(t, `:contains(ab)`, `:contains("é")`, `:contains("")`, `:contains("bA")`, `:containsOwn(ab)`, `:matches(^A)`, `:matchesOwn(b$)`)
	case kind == 2 && depth > 0:
		return pick(t, ":not(", ":haschild(") + drawComplex(t, depth-1) + ")"
	case kind == 3 && depth > 0:
		return ":has(" + drawCompound(t, depth-1) + ")"
	}
	return pick(t, "", tag) + pick(t, ".a", ".b", "#i", "[k]", "[k|=v]", "[k~=w]", "[k^=v i]", "[k$=w]", `[k*="-"]`, "[k!=v-w]", "[k#=^v]",
		":first-child", ":last-of-type", ":only-child", ":only-of-type", ":nth-child(2n)", ":nth-last-child(-n+2)", ":nth-of-type(2)", ":nth-last-of-type(odd)", ":root")
}

func drawComplex(t *rapid.T, depth int) string {
	css := drawCompound(t, depth)
	for range rapid.IntRange(0, 2).Draw(t, "combinators") {
		css = fmt.Sprint(css, pick(t, " ", " > ", "+", " ~ ", ", "), drawCompound(t, depth))
	}
	return css
}

func TestAgreesWithCascadia(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		root, css := parsePage(t, drawMarkup(rt, 4)), drawComplex(rt, 2)
		want := cascadia.QueryAll(root, cascadia.MustCompile(css))
		if got := selectEveryWay(rt, css, root, false); !slices.Equal(got, want) {
			rt.Fatalf("%s: %d matches, cascadia has %d", css, len(got), len(want))
		}
	})
}

func TestQueryAgreesWithSelect(t *testing.T) {
	served := map[Engine]int{}
	rapid.Check(t, func(rt *rapid.T) {
		root, quirks := parsePage(t, drawMarkup(rt, 4)), rapid.Bool().Draw(rt, "quirks")
		css := drawComplex(rt, 2) + pick(rt, "", "", " :empty", ".A", ":has("+drawComplex(rt, 1)+")", " > :contains(a)", " :lang(en)", `[k^=""]`, ":nth-child(0)", ":nth-last-child(-2n+3)")
		got, engine, err := mustParse(rt, css).Query(root, quirks)
		if want := selectEveryWay(rt, css, root, quirks); err != nil || !slices.Equal(got, want) {
			rt.Fatalf("%s: engine %d has %d matches, want %d: %v", css, engine, len(got), len(want), err)
		}
		served[engine]++
	})
	if served[Native] == 0 || served[Cascadia] < served[Native] {
		t.Errorf("cascadia served %d selectors and the native matcher %d; want both, and mostly cascadia", served[Cascadia], served[Native])
	}
}

func TestEscapesRoundTrip(t *testing.T) {
	awkward := rapid.OneOf(rapid.RuneFrom([]rune("--019aF \"'\\\n\r\t:)]\x00\x1b\u00a0")), rapid.Rune())
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(awkward, 1, 8, -1).Draw(t, "text")
		want := strings.ReplaceAll(text, "\x00", "\ufffd")
		css := "#" + Ident(text) + "[k=" + Quote(text) + "][k=" + Ident(text) + "]"
		s := mustParse(t, css)
		if !s.Standard() || !slices.Equal(s.Literals(), []string{want, want, want}) || strings.ContainsFunc(css, unicode.IsControl) {
			t.Fatalf("%q reads back as %q, standard %t", css, s.Literals(), s.Standard())
		}
		n := &html.Node{Type: html.ElementNode, Attr: []html.Attribute{{Key: "id", Val: want}, {Key: "k", Val: want}}}
		if !cascadia.MustCompile(css).Match(n) {
			t.Fatalf("cascadia reads %q differently", css)
		}
	})
}
