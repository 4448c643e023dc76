package synth

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/internal/score"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/recipe"
)

const (
	// maxLabel is the longest text, in bytes, that is taken for a label.
	maxLabel = label.MaxLength
	// maxNumbering is the longest text, in bytes, that is taken for an item's number.
	maxNumbering = 14
	// maxContext is how much other text, in bytes, a value may be cut out of.
	maxContext = 400
)

const numberPattern = `\d+(?:[.,]\d+)*`

// proposeCuts proposes ways to cut the example out of a longer text. They are
// guesses: each is kept only if it then gives every example.
func proposeCuts(rule recipe.Rule, text, typed string, propose func(recipe.Rule)) {
	start, end, found := fold.Find(text, typed)
	if !found {
		return
	}
	prefix, value, suffix := strings.TrimSpace(text[:start]), text[start:end], strings.TrimSpace(text[end:])
	offer := func(after, before, pattern string) {
		rule.After, rule.Before, rule.Pattern = after, before, pattern
		propose(rule)
	}

	if word := strings.TrimRight(prefix, "0123456789.):- "); suffix == "" && strings.ContainsFunc(prefix[len(word):], unicode.IsDigit) && word == firstToken(word) && len(prefix) <= maxNumbering {
		// An item's number, as in "2." or "Step 2". A heading among the items has none.
		offer("", "", `^(?:`+regexp.QuoteMeta(word)+`\pZ*\d+[.):-]?)?(.+)`)
	}
	pattern := patternOf(value)
	if pattern != "" {
		offer("", "", pattern)
	}
	// A unit tells a price from the other figures that share its markup.
	if figure, ends := strings.CutSuffix(pattern, `\pZ*\pL+`); ends {
		offer("", "", figure+`\pZ*`+value[len(strings.TrimRightFunc(value, unicode.IsLetter)):])
	}
	for _, after := range markers(prefix) {
		if pattern != "" && after != "" && suffix != "" {
			offer(after, "", pattern)
		}
		if suffix == "" {
			offer(after, "", "")
			continue
		}
		// The space is part of the marker, so that "to" does not cut "Sawtooth".
		gap := text[end : len(text)-len(strings.TrimLeft(text[end:], " "))]
		for _, before := range []string{suffix, firstToken(suffix)} {
			if len(before) <= maxLabel && !strings.ContainsFunc(before, unicode.IsDigit) {
				offer(after, gap+before, "")
			}
		}
	}
}

// describeCut adds what a reading risks by cutting an example out of an element's text.
func (r *reading) describeCut(t *score.Features, e element, x *example) {
	rule := r.rule
	if t[score.ReadCut] == 0 {
		return
	}
	rule.After, rule.Before, rule.Pattern = "", "", ""
	read, _ := rule.Reader() // it is a part of a rule that has one
	for _, text := range read(r.trees[r.treeOf(e)].page, r.node(e)) {
		if start, end, found := fold.Find(text, x.typed); found {
			prefix, suffix := strings.TrimSpace(text[:start]), strings.TrimSpace(text[end:])
			// The more text is cut away, the less the element is about the value.
			t[score.CutFromLongText] = min(float64(utf8.RuneCountInString(prefix)+utf8.RuneCountInString(suffix))/60, 2)
			t[score.CutAtWords] = markerDoubt(r.rule.After, prefix) + markerDoubt(strings.TrimSpace(r.rule.Before), suffix)
			break
		}
	}
	if rule.Attribute+rule.JSON == "" && slices.ContainsFunc(x.whole, func(inner element) bool { return r.contains(e, inner) && r.folded(inner) == x.folded }) {
		t[score.CutAroundElement] = 1
	}
}

