// Package placeholder puts values in the place of {{name}}, so that each stays text
// wherever it stands. A value is never searched for placeholders itself.
package placeholder

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode"
)

var (
	mark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{ *([\pL_][\pL\pN_-]*) *\}\}`) })
	// In a selector, a value may go on a quoted text, an id, a class or an attribute's value.
	inValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(=\s*("[^"]*|'[^']*)|[#.=](\\[0-9a-f]+ |[\pL\pN_-])*)$`)
	})
)

// Names returns the names in the texts, in order, with repeats.
func Names(texts ...string) (names []string) {
	for _, text := range texts {
		if strings.Contains(text, "{{") {
			for _, found := range mark().FindAllStringSubmatch(text, -1) {
				names = append(names, found[1])
			}
		}
	}
	return names
}

// fill replaces each placeholder with what write makes of its value, given the text around it.
func fill(text string, values map[string]string, write func(before, value, after string) (string, error)) (string, error) {
	if !strings.Contains(text, "{{") {
		return text, nil
	}
	var out strings.Builder
	end := 0
	for _, at := range mark().FindAllStringSubmatchIndex(text, -1) {
		name := text[at[2]:at[3]]
		value, known := values[name]
		if !known {
			return "", fmt.Errorf("the parameter %q has no value: set it, or give it a default under the recipe's parameters", name)
		}
		out.WriteString(text[end:at[0]])
		written, err := write(out.String(), value, text[at[1]:])
		if err != nil {
			return "", fmt.Errorf("the parameter %q %w", name, err)
		}
		out.WriteString(written)
		end = at[1]
	}
	return out.String() + text[end:], nil
}

// Text fills a text that may come out empty, such as what is typed.
func Text(text string, values map[string]string) (string, error) {
	return fill(text, values, func(_, value, _ string) (string, error) { return value, nil })
}

// Label fills a text that names something, which a blank value would widen to other things.
func Label(text string, values map[string]string) (string, error) {
	return fill(text, values, func(_, value, _ string) (string, error) {
		if strings.TrimSpace(value) == "" {
			return "", fmt.Errorf("is blank, so %q names nothing: give it a text", text)
		}
		return value, nil
	})
}

// Address fills a URL. A value stays one part of the host, the path, the query or the fragment.
func Address(address string, values map[string]string) (string, error) {
	return fill(address, values, func(before, value, after string) (string, error) {
		_, rest, _ := strings.Cut(before, "://")
		switch {
		case strings.ContainsAny(rest, "?#"):
		case !strings.Contains(rest, "/"):
			isWholeHost := rest == "" && (after == "" || strings.ContainsAny(after[:1], "/:?#"))
			foreign := func(r rune) bool {
				return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && (r != '.' || !isWholeHost)
			}
			if value == "" || strings.ContainsFunc(value, foreign) {
				return "", fmt.Errorf("is %q, which cannot stand in a host's name: give letters, digits and hyphens", value)
			}
			return value, nil
		case value == "" || value == "." || value == "..":
			return "", fmt.Errorf("is %q, which would lead to another path: give it a text", value)
		}
		return strings.ReplaceAll(url.QueryEscape(value), "+", "%20"), nil
	})
}

// Selector fills a CSS selector. It returns "" if a value would be read as syntax or a tag's name.
func Selector(css string, values map[string]string) string {
	filled, _ := fill(css, values, func(before, value, _ string) (string, error) {
		if strings.HasSuffix(before, "(") && strings.Trim(value, "0123456789") == "" {
			return value, nil // as in :nth-child(3)
		}
		if !inValue().MatchString(before) {
			return "", fmt.Errorf("is no value in %s", css)
		}
		var escaped strings.Builder
		for _, r := range value {
			if unicode.IsLetter(r) {
				escaped.WriteRune(r)
			} else {
				fmt.Fprintf(&escaped, `\%x `, r)
			}
		}
		return escaped.String(), nil
	})
	return filled
}
