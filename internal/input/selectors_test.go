package input

import (
	"slices"
	"testing"

	"github.com/cssleuth/cssleuth/internal/learn"
)

func TestSelectorsAsPeopleSaveThem(t *testing.T) {
	got, err := Selectors([]byte("\ufeffName\tSelector\r\n# a note\r\n\r\ncaf\u00e9\t\"a[title=\"\"x\"\"]\"\tremark\r\nsave\t\"Save\"\r\nspaced    #a b\r\n#lone\r\nempty\t\r\nlist\t\"a, b\""))
	const problem = "write a name, a tab and a selector"
	want := []learn.Line{
		{Number: 4, Name: "café", Selector: `a[title="x"]`},
		{Number: 5, Name: "save", Selector: `"Save"`},
		{Number: 6, Name: "spaced", Selector: "#a b"},
		{Number: 7, Selector: "#lone", Problem: problem},
		{Number: 8, Selector: "empty", Problem: problem},
		{Number: 9, Name: "list", Selector: "a, b"},
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}
