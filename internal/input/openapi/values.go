package openapi

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/cssleuth/cssleuth/internal/base/jsonpath"
	"github.com/cssleuth/cssleuth/internal/base/lazy"
)

var subscript = lazy.Regexp(`\[(\d*)\*?\]`)

// values returns what a path picks from a body. Without one, they are the items of a
// list, the members of an object, or the lines of any other text.
func values(body, pick string) ([]string, error) {
	body = strings.TrimSpace(strings.TrimPrefix(body, "\ufeff"))
	path := plainPath(pick)
	switch {
	case !utf8.ValidString(body) || strings.Contains(body, "\x00"):
		return nil, errors.New("the answer is not text in UTF-8")
	case !gjson.Valid(body) && path != "":
		return nil, errors.New(`the answer is not JSON: leave out the part after "|"`)
	case !gjson.Valid(body):
		lower := strings.ToLower(body[:min(len(body), 20)])
		if strings.HasPrefix(lower, "<!doctype html") || strings.HasPrefix(lower, "<html") {
			return nil, errors.New("the answer is a web page, not data: the API may need a login")
		}
		return strings.FieldsFunc(body, func(r rune) bool { return r == '\n' || r == '\r' }), nil
	case path != "":
		return picked(body, path)
	}
	root := gjson.Parse(body)
	if !root.IsObject() {
		return items(root, ""), nil
	}
	var single, listed []string // The totals come first, where a long list cannot hide them.
	for key, member := range root.ForEach {
		if member.IsArray() && member.Get("0").Type == gjson.JSON {
			listed = append(listed, items(member, key.Str+": ")...)
		} else {
			single = append(single, key.Str+": "+text(member))
		}
	}
	return append(single, listed...), nil
}

// plainPath also reads the forms of jq and JSONPath, as in .items[].name and $.items[0].
func plainPath(pick string) string {
	pick = subscript().ReplaceAllString(strings.Trim(strings.TrimPrefix(pick, "jq "), `'" `), ".$1")
	return strings.Join(strings.FieldsFunc(strings.TrimPrefix(pick, "$."), func(r rune) bool { return r == '.' }), ".")
}

func picked(body, path string) (found []string, err error) {
	first, _, _ := strings.Cut(path, ".")
	if list := gjson.Get(body, gjson.Escape(first)); list.IsArray() && (len(list.Array()) == 0 || first == path && list.Get("0").IsArray()) {
		return items(list, ""), nil // A row stays whole.
	}
	for _, value := range jsonpath.Find(body, path) {
		found = append(found, text(value))
	}
	const mostPaths = 20
	var paths []string
	for leaf := range jsonpath.Leaves(body) {
		if len(found) > 0 || len(paths) == mostPaths {
			break
		}
		if !slices.Contains(paths, leaf) {
			paths = append(paths, leaf)
		}
	}
	if len(paths) > 0 {
		return nil, fmt.Errorf("the answer has nothing at %q. It has: %s", path, strings.Join(paths, ", "))
	}
	return found, nil
}

func items(list gjson.Result, label string) (texts []string) {
	for _, item := range list.Array() {
		texts = append(texts, label+text(item))
	}
	return texts
}

// text keeps a number as it is written, and decodes the escapes in strings, so that names can be read.
func text(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	return unicodeEscapes().ReplaceAllStringFunc(value.Get("@ugly").Raw, func(escapes string) string {
		if plain := gjson.Parse(`"` + escapes + `"`).Str; !strings.ContainsAny(plain, "\"\\") {
			return plain
		}
		return escapes
	})
}

var unicodeEscapes = lazy.Regexp(`\\\\|(?:\\u[0-9a-fA-F]{4})+`)
