package recipe_test

import (
	"encoding/json"
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/cssleuth/cssleuth/recipe"
)

const shopYAML = `version: 1
url: https://shop.example/kettles#top
render: true
fields:
  name:
    selector: '#list h2'
    read: own-text
  link:
    selector: 'a[rel="next"]'
    attribute: href
    absolute: true
  größe:
    selector: '.md\:flex'
    after: 'Size: '
    before: "\tcm"
    pattern: '\d+'
`

func shop() *recipe.Recipe {
	return &recipe.Recipe{URL: "https://shop.example/kettles#top", Render: true, Fields: []recipe.Field{
		{Name: "name", Rule: recipe.Rule{Selector: "#list h2", Read: recipe.OwnText}},
		{Name: "link", Rule: recipe.Rule{Selector: `a[rel="next"]`, Attribute: "href", Absolute: true}},
		{Name: "größe", Rule: recipe.Rule{Selector: `.md\:flex`, After: "Size: ", Before: "\tcm", Pattern: `\d+`}},
	}}
}

func TestSaveAndLoad(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.yaml")
	if _, err := recipe.Load(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	if err := shop().Save(path); err != nil {
		t.Fatal(err)
	}
	twice := shop()
	twice.Fields[1].Name = "name"
	for _, broken := range []*recipe.Recipe{{}, twice, {Fields: []recipe.Field{{Name: "a"}}}} {
		if broken.Save(path) == nil {
			t.Errorf("saved %+v", broken)
		}
	}
	if data, _ := os.ReadFile(path); string(data) != shopYAML {
		t.Errorf("the file is\n%s", data)
	}
	if got, err := recipe.Load(path); !reflect.DeepEqual(got, shop()) {
		t.Errorf("loaded %+v, %v", got, err)
	}
}

func TestAsEditorsSaveIt(t *testing.T) {
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		s, _ := unicode.UTF16(order, bom).NewEncoder().String(shopYAML)
		return s
	}
	for name, source := range map[string]string{
		"BOM and CRLF":   "\ufeff" + strings.ReplaceAll(shopYAML, "\n", "\r\n"),
		"UTF-16LE":       utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":       utf16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16, no BOM": utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"markers":        "# Kettles\n---\n" + shopYAML + "---\n",
		"remarks":        strings.NewReplacer("'Size: '", "'Size: ' #label", `'.md\:flex'`, `.md\:flex # size`).Replace(shopYAML),
	} {
		if got, err := recipe.Parse([]byte(source)); !reflect.DeepEqual(got, shop()) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestMistakes(t *testing.T) {
	const top = "version: 1\nfields:\n  name:\n    "
	for source, want := range map[string]string{
		"# nothing":                   "the recipe is empty",
		"<!doctype html>":             "this is a page",
		"\x89PNG\x00":                 "binary",
		"```yaml\nversion: 1":         "line 1: a Markdown fence",
		"version:\u00a01\nfields:":    "line 1: there is a no-break space",
		"- a":                         "line 1: this is not a recipe",
		"fields:":                     "line 1: the version is missing",
		"new: 1\nversion: 2":          "line 2: version 2 is newer",
		"version: one":                `line 1: version is "one"`,
		"version: 1":                  "line 1: the recipe has no fields",
		"version: 1\nfeilds:":         `line 2: unknown key "feilds" in the recipe: did you mean "fields"?`,
		"version: 1\nrender: maybe":   "line 2: render must be true or false",
		"version: 1\nfields: [a]":     "line 2: fields must hold",
		"version: 1\n---\nversion: 1": "line 2: a second document",
		"version: 1\nfields:\n\ta:":   "line 3: YAML is indented with spaces",

		top:                                      `line 3: field "name": the rule has no selector`,
		top + "h1":                               `line 4: field "name" needs its keys`,
		top + "selecter: h1":                     `line 4: unknown key "selecter" in field "name": did you mean "selector"?`,
		top + "attr: href":                       `did you mean "attribute"?`,
		top + "xpath: a":                         "the keys here are selector, within, read,",
		top + "selector: a\n    selector: b":     `line 5: "selector" is already on line 4`,
		top + "selector: a\n  name:":             `line 5: "name" is already on line 3`,
		top + "selector: #id":                    "line 4: YAML reads an unquoted # as the start of a comment: write selector: '#id'",
		top + "selector: main #id > a # links":   "write selector: 'main #id > a'",
		top + "selector: a\n    after: #":        "line 5: YAML reads an unquoted #",
		top + "selector: [itemprop=name]":        "line 4: selector must be text: put it in single quotes",
		top + "selector: [a='b'] c":              "line 4: YAML cannot read this value: write selector: '[a=''b''] c'",
		top + `pattern: "\d+"`:                   `write pattern: '\d+'`,
		top + "selector: 'a":                     "line 4: the quotes around selector do not pair up",
		top + "selector: caf\xe9":                "line 4: the text is not UTF-8",
		top + "read: text\n    selector: 'a >'":  `line 5: field "name": invalid selector`,
		top + "selector: a\n    pattern: '('":    `line 5: field "name": pattern:`,
		top + "selector: a\n    read: html":      `line 5: field "name": read is "html"`,
		"{\"version\": 1,\n\t\"Render\": false}": `line 2: unknown key "Render"`,
	} {
		if _, err := recipe.Parse([]byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q\n got %v\nwant %s", source, err, want)
		}
	}
}

func TestJSONHasTheShapeOfTheFile(t *testing.T) {
	r := shop()
	r.URL, r.Fields = "", r.Fields[:2]
	const want = `{"version":1,"render":true,"fields":{"name":{"selector":"#list h2","read":"own-text"},` +
		`"link":{"selector":"a[rel=\"next\"]","attribute":"href","absolute":true}}}`
	if got, err := json.Marshal(r); string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
	escaped := `{"version": 1, "fields": {"a": {"selector": "p", "after": "\ud83e\uded6\/", "before": null}}}`
	if err := json.Unmarshal([]byte(escaped), r); err != nil || r.Fields[0].Rule != (recipe.Rule{Selector: "p", After: "🫖/"}) {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestAnyTextSurvivesSaving(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	awkward := []string{"null", "~", "no", "1", "1e3", "2026-01-02", "<<", "#a", "a #b", "a: b", " a ", "\na\n", "'", "\u2028", "\x00", "*a", "🫖"}
	texts := rapid.OneOf(rapid.String(), rapid.SampledFrom(awkward), rapid.StringMatching(`[a #:'"\\-]{100,200}`))
	rapid.Check(t, func(t *rapid.T) {
		want := &recipe.Recipe{URL: texts.Draw(t, "url")}
		names := texts.Filter(func(s string) bool { return strings.TrimSpace(s) != "" })
		for _, name := range rapid.SliceOfNDistinct(names, 1, 5, rapid.ID).Draw(t, "names") {
			rule := recipe.Rule{Selector: "p", Attribute: texts.Draw(t, "attribute"), After: texts.Draw(t, "after")}
			want.Fields = append(want.Fields, recipe.Field{Name: name, Rule: rule})
		}
		for _, marshal := range []func() ([]byte, error){want.Marshal, want.MarshalJSON} {
			data, err := marshal()
			if err != nil {
				t.Fatal(err)
			}
			if got, err := recipe.Parse(data); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s\ngave %+v, %v", data, got, err)
			}
		}
	})
}
