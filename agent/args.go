package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// decodeArgs turns a decision's arguments into a value of the struct type t.
func decodeArgs(t reflect.Type, args any) (any, error) {
	if raw, ok := args.(json.RawMessage); ok || args == nil {
		return decodeJSON(t, raw)
	}
	if value := reflect.Indirect(reflect.ValueOf(args)); value.IsValid() && value.Type() == t {
		return value.Interface(), nil
	}
	return nil, fmt.Errorf("got %T, want %s or json.RawMessage", args, t)
}

func decodeJSON(t reflect.Type, raw []byte) (any, error) {
	if len(bytes.TrimSpace(raw)) == 0 {
		raw = []byte("{}")
	}
	var given map[string]json.RawMessage
	if err := json.Unmarshal(raw, &given); err != nil {
		if _, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("broken JSON: %w", err)
		}
		return nil, errors.New("not a JSON object")
	}
	value := reflect.New(t)
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(value.Interface()); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return nil, fmt.Errorf("%q must be %s, not %s", wrong.Field, wrong.Type, wrong.Value)
		}
		return nil, err
	}
	// A forgotten argument must not pass for zero, which may be a valid value.
	for _, p := range parameters(t) {
		if !p.optional && !p.isIn(given) {
			return nil, fmt.Errorf("%q is missing", p.name)
		}
	}
	return value.Elem().Interface(), nil
}

// parameter is a field of an argument struct, as JSON sees it.
type parameter struct {
	name     string
	typ      reflect.Type
	optional bool
}

func parameters(t reflect.Type) []parameter {
	var params []parameter
	for field := range t.Fields() {
		tag := field.Tag.Get("json")
		options := strings.Split(tag, ",")
		name, options := options[0], options[1:]
		switch {
		case tag == "-":
		case field.Anonymous && name == "":
			if field.Type.Kind() == reflect.Struct {
				params = append(params, parameters(field.Type)...)
			}
		case field.IsExported():
			optional := slices.Contains(options, "omitempty") || slices.Contains(options, "omitzero")
			params = append(params, parameter{cmp.Or(name, field.Name), field.Type, optional})
		}
	}
	return params
}

// isIn ignores case, as encoding/json does.
func (p parameter) isIn(given map[string]json.RawMessage) bool {
	nullable := slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface}, p.typ.Kind())
	for name, value := range given {
		if strings.EqualFold(name, p.name) && (nullable || string(value) != "null") {
			return true
		}
	}
	return false
}

// describeArgs sketches the JSON object that t expects.
func describeArgs(t reflect.Type) string {
	var fields []string
	for _, p := range parameters(t) {
		field := fmt.Sprintf("%q: %s", p.name, p.typ)
		if p.optional {
			field += " (optional)"
		}
		fields = append(fields, field)
	}
	return "{" + strings.Join(fields, ", ") + "}"
}
