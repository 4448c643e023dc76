// Package jsonpath reads values out of the JSON that pages embed.
//
// A path is keys joined by dots, with "\." for a dot in a key. Arrays are looked
// through, unless a number picks one item; "*" is any key, and "name=Brand" keeps
// the objects whose name is Brand. A path that starts with "@Name" starts at each outermost object whose JSON-LD type is Name:
//
//	props.pageProps.products.name
//	@Recipe.author.name
package jsonpath

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// maxDepth bounds the walk; each level scans what it holds.
const maxDepth = 32

// document returns the JSON in a text, which may follow "window.state =".
func document(text string) gjson.Result {
	return gjson.Parse(text[max(strings.IndexAny(text, "{["), 0):])
}

// Get returns the strings, numbers and booleans at a path, in the order written.
func Get(text, path string) []string { return scalars(Find(text, path)) }

// Find returns what is at a path, objects too.
func Find(text, path string) (values []gjson.Result) {
	keys, starts := split(path), []gjson.Result{document(text)}
	if startsAtType(keys[0]) {
		keys, starts = keys[1:], ofType(starts[0], keys[0][1:], 0)
	}
	for _, start := range starts {
		values = follow(values, start, keys, 0)
	}
	return values
}

func startsAtType(path string) bool {
	return strings.HasPrefix(path, "@") && isTypeName(path[1:])
}

// MayGive is a quick test that is false only if [Get] would find nothing. Its answer
// does not depend on the text's white space.
func MayGive(text, path string) bool {
	return strings.ContainsAny(text, "{[") && (!startsAtType(path) || mayHaveType(text))
}

func scalars(found []gjson.Result) (values []string) {
	for _, value := range found {
		if value.Type != gjson.JSON {
			values = append(values, scalar(value))
		}
	}
	return values
}

func follow(values []gjson.Result, at gjson.Result, keys []string, depth int) []gjson.Result {
	switch {
	case depth > maxDepth:
	case at.IsArray():
		items := at.Array()
		if len(keys) > 0 {
			if i, err := strconv.Atoi(keys[0]); err == nil && i >= 0 {
				items = items[min(i, len(items)):]
				items, keys = items[:min(1, len(items))], keys[1:]
			}
		}
		for _, item := range items {
			values = follow(values, item, keys, depth+1)
		}
	case at.IsObject() && len(keys) > 0:
		if strings.Contains(keys[0], "=") {
			if key, want, _ := strings.Cut(keys[0], "="); slices.Contains(scalars(follow(nil, at, []string{key}, depth+1)), want) {
				return follow(values, at, keys[1:], depth+1)
			}
		}
		for key, value := range at.ForEach {
			if keys[0] == "*" || keys[0] == key.Str {
				values = follow(values, value, keys[1:], depth+1)
			}
		}
	case len(keys) == 0 && at.Type != gjson.Null:
		values = append(values, at)
	}
	return values
}

// scalar keeps a number as it is written, so that 24.50 is not 24.5.
func scalar(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	return value.Raw
}

func ofType(at gjson.Result, name string, depth int) []gjson.Result {
	if !mayHaveType(at.Raw) {
		return nil
	}
	if slices.Contains(typesOf(at), name) {
		return []gjson.Result{at}
	}
	var found []gjson.Result
	if at.Type == gjson.JSON && depth < maxDepth {
		for _, value := range at.ForEach {
			found = append(found, ofType(value, name, depth+1)...)
		}
	}
	return found
}

// mayHaveType spares most scripts the walk. A key may be spelled with escapes.
func mayHaveType(raw string) bool {
	return slices.ContainsFunc([]string{"@type", `\u0040`, `\u006`, `\u007`}, func(sign string) bool { return strings.Contains(raw, sign) })
}

func isTypeName(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }

func typesOf(at gjson.Result) []string {
	if !at.IsObject() {
		return nil
	}
	return scalars(follow(nil, at, []string{"@type"}, 0))
}

// Leaves yields every value with a path that Get reads it by, along with its
// counterparts in other items of the same arrays.
func Leaves(text string) iter.Seq2[string, string] {
	return func(yield func(path, value string) bool) { walk(document(text), "", 0, yield) }
}

func walk(at gjson.Result, path string, depth int, yield func(path, value string) bool) bool {
	if at.Type != gjson.JSON {
		return at.Type == gjson.Null || path == "" || yield(path, scalar(at))
	}
	if depth > maxDepth {
		return true
	}
	if path == "" || path == "@graph" {
		if types := typesOf(at); len(types) > 0 && isTypeName(types[0]) {
			path = "@" + escape(types[0])
		}
	}
	more, object := true, at.IsObject()
	at.ForEach(func(key, value gjson.Result) bool {
		if path == "" && startsAtType(key.Str) {
			return true // A path would take the key for a type.
		}
		inner := path
		if object {
			inner = strings.TrimPrefix(path+"."+generalise(key.Str), ".")
		}
		more = walk(value, inner, depth+1, yield)
		if more && key.Str == "value" && path != "" {
			if name := nameOf(at); name != "" {
				more = walk(value, path+"."+name+".value", depth+1, yield)
			}
		}
		return more
	})
	return more
}

// nameOf returns the test that picks one name-and-value pair from its list, or "".
func nameOf(pair gjson.Result) string {
	for _, key := range []string{"name", "label", "key"} {
		if name := pair.Get(key); name.Type == gjson.String {
			return key + "=" + escape(name.Str)
		}
	}
	return ""
}

// generalise turns a key that is some record's id into "*".
func generalise(key string) string {
	digits := 0
	for _, r := range key {
		if unicode.IsDigit(r) {
			digits++
		}
	}
	if digits >= 3 || digits == len(key) {
		return "*"
	}
	return escape(key)
}

func escape(key string) string {
	return strings.ReplaceAll(strings.ReplaceAll(key, `\`, `\\`), ".", `\.`)
}

func split(path string) []string {
	var keys []string
	var key []byte
	for i := 0; i < len(path); i++ {
		switch {
		case path[i] == '\\' && i+1 < len(path):
			i++
			key = append(key, path[i])
		case path[i] == '.':
			keys, key = append(keys, string(key)), nil
		default:
			key = append(key, path[i])
		}
	}
	return append(keys, string(key))
}
