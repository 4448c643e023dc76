package jsonpath

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/internal/testkit/fuzz"
)

func FuzzLeavesAreFoundByTheirPaths(f *testing.F) {
	fuzz.Text(f, []string{
		`{"a.b": [{"c": 1.50}, {"c": "x"}], "123": {"d": true}, "e\\": {"f": {"g": "h"}}}`,
		`{"@graph": [{"@type": "Product", "more": [{"name": "a=b", "value": "c"}], "is": {"@type": ["Offer"], "price": 2}}]}`,
		`{"@Id": {"a": 1}, "@état": 2}`,
		`[{"a": {"Price": 1}}, [{"b": null, "c": ["d"]}]]`,
	}, func(t *testing.T, text string) {
		for path, value := range Leaves(text) {
			if got := Get(text, path); json.Valid([]byte(text)) && strings.Count(text, "[")+strings.Count(text, "{") < maxDepth && !slices.Contains(got, value) {
				t.Errorf("%q gives %q, without %q", path, got, value)
			}
		}
	})
}

func FuzzPath(f *testing.F) {
	fuzz.Text(f, []string{`a.0.b`, `a.9223372036854775807`, `@Product.a.b=1.b`, `*.*`, `a\.b`}, func(t *testing.T, path string) {
		for _, value := range Get(`{"@type": "Product", "a": [{"b": 1}, [2]], "a.b": "3"}`, path) {
			if !slices.Contains([]string{"Product", "1", "2", "3"}, value) {
				t.Errorf("%q is not in the document", value)
			}
		}
		if got := split(escape(path) + ".a"); !slices.Equal(got, []string{path, "a"}) {
			t.Errorf("as a key it is read as %q", got)
		}
	})
}
