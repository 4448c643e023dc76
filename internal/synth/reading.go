package synth

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/base/jsonpath"
	"github.com/cssleuth/cssleuth/internal/score"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// maxReadings bounds the ways of reading that are tried against every example.
const maxReadings = 120

// A reading is a rule without its selector, and where it gives each example.
type reading struct {
	*forest
	rule     recipe.Rule
	read     func(*page.Page, *html.Node) []string
	features score.Features
	// sources lists, for each example, the elements that give it.
	sources [][]element

	cache map[element][]string
	// textless makes every element count, with or without a value.
	textless bool
	// yielding is which of the probed elements give any value.
	probed, yielding set
}

// readings returns the ways of reading that give every example, cheapest first.
func (f *forest) readings(examples []*example) []*reading {
	var proposed []*reading
	seen := map[recipe.Rule]bool{}
	propose := func(rule recipe.Rule) {
		if seen[rule] {
			return
		}
		seen[rule] = true
		if r := f.newReading(rule); r != nil {
			proposed = append(proposed, r)
		}
	}
	// Those that stand whole in an element have nothing to teach about the others.
	teachers := slices.Clone(examples)
	slices.SortStableFunc(teachers, func(a, b *example) int { return min(len(a.whole), 1) - min(len(b.whole), 1) })
	for _, x := range teachers[:min(len(teachers), 4)] {
		f.proposeReadings(x, propose)
	}
	slices.SortStableFunc(proposed, func(a, b *reading) int { return cmp.Compare(costOf(&a.features), costOf(&b.features)) })
	proposed = slices.DeleteFunc(proposed[:min(len(proposed), maxReadings)], func(r *reading) bool { return !r.findSources(examples) })
	return f.guard(proposed, examples)
}

// newReading returns nil for a rule that is not sound.
func (f *forest) newReading(rule recipe.Rule) *reading {
	read, err := rule.Reader()
	if err != nil {
		return nil
	}
	return &reading{forest: f, rule: rule, read: read, features: readingFeatures(rule)}
}

func (f *forest) proposeReadings(x *example, propose func(recipe.Rule)) {
	try := func(rule recipe.Rule, text string) {
		if len(text) > 3*len(x.folded)+maxContext {
			return
		}
		if fold.String(text) == x.folded {
			propose(rule)
		} else {
			proposeCuts(rule, text, x.typed, propose)
		}
	}
	for _, e := range slices.Concat(x.whole, x.partial) {
		n := f.node(e)
		try(recipe.Rule{Read: recipe.FollowingText}, page.FollowingText(n))
		if own, text := page.OwnText(n), f.shortText(e); own != text {
			try(recipe.Rule{Read: recipe.OwnText}, own)
			try(recipe.Rule{}, text)
		} else {
			try(recipe.Rule{}, text)
		}
	}
	for _, e := range x.whole {
		if lines := page.Lines(f.node(e)); len(lines) > 1 && slices.ContainsFunc(lines, x.is) {
			propose(recipe.Rule{Read: recipe.Lines})
		}
	}
	for _, e := range x.partial {
		if text := f.folded(e); len(text) > len(x.folded)+maxLabel && len(text) < 1<<13 {
			if lines := page.Lines(f.node(e)); len(lines) > 1 {
				for _, line := range lines {
					if len(line) <= len(x.typed)+maxNumbering {
						try(recipe.Rule{Read: recipe.Lines}, line)
					}
				}
			}
		}
		if omit := f.omission(e, x); omit != "" {
			propose(recipe.Rule{Omit: omit})
		}
	}
	f.proposeSeen(x, try)
	for _, at := range x.data {
		propose(recipe.Rule{JSON: at.name})
	}
	for _, a := range x.attributes {
		rule, value := recipe.Rule{Attribute: a.name}, page.Collapse(f.attr(a.element, a.name))
		// A link that is absolute on this page may be relative on the next.
		if rule.Absolute = isLinkAttribute(a.name) && strings.Contains(x.typed, "://"); rule.Absolute {
			if whole := f.trees[x.tree].page.Resolve(value); x.is(whole) || !x.is(value) {
				value = whole
			} else {
				rule.Absolute = false // It is wanted as it is written, not as a browser spells it.
			}
		}
		if !rule.Absolute || x.is(value) {
			try(rule, value)
		}
	}
}

// shortText returns an element's text, unless it is too long to be a value's.
func (f *forest) shortText(e element) string {
	if len(f.folded(e)) > 1<<16 {
		return ""
	}
	return page.Text(f.node(e))
}

