package views

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/internal/testkit/fuzz"
)

func FuzzUnescapeJSON(f *testing.F) {
	fuzz.Text(f, []string{`<b> & "é"`, `\ud83d\ude00 \\xe9\n`}, func(t *testing.T, text string) {
		if got := unescapeJSON(text); !strings.Contains(text, `\`) && got != text {
			t.Errorf("got %q", got)
		}
		// Backslashes and control characters are not meant to come back.
		want := strings.Map(func(r rune) rune {
			if r < ' ' || r == '\\' {
				return -1
			}
			return r
		}, text)
		if quoted, _ := json.Marshal(want); unescapeJSON(string(quoted)) != `"`+want+`"` {
			t.Errorf("%s is read as %q", quoted, unescapeJSON(string(quoted)))
		}
	})
}
