// Package prompt keeps prompts in Markdown documents.
//
//	doc, err := prompt.Parse("# greeting\nHello, {{ name }}. [Rules](#rules)\n# rules\nBe brief.")
//	...
//	text, err := doc.Render("greeting", map[string]any{"name": "Ada"})
//
// A section, from one heading to the next, is a prompt. A link to a section
// includes it. Placeholders use Django's syntax. Values are inserted as plain
// text, never escaped or evaluated, and a template cannot read files.
package prompt

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/textfile"
)

// ErrRender marks every error of [Document.Render]: the fault is in the document.
var ErrRender = errors.New("bad prompt")

// A Document is a set of named prompts. It never changes and is safe for
// concurrent use. A nil Document has no sections.
type Document struct {
	sections []section
}

type section struct {
	name  string
	parts []part
}

// A part is template text, followed by the section it includes, if any.
type part struct {
	text, include string
}

// Load parses the Markdown file at path.
func Load(path string) (*Document, error) {
	markdown, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("reading prompts: %w", err)
	}
	text, err := textfile.Decode(markdown)
	var doc *Document
	if err == nil {
		doc, err = Parse(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return doc, nil
}

// Sections returns the names of the sections, in the document's order.
func (d *Document) Sections() []string {
	var names []string
	for _, s := range d.all() {
		names = append(names, s.name)
	}
	return names
}

// With returns the sections of both documents. Where a name is in both, the
// section from overrides wins, also when it is included. Either may be nil.
func (d *Document) With(overrides *Document) *Document {
	merged := &Document{sections: slices.Clone(d.all())}
	for _, s := range overrides.all() {
		if i := merged.index(s.name); i >= 0 {
			merged.sections[i] = s
		} else {
			merged.sections = append(merged.sections, s)
		}
	}
	return merged
}

// CheckUsed reports a section that would have no effect, as when its name is misspelt:
// one that is neither among the names nor included, at any remove, by one that is.
func (d *Document) CheckUsed(names []string) error {
	used := make([]bool, len(d.all()))
	for pending := slices.Clone(names); len(pending) > 0; pending = pending[1:] {
		if i := d.index(pending[0]); i >= 0 && !used[i] {
			used[i] = true
			for _, p := range d.sections[i].parts {
				pending = append(pending, p.include)
			}
		}
	}
	i := slices.Index(used, false)
	if i < 0 {
		return nil
	}
	unused := d.sections[i].name
	owner, _, _ := strings.Cut(anchor(unused), "-")
	if alike := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.HasPrefix(anchor(name), owner+"-") }); len(alike) > 0 {
		names = alike
	}
	return fmt.Errorf("the section %q replaces no prompt, and none includes it: remove it, or name it one of: %s", unused, strings.Join(names, ", "))
}

// Render returns a section with its includes and placeholders filled in.
// An unknown section, a cycle of includes and a placeholder without a value
// are errors. Names match as anchors do: "Ask system" is "ask-system".
func (d *Document) Render(section string, values map[string]any) (string, error) {
	var template strings.Builder
	if err := d.expand(&template, section, nil); err != nil {
		return "", fmt.Errorf("%w %q: %w", ErrRender, section, err)
	}
	text, err := fill(template.String(), values)
	if err != nil {
		return "", fmt.Errorf("%w %q: %w", ErrRender, section, err)
	}
	return text, nil
}

// maxTemplate stops includes that multiply each other.
const maxTemplate = 4 << 20

// expand writes a section's template. via lists the sections that led to it.
func (d *Document) expand(w *strings.Builder, name string, via []string) error {
	i := d.index(name)
	if i < 0 {
		return fmt.Errorf("no section %q; the sections are %q", name, d.Sections())
	}
	s := d.sections[i]
	if slices.Contains(via, s.name) {
		return fmt.Errorf("sections include each other in a cycle: %s → %s", strings.Join(via, " → "), s.name)
	}
	via = append(via, s.name)
	for _, p := range s.parts {
		w.WriteString(p.text)
		if w.Len() > maxTemplate {
			return fmt.Errorf("longer than %d MB with its includes", maxTemplate>>20)
		}
		if p.include == "" {
			continue
		}
		if err := d.expand(w, p.include, via); err != nil {
			return err
		}
	}
	return nil
}

func (d *Document) all() []section {
	if d == nil {
		return nil
	}
	return d.sections
}

func (d *Document) index(name string) int {
	want := anchor(name)
	return slices.IndexFunc(d.all(), func(s section) bool { return anchor(s.name) == want })
}
