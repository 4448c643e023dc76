package names

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/cssleuth/cssleuth/internal/selector"
)

// CheckPattern reports why a text is not a pattern that [Listed] takes.
func CheckPattern(pattern string) error {
	name := pattern
	if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "#") {
		name = name[1:]
	} else if strings.HasPrefix(name, "[") && strings.HasSuffix(name, "]") {
		name = name[1 : len(name)-1]
	}
	const forms = "give an attribute's name, a .class or an #id, such as data-testid, .price or #main; * stands for any characters"
	switch {
	case name == "":
		return fmt.Errorf("%q names nothing: %s", pattern, forms)
	case strings.Contains(name, "="):
		return fmt.Errorf("%q has a value: name the attribute alone", pattern)
	case strings.ContainsAny(name, `,>+~()"'#`), strings.ContainsFunc(name, unicode.IsSpace), strings.ContainsFunc(name, unicode.IsControl),
		pattern[0] != '.' && pattern[0] != '#' && strings.ContainsAny(name, ".[]"), name[0] == ':':
		return fmt.Errorf("%q is not one name: %s", pattern, forms)
	}
	return nil
}

// TestedBy returns the first of a user's patterns that a selector tests for, or "".
func TestedBy(css string, patterns []string) string {
	if len(patterns) == 0 {
		return ""
	}
	parsed, err := selector.Parse(css)
	if err != nil {
		return ""
	}
	for i, pattern := range patterns {
		for compound := range parsed.Tree().Compounds() {
			if slices.ContainsFunc(compound.Parts, func(test selector.Simple) bool { return covers(patterns[i:i+1], test) }) {
				return pattern
			}
		}
	}
	return ""
}

func covers(patterns []string, test selector.Simple) bool {
	switch test.Kind { //nolint:exhaustive // The others test for no name.
	case selector.Class:
		return Listed(patterns, "class", test.Name)
	case selector.ID:
		return Listed(patterns, "id", test.Name)
	case selector.Attribute:
		return slices.ContainsFunc(strings.Split(test.Value, " "), func(value string) bool { return Listed(patterns, test.Name, value) })
	}
	return false
}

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
