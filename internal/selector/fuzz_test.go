package selector

import (
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/internal/testkit/fuzz"
)

func FuzzParse(f *testing.F) {
	root := parsePage(f, `<p a=b lang=en>a<b class="c c:d"></b><i id=e>A</i><p><input checked>`)
	fuzz.Text(f, []string{
		`p > b ~ i, .c\:d`, `:has(+ p):nth-child(2n+1 of [a="b" i])`, `:matches(a+):contains("\41 ")`, `[a#=x]:lang(en)::text`,
		`p:not(:empty) :nth-last-of-type(-n + 2)`, `b /* why */ + #e`, `[class~='c']`, `:is(p, b):first-child`, `input:checked`,
	}, func(t *testing.T, css string) {
		s, err := Parse(css)
		if err != nil {
			if strings.ContainsAny(err.Error(), "\x1b\n") {
				t.Errorf("control character in %q", err)
			}
			return
		}
		own, err := s.Select(root, false)
		if got, _, otherErr := s.Query(root, false); err == nil && otherErr == nil && !slices.Equal(got, own) {
			t.Errorf("the engines find %d and %d elements", len(own), len(got))
		}
		if twice, failed := Parse(css + " ," + css); failed == nil && err == nil && !strings.HasSuffix(css, `\`) && !strings.Contains(css, "/*") {
			if got, _ := twice.Select(root, false); !slices.Equal(got, own) {
				t.Errorf("it finds %d elements, and %d when listed twice", len(own), len(got))
			}
		}
	})
}

func FuzzEscapes(f *testing.F) {
	fuzz.Text(f, []string{"md:w-1/2", "-1a", `say "a\b"`, "--"}, func(t *testing.T, text string) {
		want := strings.ReplaceAll(string([]rune(text)), "\x00", "\ufffd")
		if text == "" {
			return
		}
		for _, css := range []string{"#" + Ident(text), "[a=" + Quote(text) + "]"} {
			if got := mustParse(t, css).Literals(); !slices.Equal(got, []string{want}) {
				t.Errorf("%s is read as %q", css, got)
			}
		}
	})
}
