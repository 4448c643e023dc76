package synth

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// labelMoves returns the moves that anchor on the text just before the value.
func (s *search) labelMoves(path []element) []move {
	if s.goal.StandardCSS || len(s.runs) == 0 {
		return nil
	}
	words, owner := s.labelBefore(path[0])
	level := slices.IndexFunc(path, func(e element) bool { return owner != none && s.contains(e, owner) })
	if level < 0 || level > 5 {
		return nil
	}
	// Words that precede the value on every page are a label, unless they are a value like it.
	likeValue := slices.ContainsFunc(s.wrappers(owner), func(e element) bool { return s.tag(e) == "li" || s.tag(e) == "a" })
	sure := s.looksLikeLabel(words, owner) || len(s.trees) > 1 && !likeValue
	if !sure && (likeValue || s.inRow(owner, path[0])) {
		return nil
	}
	// Before links a label may turn plural, so its colon is left out.
	if stem := strings.TrimRight(words, ":： "); s.tag(path[0]) == "a" && len(stem) > 3 {
		words = stem
	}
	h := s.containsPredicate(words, byWeakLabel, 0.5)
	if sure {
		h.feature, h.strength = byLabel, 0.9
	}

	var moves []move
	if len(s.folded(path[level])) <= len(s.folded(path[0]))+4*maxLabel && !isRoot(s.tag(path[level])) {
		m := move{predicate: h, level: level}
		if owner != path[level] && !strings.HasSuffix(words, ":") {
			m.looseness = 1
		}
		moves = append(moves, m)
	}
	if level > 0 && owner != path[level] {
		labelPath := s.path(owner)
		sibling := labelPath[slices.Index(labelPath, path[level])-1]
		before := s.combine(s.tagPredicate(sibling), h)
		// A value's second item is no longer next to the label.
		moves = append(moves, move{predicate: before, level: level - 1, relation: laterSibling})
		if s.entries[sibling].next == path[level-1] {
			moves = append(moves, move{predicate: before, level: level - 1, relation: nextSibling})
			if whole := s.wholeLabel(sibling, words, before); whole.passing.has(sibling) && whole.passing.count() < before.passing.count() {
				moves = append(moves, move{predicate: whole, level: level - 1, relation: nextSibling})
			}
		}
	}
	return moves
}

// wholeLabel narrows a test for "Weight" so that "Weight limit" fails it.
func (f *forest) wholeLabel(e element, words string, contains predicate) predicate {
	h := contains
	h.css, h.words = f.tagPredicate(e).css+`:matches(^\s*`+regexp.QuoteMeta(words)+`\s*$)`, 16
	h.passing = f.passing(h.css, among(slices.Collect(contains.passing.all()), func(other element) bool {
		return f.folded(other) == fold.String(words) && !strings.ContainsAny(words, "()[]")
	}))
	return h
}

// inRow reports whether two elements are among three or more like siblings.
func (f *forest) inRow(a, b element) bool {
	if f.parent(a) != f.parent(b) || f.tag(a) == "td" {
		return false
	}
	like := func(e element) bool { return f.compare(e, b).Same() }
	return like(a) && (f.entries[a].previous != none && like(f.entries[a].previous) || f.entries[b].next != none && like(f.entries[b].next))
}

// ownLabelMoves returns the move that finds a control by its own fixed label.
func (s *search) ownLabelMoves(path []element) []move {
	if len(s.examples) == 0 || s.folded(path[0]) == "" {
		return nil
	}
	x, e := s.examples[0], path[0]
	differs := func(other *example) bool { return other.folded != x.folded }
	if s.goal.StandardCSS || s.goal.Many() || s.reading.rule != (recipe.Rule{}) || slices.ContainsFunc(s.examples, differs) {
		return nil
	}
	words := strings.TrimSpace(s.runs[s.runAt(s.entries[e].textStart)].node.Data)
	if !x.is(words) || words != page.Collapse(words) || !label.IsFixed(s.trees[s.treeOf(e)].page.Root(), s.node(e)) {
		return nil
	}
	return []move{{predicate: s.containsPredicate(words, byOwnLabel, 0.9)}}
}

func (f *forest) containsPredicate(text string, why feature, strength float64) predicate {
	css, folded := ":contains("+selector.Quote(text)+")", fold.String(text)
	return predicate{css: css, feature: why, strength: strength, needsTag: true, passing: f.passing(css, func(passing set) {
		for at := range f.positions(folded, 0, int32(len(f.text))) {
			for e := f.holder(at, at+int32(len(folded))); e != none && !passing.has(e); e = f.parent(e) {
				passing.add(e)
			}
		}
	})}
}

// labelBefore returns the words that precede an element's value, and their element.
func (s *search) labelBefore(e element) (words string, owner element) {
	value := s.node(e)
	switch rule := s.reading.rule; {
	case rule.Read == recipe.FollowingText:
		value = cmp.Or(value.NextSibling, value)
	case rule.After != "" && strings.ContainsFunc(rule.After, unicode.IsLetter):
		return "", none
	case rule.Read == recipe.OwnText || rule.After != "":
		for _, r := range s.runs[s.runAt(s.entries[e].textStart):] {
			if value = r.node; r.owner == e || !s.contains(e, r.owner) {
				break
			}
		}
	}
	words, text := label.Before(value)
	if text == nil || s.spellsExample(words) || s.varies(words) {
		return "", none
	}
	for _, r := range slices.Backward(s.runs[:s.runAt(s.entries[e].textEnd)]) {
		if r.node == text {
			return words, r.owner
		}
	}
	return "", none
}

// varies reports whether a text looks like another value rather than a label.
func (s *search) varies(text string) bool {
	return strings.ContainsFunc(text, unicode.IsDigit) && !strings.HasSuffix(text, ":") && len(s.trees) == 1
}

func (s *search) looksLikeLabel(words string, owner element) bool {
	return label.HasColon(words) || slices.ContainsFunc(s.wrappers(owner), func(e element) bool { return label.IsMarked(s.node(e)) })
}

// combine returns the predicate for a tag and another test together.
func (f *forest) combine(tag, h predicate) predicate {
	both := h
	both.css, both.needsTag = tag.css+h.css, false
	both.passing = f.passing(both.css, func(s set) {
		copy(s, tag.passing)
		s.keep(h.passing)
	})
	return both
}
