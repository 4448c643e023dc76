package recipe

import (
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestKeysComeFromTags(t *testing.T) {
	type limits struct {
		Least int     `yaml:"least"`
		Share float64 `yaml:"share,omitempty"`
	}
	type extended struct {
		Rule   `yaml:",inline"`
		Limits *limits  `yaml:"limits,omitempty"`
		Each   []limits `yaml:"each,omitempty"`
	}
	decode := func(source string) (got extended, err error) {
		d := decoder{lines: strings.Split(source, "\n")}
		root, err := d.document(source)
		if err == nil {
			err = d.structure(root, reflect.ValueOf(&got).Elem(), "the test")
		}
		return got, err
	}
	want := extended{Rule{Selector: "p", Within: Within("#frame")}, &limits{1, 0.5}, []limits{{2, 1}}}
	node, err := encode(reflect.ValueOf(want), "")
	if err != nil {
		t.Fatal(err)
	}
	data, _ := yaml.Marshal(node)
	if got, err := decode(string(data)); !reflect.DeepEqual(got, want) {
		t.Errorf("%s\ngave %+v, %v", data, got, err)
	}
	for source, want := range map[string]string{
		"limits:\n  leest: 1":   `line 2: unknown key "leest" in limits: did you mean "least"?`,
		"each:\n  - least: few": "line 2: least must be a whole number",
		"within:\n  - #frame":   "line 2: YAML reads an unquoted #",
		"within: iframe":        "line 1: within must be a list",
	} {
		if _, err := decode(source); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q\n got %v\nwant %s", source, err, want)
		}
	}
}
