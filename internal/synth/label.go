package synth

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/score"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// labelMoves returns the moves that anchor on the caption of the value.
func (s *search) labelMoves(path []element) []move {
	if s.goal.StandardCSS || len(s.runs) == 0 {
		return nil
	}
	words, text, owner := s.captionOf(path[0])
	level := slices.IndexFunc(path, func(e element) bool { return owner != none && s.contains(e, owner) })
	if level < 0 || level > 5 {
		return nil
	}
	kind := score.Label(words, text, s.setting.Pages)
	if strings.HasPrefix(words, "(") && strings.HasSuffix(words, ")") { // a remark, as in "(PDF)"
		return nil
	}
	if kind.Feature == score.ByWeakLabel && (label.IsItem(text) || s.inRow(owner, path[0])) {
		return nil
	}
	// Before links a label may turn plural, so its colon is left out.
	tested := words
	if stem := strings.TrimRight(words, ":： "); s.tag(path[0]) == "a" && len(stem) > 3 {
		tested = stem
	}
	h := s.containsPredicate(tested, kind)

	var moves []move
	if len(s.folded(path[level])) <= len(s.folded(path[0]))+4*maxLabel && !isRoot(s.tag(path[level])) {
		moves = append(moves, move{predicate: h, level: level})
		// As its first words, the label can be told from a value or a longer label that holds them.
		holder := path[level]
		for _, css := range []string{matchesWhole(tested), matchesStart(tested, "")} {
			if anchored := s.patternPredicate(css, h); anchored.passing.has(holder) {
				m := move{predicate: anchored, level: level}
				if level == 1 && owner == holder {
					m.relation = asParent // the rows' container starts with the first row's label too
				}
				moves = append(moves, m)
				break
			}
		}
	}
	if level > 0 && owner != path[level] && owner < path[0] {
		labelPath := s.path(owner)
		sibling := labelPath[slices.Index(labelPath, path[level])-1]
		tests := []predicate{s.combine(s.tagPredicate(sibling), h)}
		// "Weight limit" fails this.
		if whole := s.patternPredicate(matchesWhole(words), h); whole.passing.has(sibling) && tested == words {
			tests = append(tests, s.combine(s.tagPredicate(sibling), whole))
		}
		for _, before := range tests {
			// A value's second item is no longer next to the label.
			moves = append(moves, move{predicate: before, level: level - 1, relation: laterSibling})
			if s.entries[sibling].next == path[level-1] {
				moves = append(moves, move{predicate: before, level: level - 1, relation: nextSibling})
			}
		}
	}
	return moves
}

// matchesStart returns the test for a text that starts with some words, and goes on as a pattern says.
func matchesStart(words, rest string) string {
	return `:matches(^\s*` + regexp.QuoteMeta(words) + rest + ")"
}

func matchesWhole(words string) string { return matchesStart(words, `\s*$`) }

// patternPredicate narrows a test for some words by a regular expression.
func (f *forest) patternPredicate(css string, contains predicate) predicate {
	h := contains
	h.css, h.passing = css, f.passing(css, func(passing set) {
		parsed, err := selector.Parse(css)
		if err != nil || strings.ContainsAny(css[strings.IndexByte(css, '(')+1:len(css)-1], "()[]") {
			return // libraries disagree on where a pattern with brackets ends
		}
		for e := range contains.passing.all() {
			// Every pattern is anchored at the start, which spares most ancestors the work.
			if strings.HasPrefix(f.folded(e), contains.value) && parsed.Matches(f.node(e)) {
				passing.add(e)
			}
		}
	})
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
	if s.goal.StandardCSS || s.goal.Many() || !isPlain(s.reading.rule) || slices.ContainsFunc(s.examples, differs) {
		return nil
	}
	text := s.runs[s.runAt(s.entries[e].textStart)].node
	words := strings.TrimSpace(text.Data)
	if !x.is(words) || s.tag(e) == "a" && slices.ContainsFunc(x.whole, s.isCaptioned) && s.setting.Pages == 1 || words != page.Collapse(words) || !label.IsFixed(s.trees[s.treeOf(e)].page.Root(), s.node(e)) {
		return nil
	}
	return []move{{predicate: s.containsPredicate(words, score.OwnText(text))}}
}

func (f *forest) containsPredicate(text string, kind score.Predicate) predicate {
	css, folded := ":contains("+selector.Quote(text)+")", fold.String(text)
	return predicate{css: css, value: folded, Predicate: kind, needsTag: true, passing: f.passing(css, func(passing set) {
		for at := range f.positions(folded, 0, int32(len(f.text))) {
			for e := f.holder(at, at+int32(len(folded))); e != none && !passing.has(e); e = f.parent(e) {
				passing.add(e)
			}
		}
	})}
}

// captionOf returns the words that name an element's value, their text node and its element.
func (s *search) captionOf(e element) (words string, text *html.Node, owner element) {
	value := s.node(e)
	switch rule := s.reading.rule; {
	case rule.Read == recipe.FollowingText:
		value = cmp.Or(value.NextSibling, value)
	case rule.After != "" && strings.ContainsFunc(rule.After, unicode.IsLetter):
		return "", nil, none
	case rule.Read == recipe.OwnText || rule.After != "":
		for _, r := range s.runs[s.runAt(s.entries[e].textStart):] {
			if value = r.node; r.owner == e || !s.contains(e, r.owner) {
				break
			}
		}
	}
	words, text = label.Caption(value)
	if text == nil || s.spellsExample(words) || s.varies(words) {
		return "", nil, none
	}
	for _, r := range slices.Backward(s.runs[:min(s.runAt(s.entries[e].textEnd)+1, len(s.runs))]) {
		if r.node == text {
			return words, text, r.owner
		}
	}
	return "", nil, none
}

// varies reports whether a text looks like another value rather than a label.
func (s *search) varies(text string) bool {
	return strings.ContainsFunc(text, unicode.IsDigit) && !strings.HasSuffix(text, ":") && len(s.goal.Samples) == 1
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
