package recipe

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
)

// struck is the shape of a value that is crossed out, in whole or in part.
const struck = "struck"

// isStruck reports whether a match is, holds or stands in crossed-out text of its value.
func isStruck(m Match) bool {
	crossed := func(n *html.Node) bool {
		return n != nil && (n.DataAtom == atom.Del || n.DataAtom == atom.S || n.DataAtom == atom.Strike)
	}
	for n := range m.Node.Descendants() {
		if crossed(n) {
			if text := page.Text(n); text != "" && 3*len(text) >= len(m.Value) && strings.Contains(m.Value, text) {
				return true
			}
		}
	}
	return crossed(m.Node) || crossed(m.Node.Parent)
}

// testedLabel returns the text that a selector's last :contains tests for, or "".
func testedLabel(css string) (tested string) {
	if !strings.Contains(css, ":contains(") {
		return ""
	}
	parsed, err := selector.Parse(css)
	if err != nil {
		return ""
	}
	for compound := range parsed.Tree().Compounds() {
		for _, part := range compound.Parts {
			if part.Kind == selector.Contains {
				tested = part.Value
			}
		}
	}
	return tested
}

// learnLabel returns the label that all matches stand by, if that is no more than
// what is tested for and is not the value itself.
func learnLabel(css string, lessons []lesson) string {
	tested := testedLabel(css)
	for _, l := range lessons {
		if tested == "" || slices.ContainsFunc(l.matches, func(m Match) bool { return m.Value == tested || !sameLabel(label.Containing(m.Node, tested), tested) }) {
			return ""
		}
	}
	return tested
}

// captionOf returns the words with a colon that stand right before a match, or "".
func captionOf(m Match) string {
	if words := label.Of(m.Node); label.HasColon(words) && strings.HasPrefix(page.Text(m.Node), m.Value) {
		return words
	}
	return ""
}

// learnCaption returns the caption of every value, unless the selector has a word of it.
// An element named "price" is one, whether it is called "Our price:" or "Clearance:".
func learnCaption(css string, lessons []lesson) string {
	caption := captionOf(lessons[0].matches[0])
	named := slices.ContainsFunc(names.Words(caption), func(word string) bool {
		stem := strings.TrimSuffix(word, "e") // as in "pricing"
		return slices.ContainsFunc(names.Words(css), func(name string) bool { return name == word || len(stem) > 3 && strings.HasPrefix(name, stem) })
	})
	if named || slices.ContainsFunc(lessons, func(l lesson) bool { return len(l.matches) > 1 || !label.Same(captionOf(l.matches[0]), caption) }) {
		return ""
	}
	return caption
}

// sameLabel allows for signs and a plural, but no further word.
func sameLabel(text, tested string) bool { return len(names.Words(text)) == len(names.Words(tested)) }

// settingDoubts judges the markup around the values.
func (p *Profile) settingDoubts(matches []Match) (doubts []string) {
	if at := slices.IndexFunc(matches, isStruck); at >= 0 && len(p.Shape) > 0 && !p.has(struck) {
		doubts = append(doubts, fmt.Sprintf("has %s, which is crossed out in whole or in part", quote(matches[at].Value)))
	}
	if p.Caption != "" {
		if now := captionOf(matches[0]); now != "" && !label.Same(now, p.Caption) {
			doubts = append(doubts, fmt.Sprintf("has %s, which is labelled %s and not %s", quote(matches[0].Value), quote(now), quote(p.Caption)))
		}
	}
	if p.Label == "" {
		return doubts
	}
	for _, m := range matches {
		if text := label.Containing(m.Node, p.Label); text != "" && !sameLabel(text, p.Label) {
			return append(doubts, fmt.Sprintf("has %s, which is labelled %s and not %s", quote(m.Value), quote(text), quote(p.Label)))
		}
	}
	return doubts
}
