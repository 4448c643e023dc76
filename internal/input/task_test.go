package input

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

func TestTaskEncodings(t *testing.T) {
	const task = `{"pages": [
		{"source": "a.html", "examples": {"price": ["£1"], "name": ["Café"]}},
		{"source": "https://shop.example/", "examples": {"brand": ["Pot"]}}]}`
	for _, saved := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		data, err := saved.NewEncoder().Bytes([]byte(task))
		if err != nil {
			t.Fatal(err)
		}
		got, err := Task(data, "tasks")
		if err != nil {
			t.Fatalf("%v: %v", saved, err)
		}
		if !slices.Equal(got.FieldOrder, []string{"price", "name", "brand"}) || got.Pages[0].Examples["name"][0] != "Café" ||
			got.Pages[0].Source.Path != filepath.Join("tasks", "a.html") || !got.Pages[1].Source.Remote() {
			t.Errorf("%v: got %+v", saved, got)
		}
	}
}

func TestTaskMistakes(t *testing.T) {
	withPage := func(text string) string { return "{\"pages\": [\n" + text + "\n]}" }
	for task, want := range map[string]string{
		"":                                       "the file is empty",
		"{\"pages\": [\"\xa3\"]}":                "not UTF-8",
		"[]":                                     "the task must be an object",
		"{}":                                     "no page to learn from",
		"{}\n{}":                                 "line 2: not valid JSON",
		"{\n\"page\": []}":                       `line 2: unknown key "page"`,
		withPage(`{"url": "a"}`):                 `line 2: unknown key "url"`,
		withPage(`{"examples": {}}`):             `line 2: the page has no "source"`,
		withPage(`{"source": "a"}`):              "a: the page has no examples",
		withPage(`{"examples": ["a"]}`):          `"examples" must be an object`,
		withPage(`{"examples": {"value": "a"}}`): `the examples of "value" must be a list`,
		withPage(`{"examples": {"value": [24.0]}}`):           "an example must be text",
		withPage(`{"examples": {"v": ["a"], "v": ["b"]}}`):    `the key "v" stands twice`,
		withPage(`{"source": "a", "examples": {"v": []}}`):    `field "v" has no examples`,
		withPage(`{"source": "a", "examples": {"v": [" "]}}`): `example 1 of field "v" is empty`,
	} {
		if _, err := Task([]byte(task), "."); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", task, err, want)
		}
	}
}
