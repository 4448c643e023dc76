package llm

import (
	"encoding/json"
	"testing"

	"github.com/cssleuth/cssleuth/internal/testkit/fuzz"
)

// An answer means the same bare, and in the prose and fences that models put around it.
func FuzzAnswer(f *testing.F) {
	fuzz.Text(f, []string{`{"thinking": "a {b}", "action": "select", "args": {"css": "a > b", "n": null}}`, "Sure:\n```json\n{\"action\": \"stop\"}\n```"}, func(t *testing.T, text string) {
		want, problem := parseChoice(answer{Text: text})
		if problem != nil {
			return
		}
		if want.Action == "" || len(want.Args) > 0 && !json.Valid(want.Args) {
			t.Fatalf("got %+v", want)
		}
		if got, problem := parseChoice(answer{Text: "I choose:\n```json\n" + encode(want) + "\n```\n{done}"}); problem != nil || encode(got) != encode(want) {
			t.Errorf("got %+v, %v, want %+v", got, problem, want)
		}
	})
}
