package input

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/cssleuth/cssleuth/internal/testkit/fuzz"
)

// A task that is accepted says what encoding/json reads in it.
func FuzzTask(f *testing.F) {
	fuzz.Text(f, []string{
		`{"pages": [{"source": "a.html", "examples": {"name": ["Mug", "\u00e9"], "price": ["4"]}}], "samples": ["b.html"]}`,
		"{\"optional\": [\"b\"],\r\n\"pages\": [{\"source\": \"http://a/\", \"records\": [{\"a\": \"1\", \"b\": null}, {\"a\": \"2\", \"b\": \"3\"}]}]}",
	}, func(t *testing.T, text string) {
		got, err := Task([]byte(text), "")
		var want struct {
			Samples []string
			Pages   []struct {
				Examples map[string][]string
				Records  []map[string]*string
			}
		}
		if err != nil || json.Unmarshal([]byte(text), &want) != nil {
			return
		}
		if len(got.Pages) != len(want.Pages) || len(got.Samples) != len(want.Samples) {
			t.Fatalf("got %+v", got)
		}
		for i, p := range want.Pages {
			gotRecords, _ := json.Marshal(got.Pages[i].Records)
			wantRecords, _ := json.Marshal(p.Records)
			if !maps.EqualFunc(got.Pages[i].Examples, p.Examples, slices.Equal) || len(p.Records) > 0 && !slices.Equal(gotRecords, wantRecords) {
				t.Errorf("got %+v, want %+v", got.Pages[i], p)
			}
		}
	})
}
