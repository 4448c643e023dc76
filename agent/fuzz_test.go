package agent

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/cssleuth/cssleuth/internal/testkit/fuzz"
)

func FuzzArguments(f *testing.F) {
	type arguments struct {
		CSS   string  `json:"css"`
		Count int     `json:"count"`
		Near  *string `json:"near,omitempty"`
	}
	fuzz.Text(f, []string{`{"css": "a", "count": 2, "near": "b"}`, `{"CSS": "", "count": 0, "near": null}`}, func(t *testing.T, text string) {
		got, err := decodeJSON(reflect.TypeFor[arguments](), []byte(text))
		if err != nil {
			return
		}
		// A required argument that the text does not set would keep its mark.
		want := arguments{CSS: "unset", Count: -77}
		if err := json.Unmarshal([]byte(text), &want); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v, %v", got, want, err)
		}
	})
}
