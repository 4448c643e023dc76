package server

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/cssleuth/cssleuth/internal/testkit/fuzz"
	"github.com/cssleuth/cssleuth/recipe"
)

func FuzzDecode(f *testing.F) {
	fuzz.Text(f, []string{
		`{"html": "<p>é\ud83d", "recipe": "version: 1\nfields: {a: {selector: p}}"}`,
		`{"recipe": {"version": 1, "fields": {"a": {"selector": "p"}}}, "html": "\u00e9"}`,
	}, func(t *testing.T, body string) {
		var got struct {
			HTML   string         `json:"html"`
			Recipe *recipe.Recipe `json:"recipe"`
		}
		if decode([]byte(body), &got) != nil {
			return
		}
		var want struct{ HTML string }
		if err := json.Unmarshal([]byte(body), &want); !utf8.ValidString(body) || err == nil && got.HTML != want.HTML || got.Recipe != nil && got.Recipe.Check() != nil {
			t.Errorf("accepted as %+v", got)
		}
	})
}
