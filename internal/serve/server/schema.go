package server

import (
	"cmp"
	"encoding/json"
	"path"
	"reflect"
	"strings"

	"github.com/cssleuth/cssleuth/recipe"
)

// schemas derives JSON Schemas from Go types. jsonschema.For will not do: it refuses
// a type that holds itself, and names none, which client generators need.
type schemas struct {
	// named collects the schemas that others refer to.
	named object
	// request closes objects. Results stay open, since they may gain members.
	request bool
}

func (s schemas) of(t reflect.Type) object {
	switch t {
	case reflect.TypeFor[recipe.Recipe]():
		s.named["Recipe"] = json.RawMessage(strings.ReplaceAll(recipe.JSONSchema(), `"#/`, `"#/components/schemas/Recipe/`))
		if s.request {
			return object{"oneOf": []any{reference("Recipe"), object{"type": "string", "description": "The text of a recipe file."}}}
		}
		return reference("Recipe")
	case reflect.TypeFor[recipe.Scope]():
		return s.of(reflect.TypeFor[[]string]())
	case reflect.TypeFor[*string]():
		return object{"type": []string{"string", "null"}}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return s.of(t.Elem())
	case reflect.Struct:
		name := schemaName(t)
		if s.named[name] == nil {
			s.named[name] = object{} // ends the walk of a type that holds itself
			s.named[name] = s.ofStruct(t)
		}
		return reference(name)
	case reflect.Slice:
		return object{"type": "array", "items": s.of(t.Elem())}
	case reflect.Map:
		return object{"type": "object", "additionalProperties": s.of(t.Elem())}
	case reflect.String:
		return object{"type": "string"}
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.Int, reflect.Int64:
		return object{"type": "integer"}
	case reflect.Float64:
		return object{"type": "number"}
	}
	return object{}
}

func (s schemas) ofStruct(t reflect.Type) object {
	properties, required := object{}, []string{}
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "-" || field.Anonymous || !field.IsExported() {
			continue
		}
		name = cmp.Or(name, field.Name)
		member, kind := s.of(field.Type), field.Type.Kind()
		properties[name] = member
		if strings.Contains(options, "omit") || s.request && kind == reflect.Map {
			continue
		}
		required = append(required, name)
		if !s.request && kind == reflect.Slice {
			member["type"] = []string{"array", "null"}
		}
	}
	schema := object{"type": "object", "properties": properties, "required": required}
	if s.request {
		schema["additionalProperties"] = false
	}
	return schema
}

// schemaName tells apart the types of other packages, as in FixturesChange.
func schemaName(t reflect.Type) string {
	capital := func(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
	if from := path.Base(t.PkgPath()); from != "cssleuth" && from != "server" {
		return capital(from) + capital(t.Name())
	}
	return capital(t.Name())
}

func reference(name string) object { return object{"$ref": "#/components/schemas/" + name} }