func (x *example) is(value string) bool { return fold.String(value) == x.folded }

func readingFeatures(rule recipe.Rule) (t score.Features) {
	if rule.After+rule.Before+rule.Pattern != "" {
		t[score.ReadCut] = 1 + 0.02*float64(strings.Count(rule.Pattern, numberPattern)+strings.Count(rule.Pattern, `\pL`))
		if rule.Before != "" || rule.After != "" && rule.Pattern != "" {
			t[score.ReadCut] += 0.1
		}
	}
	switch {
	case rule.JSON != "":
		t[score.ReadJSON] = 1 + 0.03*float64(strings.Count(rule.JSON, "."))
	case rule.Omit == rubyReadings:
		t[score.ReadOmitting] = 0.1
	case rule.Omit != "":
		t[score.ReadOmitting] = 1 + 0.5*float64(strings.Count(rule.Omit, ","))
	case readsState(rule):
		t[score.ReadState] = 1
	case rule.Attribute != "", readsImage(rule):
		t[score.ReadAttribute] = 1
	case rule.Read == recipe.OwnText:
		t[score.ReadOwnText] = 1
	case rule.Read == recipe.FollowingText:
		t[score.ReadFollowingText] = 1
	case rule.Read == recipe.Lines:
		t[score.ReadLines] = 1
	}
	return t
}

// findSources reports whether the reading gives every example somewhere.
func (r *reading) findSources(examples []*example) bool {
	r.cache = map[element][]string{}
	for _, x := range examples {
		var places []element
		switch {
		case r.rule.JSON != "":
			places = named(x.data, r.rule.JSON)
		case r.rule.Attribute != "":
			places = named(x.attributes, r.rule.Attribute)
		case readsState(r.rule), readsImage(r.rule):
			places = x.seenBy(r.rule)
		default:
			places = slices.Concat(x.whole, x.partial, x.seenBy(r.rule))
		}
		places = slices.DeleteFunc(sortedOnce(places), func(e element) bool {
			wholePage := isRoot(r.tag(e)) && r.rule.Attribute == "" && r.rule.Read == ""
			return wholePage || !slices.ContainsFunc(r.values(e), x.is)
		})
		if len(places) == 0 {
			return false
		}
		r.sources = append(r.sources, places)
	}
	r.probed, r.yielding = r.newSet(), r.newSet()
	return true
}

func (r *reading) values(e element) []string {
	values, known := r.cache[e]
	if !known {
		values = r.read(r.trees[r.treeOf(e)].page, r.node(e))
		r.cache[e] = values
	}
	return values
}

// several reports whether one element may give several values.
func (r *reading) several() bool {
	return r.rule.Read == recipe.Lines || r.rule.JSON != "" || r.rule.Read == recipe.Value && len(r.sources) > 0 && r.tag(r.sources[0][0]) == "select"
}

func (r *reading) yields(e element) bool {
	// Reading is slow for an element that holds much of the page, and often needless.
	switch plain := r.rule == (recipe.Rule{}) || r.rule == (recipe.Rule{Read: recipe.Lines}); {
	case r.textless:
		return true
	case page.Unread(r.node(e)):
		if code := r.node(e).FirstChild; r.rule.JSON != "" && r.rule.Attribute == "" && r.tag(e) == "script" && (code == nil || !jsonpath.MayGive(code.Data, r.rule.JSON)) {
			return false
		}
	case plain:
		return r.folded(e) != ""
	case r.rule.Unstruck && r.rule.Attribute == "" && r.folded(e) == "":
		return false
	case r.rule.JSON != "" && !jsonpath.MayGive(r.folded(e), r.rule.JSON):
		return false
	case r.rule.Attribute == "" && r.rule.Read == "" && !strings.Contains(r.folded(e), fold.String(r.rule.After)):
		return false
	case r.rule.Attribute == "" && r.rule.Read == "" && r.rule.JSON == "" && r.rule.Pattern == "" && len(r.folded(e)) > 1000:
		return true // so much text all but surely leaves something after the cuts
	}
	return len(r.values(e)) > 0
}

// dropEmpty removes the elements that give no value.
func (r *reading) dropEmpty(matches set) {
	if matches.common(r.probed) < matches.count() {
		for e := range matches.all() {
			if !r.probed.has(e) && r.yields(e) {
				r.yielding.add(e)
			}
		}
		r.probed.join(matches)
	}
	matches.keep(r.yielding)
}
