package names

import (
	"slices"
	"strings"
)

// Listed reports whether one of a user's patterns covers a test of an attribute for a
// value. A pattern is an attribute's name, a class after "." or an id after "#", and
// * in it stands for any characters. A bare word is also taken for a class or an id.
func Listed(patterns []string, attribute, value string) bool {
	return attribute != "" && slices.ContainsFunc(patterns, func(pattern string) bool {
		if class, isClass := strings.CutPrefix(pattern, "."); isClass {
			return attribute == "class" && fits(class, value)
		}
		if id, isID := strings.CutPrefix(pattern, "#"); isID {
			return attribute == "id" && fits(id, value)
		}
		return fits(strings.ToLower(strings.Trim(pattern, "[]")), attribute) || (attribute == "class" || attribute == "id") && fits(pattern, value)
	})
}

func fits(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	text, starts := strings.CutPrefix(text, parts[0])
	if len(parts) == 1 {
		return starts && text == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		var found bool
		_, text, found = strings.Cut(text, part)
		starts = starts && found
	}
	return starts && strings.HasSuffix(text, parts[len(parts)-1])
}
