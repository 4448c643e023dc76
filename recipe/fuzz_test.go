package recipe_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
	"unicode/utf8"

	"github.com/cssleuth/cssleuth/internal/testkit/fuzz"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A recipe that is read can be applied, and written as YAML, as JSON and over its own file.
func FuzzParse(f *testing.F) {
	p, err := page.Parse([]byte(`<ul><li><a href=/a>Mug</a> <b>£4 each</b></ul><script>{"a": 1}</script>`), page.Origin{})
	if err != nil {
		f.Fatal(err)
	}
	fuzz.Text(f, []string{
		"version: 1\nurl: http://a.test/\nrows: {selector: li}\nfields:\n  name: # why\n    selector: a\n    attribute: href\n  price:\n    selector: b\n    after: \"£\"\n    pattern: '\\d+'\n",
		"version: 1\nrender: true\nsteps:\n  - click: Accept\n  - {fill: '#q', text: mug}\n  - scroll: page\n    limit: 3\nnext: {text: More}\nfields:\n  a: &a {selector: b, within: [iframe]}\n  b: *a\n",
		`{"version": 1, "fields": {"a": {"selector": "script", "json": "a", "optional": true}}}`,
	}, func(t *testing.T, text string) {
		r, err := recipe.Parse([]byte(text))
		if err != nil {
			return
		}
		_, _ = r.Apply(p)
		want := survive(t, r)
		if file, err := r.Rewrite([]byte(text)); err == nil {
			if back, err := recipe.Parse(file); err != nil || !bytes.Equal(survive(t, back), want) {
				t.Errorf("rewritten as %q: %v", file, err)
			}
		}
	})
}

func FuzzTextsAreSavedExactly(f *testing.F) {
	fuzz.Text(f, []string{"no", " a: b # c\n", "1e3", "<<", "\n\tMug"}, func(t *testing.T, text string) {
		r := &recipe.Recipe{
			Render: true, Steps: []recipe.Step{{Fill: text, Text: text}},
			Fields: []recipe.Field{{Name: text, Rule: recipe.Rule{Selector: "b", After: text}}},
		}
		if r.Check() != nil || !utf8.ValidString(text) {
			return
		}
		if back, err := recipe.Parse(survive(t, r)); err != nil || !reflect.DeepEqual(back.Steps, r.Steps) || !reflect.DeepEqual(back.Fields, r.Fields) {
			t.Errorf("read back as %+v, %v", back, err)
		}
	})
}

// survive returns the recipe's YAML, which must be the same after a trip through YAML or JSON.
func survive(t *testing.T, r *recipe.Recipe) []byte {
	want, err := r.Marshal()
	asJSON, jsonErr := json.Marshal(r)
	if err != nil || jsonErr != nil {
		t.Fatal(err, jsonErr)
	}
	for _, file := range [][]byte{want, asJSON} {
		back, err := recipe.Parse(file)
		if err != nil {
			t.Fatalf("%q: %v", file, err)
		}
		if got, _ := back.Marshal(); !bytes.Equal(got, want) {
			t.Fatalf("%q became %q", file, got)
		}
	}
	return want
}
