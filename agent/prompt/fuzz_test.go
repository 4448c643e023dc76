package prompt_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/agent/prompt"
	"github.com/cssleuth/cssleuth/internal/testkit/fuzz"
)

func FuzzDocument(f *testing.F) {
	fuzz.Text(f, []string{
		"note\n# ask task\n{{ a|upper }} [the rules](#House-rules)\n\n## House rules ##\n```\n# not one\n```\n`[a](#b)`",
		"# a\r\n{% for x in xs %}{{ x|default:\"none\" }}{% endfor %}{% if a %}[b](#a){% endif %}\n # b\n{% verbatim %}{{ c }}{% endverbatim %}",
	}, func(t *testing.T, text string) {
		value, _ := prompt.Parse("# a\n<{{ a }}>")
		if got, err := value.Render("a", map[string]any{"a": text}); got != "<"+text+">" {
			t.Errorf("as a value it becomes %q, %v", got, err)
		}
		document, err := prompt.Parse(text)
		if err != nil {
			return
		}
		names := document.Sections()
		if err := document.CheckUsed(names); err != nil || !slices.Equal(document.With(document).Sections(), names) {
			t.Errorf("the sections %q are not found by their names: %v", names, err)
		}
		for _, name := range names {
			if _, err := document.Render(name, map[string]any{"a": "b", "xs": []string{"c"}}); !strings.Contains(text, name) || err != nil && !errors.Is(err, prompt.ErrRender) {
				t.Errorf("%q: %v", name, err)
			}
		}
	})
}
