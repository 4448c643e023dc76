package recipe

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"
)

func readSchema(t *testing.T) *jsonschema.Schema {
	s := new(jsonschema.Schema)
	if err := json.Unmarshal([]byte(JSONSchema()), s); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestSchemaHasEveryKey(t *testing.T) {
	var compare func(path string, s *jsonschema.Schema, structure reflect.Type)
	compare = func(path string, s *jsonschema.Schema, structure reflect.Type) {
		switch {
		case s == nil:
			t.Errorf("the schema lacks %s", path)
		case structure == reflect.TypeFor[Follow]():
			for name := range s.Properties { // the others are refused on a followed page
				if !slices.ContainsFunc(keysOf(structure), func(k key) bool { return k.name == name }) {
					t.Errorf("%s has no %s", path, name)
				}
			}
		case structure == reflect.TypeFor[[]Field]():
			compare(path, s.AdditionalProperties, structure.Elem())
		case structure.Kind() == reflect.Slice:
			compare(path, s.Items, structure.Elem())
		case structure.Kind() == reflect.Pointer:
			compare(path, s, structure.Elem())
		case structure.Kind() == reflect.Struct && !encodesItself(structure):
			unused := maps.Clone(s.Properties)
			delete(unused, "version")
			for _, k := range keysOf(structure) {
				compare(path+"."+k.name, s.Properties[k.name], structure.FieldByIndex(k.index).Type)
				delete(unused, k.name)
			}
			if len(unused) > 0 {
				t.Errorf("%s has no %v", path, slices.Sorted(maps.Keys(unused)))
			}
		}
	}
	compare("recipe", readSchema(t), reflect.TypeFor[Recipe]())
}

func TestSchemaAgreesWithParse(t *testing.T) {
	resolved, err := readSchema(t).Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	for file, valid := range map[string]bool{
		`{version: 1, rows: {selector: li}, fields: {a: {selector: b, optional: true, profile: {count: [1, 2], shape: [text]}}}}`: true,
		`{version: 1, fields: {a: {selector: b, read: lines, remembered: {values: [x], position: -2}}}}`:                          true,
		`{version: 1, fields: {a: {selector: a}}, follow: [{link: a, hosts: [b.example], fields: {b: {selector: b}}}]}`:           true,
		`{version: 1, fields: {a: {selector: a}}, follow: [{link: a, fields: {b: {selecter: b}}}]}`:                               false,
		`{version: 2, fields: {a: {selector: b}}}`:                                                                                false,
		`{version: 1, fields: {a: {selecter: b}}}`:                                                                                false,
		`{version: 1, fields: {a: {selector: b, read: all}}}`:                                                                     false,
		`{version: 1, fields: {}}`: false,
	} {
		var document any
		if err := yaml.Unmarshal([]byte(file), &document); err != nil {
			t.Fatal(err)
		}
		_, parseErr := Parse([]byte(file))
		if schemaErr := resolved.Validate(document); (schemaErr == nil) != valid || (parseErr == nil) != valid {
			t.Errorf("%s: the schema says %v and Parse %v", file, schemaErr, parseErr)
		}
	}
}
