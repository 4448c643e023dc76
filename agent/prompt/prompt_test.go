package prompt_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/agent/prompt"
)

func Example() {
	doc, err := prompt.Parse("# greeting\nHello, {{ name }}. [Rules](#house-rules)\n\n# House rules\nBe brief.")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(doc.Render("greeting", map[string]any{"name": "Ada"}))
	// Output: Hello, Ada. Be brief. <nil>
}

func render(markdown string) (string, error) {
	doc, err := prompt.Parse(markdown)
	if err != nil {
		return "", err
	}
	return doc.Render("a", map[string]any{
		"page": `<b>"{{ n }}" & [x](#a) {% now %}`, "n": 0, "empty": "", "none": []string(nil),
		"rows": []map[string]string{{"name": "x"}, {"name": "y"}},
	})
}

func TestRender(t *testing.T) {
	for markdown, want := range map[string]string{
		"comment\n# a\n\none\n\ntwo\n\n## b\nno":                              "one\n\ntwo",
		"\uFEFF# A\r\none\r\ntwo\r\n":                                         "one\ntwo",
		"# a\n{{ page }}":                                                     `<b>"{{ n }}" & [x](#a) {% now %}`,
		"# a\n{{ n }}{{ empty }}{{ n|add:2 }}{{ rows|length }}":               "022",
		"# a\n{% for r in rows %}[](#b){% endfor %}\n# b\n{{ r.name|upper }}": "XY",
		"# a\n{% for r in none %}x{% endfor %}.":                              ".",
		"# a\n{% if hint %}{{ hint }}{% endif %}{{ hint|default:'no hint' }}": "no hint",
		"# a\n- [b](#b) and [b](#b)\n  - [`c`](#c)\n# b\n[c](#c)\n# c\nC":     "- C and C\n  - C",
		"# a\n<page>\n[b](#b)\n</page>\n---\n# b\nB":                          "<page>\nB\n</page>\n---",
		"# a\n`[b](#b)` [web](https://a.example/#b)\n```\n# b\n```":           "`[b](#b)` [web](https://a.example/#b)\n```\n# b\n```",
		"# a\n{% verbatim %}{{ x }}{% endverbatim %}":                         "{{ x }}",
		"# a": "",
	} {
		if got, err := render(markdown); err != nil || got != want {
			t.Errorf("%q gives %q, %v; want %q", markdown, got, err, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for markdown, want := range map[string]string{
		"just text":                            "no prompts",
		"# a\n# A":                             "two sections",
		"# a\n#\n":                             "line 2 has no name",
		"# b":                                  `no section "a"`,
		"# a\n[x](#gone)":                      `no section "gone"`,
		"# a\n[](#b)\n# b\n[](#a)":             "a → b → a",
		"# a\n[x](#b 'title')\n# b":            "write the link",
		"# a\n{{ gone }}":                      `"gone" has no value`,
		"# a\n{{ gone|upper }}":                `"gone" has no value`,
		"# a\n{{ n|add:gone }}":                `"gone" has no value`,
		"# a\n{{ rows.0.gone }}":               `"rows.0.gone" has no value`,
		"# a\n{% for r in gone %}{% endfor %}": `"gone" has no value`,
		"# a\n{{ n|nofilter }}":                "nofilter",
		"# a\n{% include 'fill.go' %}":         "not allowed",
		"# a\n{% ssi 'fill.go' %}":             "not allowed",
		"# a\n{% extends 'fill.go' %}":         "not allowed",
		"# a\n{% import 'fill.go' m %}":        "not allowed",
	} {
		if got, err := render(markdown); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %q, %v; want an error with %q", markdown, got, err, want)
		}
	}
}

func TestOverridesWinInIncludes(t *testing.T) {
	base, err := prompt.Parse("# a\n[b](#b)\n# b\nold")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "prompts.md")
	if _, err := prompt.Load(path); err == nil {
		t.Error("loaded a file that is not there")
	}
	if err := os.WriteFile(path, []byte("# b\n[c](#c)\n# c\nnew"), 0o600); err != nil {
		t.Fatal(err)
	}
	overrides, err := prompt.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	merged := base.With(overrides)
	if got := merged.Sections(); !slices.Equal(got, []string{"a", "b", "c"}) {
		t.Errorf("sections are %q", got)
	}
	var none *prompt.Document
	for doc, want := range map[*prompt.Document]string{merged: "new", base: "old", base.With(nil): "old", none.With(base): "old"} {
		if got, err := doc.Render("a", nil); err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}