// markerDoubt is how likely a marker is to be this record's words, not the template's.
func markerDoubt(marker, side string) float64 {
	switch letters := strings.ContainsFunc(marker, unicode.IsLetter); {
	case !letters, strings.HasSuffix(marker, ":") && strings.Count(marker, " ") < 2:
		return 0
	case marker == side && utf8.RuneCountInString(marker) <= 4:
		return 0.2
	case marker == side && strings.HasSuffix(strings.ToLower(marker), " by"):
		return 0.2
	case marker == side:
		return 0.8
	}
	return 1.2
}

// markers returns ends of the prefix that may stand before every value, likeliest first.
func markers(prefix string) []string {
	if prefix == "" {
		return []string{""}
	}
	var found []string
	words := strings.Split(prefix, " ")
	for _, count := range []int{3, 2, 1} {
		tail := strings.Join(words[max(len(words)-count, 0):], " ")
		if len(tail) <= maxLabel && !strings.ContainsFunc(tail, unicode.IsDigit) && (count == 1 || len(words) <= 3) {
			found = append(found, tail)
		}
	}
	if last, _ := utf8.DecodeLastRuneInString(prefix); !unicode.IsLetter(last) && !unicode.IsDigit(last) {
		found = append(found, string(last))
	}
	return found
}

// firstToken returns the word or the sign that a text starts with.
func firstToken(text string) string {
	end := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	switch end {
	case -1:
		return text
	case 0:
		_, end = utf8.DecodeRuneInString(text)
	}
	return text[:end]
}

// patternOf returns a regular expression for values of the same outline, or ""
// if the value is words, which have no telling outline.
func patternOf(value string) string {
	if sort := shape.SortOf(value); sort != shape.Number && sort != shape.Figure || strings.Count(shape.Of(value), "a") > 2 {
		return ""
	}
	if strings.Trim(value, "0123456789.,") == "" {
		return numberPattern
	}
	var parts []string
	for _, r := range value {
		part := regexp.QuoteMeta(string(r))
		switch {
		case unicode.IsDigit(r):
			part = numberPattern
		case unicode.IsLetter(r):
			part = `\pL+`
		case unicode.IsSpace(r):
			part = `\pZ*`
		case (r == '.' || r == ',') && len(parts) > 0 && parts[len(parts)-1] == numberPattern:
			part = `[.,]?`
		}
		if last := len(parts) - 1; part == numberPattern && last > 0 && parts[last] == `[.,]?` {
			parts = parts[:last]
		} else if last < 0 || parts[last] != part {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "")
}

// omission returns a selector for the parts of an element that stand between
// its text and the example, or "" if they are not whole elements with names.
func (f *forest) omission(e element, x *example) string {
	if len(f.folded(e)) > len(x.folded)+maxContext {
		return ""
	}
	var parts []string
	rest, at := x.folded, f.entries[e].textStart
	for at < f.entries[e].textEnd {
		r := f.runs[f.runAt(at)]
		if after, fits := strings.CutPrefix(rest, f.text[r.start:r.end]); fits {
			rest, at = after, r.end
			continue
		}
		if r.owner == e {
			return ""
		}
		part, css := r.owner, ""
		for _, up := range f.wrappers(r.owner) {
			if name := f.partName(up); name != "" && up != e {
				part, css = up, name
			}
		}
		if css == "" || f.entries[part].textStart < at {
			return ""
		}
		if at = f.entries[part].textEnd; !slices.Contains(parts, css) {
			parts = append(parts, css)
		}
	}
	if rest != "" || len(parts) > 2 {
		return ""
	}
	return strings.Join(parts, ", ")
}

func (f *forest) partName(e element) string {
	for class := range strings.FieldsSeq(f.attr(e, "class")) {
		switch name := names.Classify(class); name.Kind {
		case names.Semantic:
			return "." + selector.Ident(class)
		case names.Hashed:
			return "[class*=" + selector.Quote(name.Stem) + "]"
		}
	}
	if tag := f.tag(e); tag != "span" && tag != "div" && tag != "p" && tag != "a" {
		return selector.Ident(tag)
	}
	return ""
}
