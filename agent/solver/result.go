package solver

import (
	"encoding/json"
	"fmt"
	"reflect"
)

// decodeResult is json.Unmarshal, except that None is not silently taken for
// zero, nor a list of the wrong length for an array: either could pass for a move.
func decodeResult(function string, value json.RawMessage, result any) error {
	target := reflect.ValueOf(result)
	if target.Kind() != reflect.Pointer || target.IsNil() {
		return fmt.Errorf("the result of %s needs a pointer, not %T", function, result)
	}
	wanted := target.Type().Elem()
	var plain any
	if json.Unmarshal(value, &plain) == nil && fits(plain, wanted) && json.Unmarshal(value, result) == nil {
		return nil
	}
	shown := string(value)
	if plain == nil {
		shown = "None"
	}
	return fault("%s returned %.80s, but must return %s", function, shown, describe(wanted))
}

func fits(value any, wanted reflect.Type) bool {
	kind := wanted.Kind()
	if value == nil {
		return kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Slice || kind == reflect.Map
	}
	list, isList := value.([]any)
	if !isList || kind != reflect.Array && kind != reflect.Slice || wanted == reflect.TypeFor[json.RawMessage]() {
		return true
	}
	for _, item := range list {
		if !fits(item, wanted.Elem()) {
			return false
		}
	}
	return kind == reflect.Slice || len(list) == wanted.Len()
}

// describe names a Go type in Starlark's words.
func describe(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Pointer:
		return describe(t.Elem())
	case t.Kind() == reflect.Array:
		return fmt.Sprintf("a list of %d items, each %s", t.Len(), describe(t.Elem()))
	case t.Kind() == reflect.Slice:
		return "a list"
	case t.Kind() == reflect.Map, t.Kind() == reflect.Struct:
		return "a dict of the form asked for"
	case zero.CanInt(), zero.CanUint():
		return "an int"
	case zero.CanFloat():
		return "a number"
	}
	return "a " + t.Kind().String()
}
