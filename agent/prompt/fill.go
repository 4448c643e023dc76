package prompt

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/flosch/pongo2/v6"
)

// bannedTags read files, recurse, or differ from run to run.
var bannedTags = []string{"include", "extends", "import", "ssi", "macro", "now", "lorem"}

// fill executes a Django template.
func fill(source string, values map[string]any) (string, error) {
	set := pongo2.NewSet("prompt", noFiles{})
	for _, tag := range bannedTags {
		if err := set.BanTag(tag); err != nil {
			return "", err
		}
	}
	template, err := set.FromString("{% autoescape off %}" + requireValues(source) + "{% endautoescape %}")
	if err != nil {
		return "", templateError(err)
	}
	var unfilled error
	context := pongo2.Context{}.Update(values)
	context[requireFunc] = func(name string, value *pongo2.Value) (*pongo2.Value, error) {
		if value.IsNil() {
			unfilled = fmt.Errorf("the placeholder %q has no value; the values are %q", name, slices.Sorted(maps.Keys(values)))
		}
		return value, unfilled
	}
	text, err := template.Execute(context)
	if unfilled != nil {
		return "", unfilled
	}
	if err != nil {
		return "", templateError(err)
	}
	return text, nil
}

// templateError drops pongo2's position, which is one in the expanded text.
func templateError(err error) error {
	var cause *pongo2.Error
	if !errors.As(err, &cause) {
		return err
	}
	if cause.Token != nil {
		return fmt.Errorf("near %q: %w", cause.Token.Val, cause.OrigError)
	}
	return cause.OrigError
}

const requireFunc = "prompt_requires"

var (
	// placeholders matches verbatim text, a {{ placeholder }}, or a loop's list.
	placeholders = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s:\{% verbatim %\}.*?\{% endverbatim %\})|(\{\{|\{%-?\s*for\s[\w\s,]+?\sin\s)(.*?)(\}\}|%\})`)
	})
	// operands matches a string, a filter, a number, or a variable with its default.
	operands = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[|.]\s*\w+|\d\w*|[A-Za-z_][\w.]*(?:\s*\|\s*default\w*|\()?`)
	})
	keywords = []string{"in", "and", "or", "not", "true", "false", "reversed", "sorted"}
)

// requireValues passes each variable that is printed or looped over through
// requireFunc, because pongo2 renders one without a value as nothing.
func requireValues(source string) string {
	return placeholders().ReplaceAllStringFunc(source, func(placeholder string) string {
		m := placeholders().FindStringSubmatch(placeholder)
		if m[1] == "" {
			return placeholder
		}
		return m[1] + operands().ReplaceAllStringFunc(m[2], requireValue) + m[3]
	})
}

func requireValue(operand string) string {
	if strings.ContainsAny(operand[:1], `"'.0123456789`) || strings.ContainsAny(operand, "|(") || slices.Contains(keywords, operand) {
		return operand
	}
	return fmt.Sprintf("%s(%q, %s)", requireFunc, operand, operand)
}

// noFiles is a template loader that loads nothing.
type noFiles struct{}

func (noFiles) Abs(_, name string) string { return name }

func (noFiles) Get(string) (io.Reader, error) {
	return nil, errors.New("prompts cannot read files")
}
