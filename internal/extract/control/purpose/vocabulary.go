package purpose

import (
	_ "embed" // for the vocabulary
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/cssleuth/cssleuth/internal/dom/names"
)

var (
	//go:embed cues.txt
	cuesFile string
	//go:embed purposes.txt
	purposesFile string
)

// Other is the kind of a form, or the role of a control, that has no name here.
const Other = "other"

// A class is a kind of form or a role of a control.
type class struct {
	name                       string
	phrases                    [][]string
	cues, shapes, autocomplete []string
}

type stem struct {
	cue, text    string
	starts, ends bool // with a word
}

type vocabulary struct {
	kinds, roles []class
	stems        [256][]stem // by their first byte
}

var known = sync.OnceValue(func() *vocabulary {
	v := new(vocabulary)
	entries(cuesFile, func(cue, stems string) {
		for s := range strings.FieldsSeq(stems) {
			text := strings.Join(wordsOf(s), "")
			v.stems[text[0]] = append(v.stems[text[0]], stem{cue, text, s[0] == '^' || s[0] == '=', s[0] == '='})
		}
	})
	entries(purposesFile, func(sort, line string) {
		columns := strings.Split(line+"||", "|")
		phrases := strings.Split(columns[0], ",")
		c := class{name: strings.TrimSpace(phrases[0]), cues: strings.Fields(columns[1]), shapes: strings.Fields(columns[2]), autocomplete: strings.Fields(columns[3])}
		for _, phrase := range phrases {
			c.phrases = append(c.phrases, strings.Fields(phrase))
		}
		if sort == "kind" {
			v.kinds = append(v.kinds, c)
		} else {
			v.roles = append(v.roles, c)
		}
	})
	v.kinds, v.roles = append(v.kinds, class{name: Other}), append(v.roles, class{name: Other})
	return v
})

func entries(file string, each func(key, value string)) {
	for line := range strings.Lines(file) {
		if key, value, ok := strings.Cut(line, ":"); ok && line[0] != '#' {
			each(key, value)
		}
	}
}

// wordsOf splits a text or a name into words without case and accents.
func wordsOf(text string) []string {
	return names.Words(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFKD.String(text)))
}

// cuesIn returns the cues of some texts.
func cuesIn(texts ...string) (cues []string) {
	for _, text := range texts {
		cues = append(cues, cuesOf(wordsOf(clip(text)))...)
	}
	return set(cues)
}

// clip keeps the start of a text, since a cue far into prose says little.
func clip(text string) string {
	const longest = 160
	text = strings.TrimSpace(text)
	return strings.ToValidUTF8(text[:min(len(text), longest)], "")
}

// cuesOf returns the cues of some words, in the order in which they end.
func cuesOf(words []string) (cues []string) {
	text := strings.Join(words, "")
	if text == "" {
		return nil
	}
	boundary, at := make([]bool, len(text)+1), 0
	for _, word := range words {
		boundary[at], boundary[at+len(word)], at = true, true, at+len(word)
	}
	type match struct {
		cue        string
		start, end int
	}
	var matches []match
	for start := range len(text) {
		for _, s := range known().stems[text[start]] {
			if !strings.HasPrefix(text[start:], s.text) {
				continue
			}
			end := start + len(s.text)
			spans := slices.Contains(boundary[start+1:end], true)
			if (boundary[start] || !s.starts && !spans) && (boundary[end] || !s.ends) {
				matches = append(matches, match{s.cue, start, end})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return a.end - b.end })
	for _, m := range matches {
		if !slices.ContainsFunc(matches, func(o match) bool { return o.start <= m.start && m.end <= o.end && o.end-o.start > m.end-m.start }) {
			cues = append(cues, m.cue)
		}
	}
	return cues
}

func set(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}
