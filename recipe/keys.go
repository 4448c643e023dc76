package recipe

import (
	"encoding"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A key is a struct member as the file knows it. Keys come from yaml tags, so
// a new member of Recipe, Field or Rule needs no other change to be saved.
type key struct {
	name     string
	index    []int
	optional bool
}

func keysOf(structure reflect.Type) []key {
	var keys []key
	for member := range structure.Fields() {
		tag := strings.Split(member.Tag.Get("yaml"), ",")
		switch {
		case !member.IsExported() || tag[0] == "-":
		case slices.Contains(tag[1:], "inline"):
			for _, inner := range keysOf(member.Type) {
				inner.index = slices.Concat(member.Index, inner.index)
				keys = append(keys, inner)
			}
		case tag[0] == "":
			keys = append(keys, key{strings.ToLower(member.Name), member.Index, slices.Contains(tag[1:], "omitempty")})
		default:
			keys = append(keys, key{tag[0], member.Index, slices.Contains(tag[1:], "omitempty")})
		}
	}
	return keys
}

// encodesItself reports whether a type chooses its own form, as time.Time does.
func encodesItself(t reflect.Type) bool {
	return t.Implements(reflect.TypeFor[yaml.Marshaler]()) || t.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

// suggest says what to write in place of an unknown key.
func suggest(unknown string, keys []key) string {
	unknown = strings.ToLower(unknown)
	names := make([]string, len(keys))
	nearest, least := "", min(len(unknown)/2, 2)+1
	for i, k := range keys {
		names[i] = k.name
		distance := editDistance(unknown, k.name)
		if len(unknown) >= 3 && strings.HasPrefix(k.name, unknown) {
			distance = min(distance, 1)
		}
		if distance < least {
			nearest, least = k.name, distance
		}
	}
	if nearest != "" {
		return `did you mean "` + nearest + `"?`
	}
	return "the keys here are " + strings.Join(names, ", ")
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
