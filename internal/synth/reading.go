package synth

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// maxReadings bounds the ways of reading that are tried against every example.
const maxReadings = 40

// A reading is a rule without its selector, and where it gives each example.
type reading struct {
	*forest
	rule     recipe.Rule
	read     func(*page.Page, *html.Node) []string
	features features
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
	propose := func(rule recipe.Rule, cuts features) {
		if read, err := rule.Reader(); err == nil && !seen[rule] {
			seen[rule] = true
			proposed = append(proposed, &reading{forest: f, rule: rule, read: read, features: readingFeatures(rule, cuts)})
		}
	}
	// Those that stand whole in an element have nothing to teach about the others.
	teachers := slices.Clone(examples)
	slices.SortStableFunc(teachers, func(a, b *example) int { return min(len(a.whole), 1) - min(len(b.whole), 1) })
	for _, x := range teachers[:min(len(teachers), 4)] {
		f.proposeReadings(x, propose)
	}
	slices.SortStableFunc(proposed, func(a, b *reading) int { return cmp.Compare(a.features.cost(), b.features.cost()) })
	return slices.DeleteFunc(proposed[:min(len(proposed), maxReadings)], func(r *reading) bool { return !r.findSources(examples) })
}

func (f *forest) proposeReadings(x *example, propose func(recipe.Rule, features)) {
	try := func(rule recipe.Rule, text string) {
		if len(text) > 3*len(x.folded)+maxContext {
			return
		}
		if fold.String(text) == x.folded {
			propose(rule, features{})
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
			propose(recipe.Rule{Read: recipe.Lines}, features{})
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
			propose(recipe.Rule{Omit: omit}, features{})
		}
	}
	for _, at := range x.data {
		propose(recipe.Rule{JSON: at.name}, features{})
	}
	for _, a := range x.attributes {
		rule, value := recipe.Rule{Attribute: a.name}, page.Collapse(f.attr(a.element, a.name))
		// A link that is absolute on this page may be relative on the next.
		if rule.Absolute = isLinkAttribute(a.name) && strings.Contains(x.typed, "://"); rule.Absolute {
			value = f.trees[x.tree].page.Resolve(value)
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

func readingFeatures(rule recipe.Rule, t features) features {
	switch {
	case rule.JSON != "":
		t[readJSON] = 1 + 0.03*float64(strings.Count(rule.JSON, "."))
	case rule.Omit != "":
		t[readOmitting] = 1 + 0.5*float64(strings.Count(rule.Omit, ","))
	case rule.Attribute != "":
		t[readAttribute] = 1
	case rule.Read == recipe.OwnText:
		t[readOwnText] = 1
	case rule.Read == recipe.FollowingText:
		t[readFollowingText] = 1
	case rule.Read == recipe.Lines:
		t[readLines] = 1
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
		default:
			places = slices.Concat(x.whole, x.partial)
		}
		places = slices.DeleteFunc(sortedOnce(places), func(e element) bool { return !slices.ContainsFunc(r.values(e), x.is) })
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
func (r *reading) several() bool { return r.rule.Read == recipe.Lines || r.rule.JSON != "" }

func (r *reading) yields(e element) bool {
	// Reading is slow for an element that holds much of the page, and often needless.
	switch plain := r.rule == (recipe.Rule{}) || r.rule == (recipe.Rule{Read: recipe.Lines}); {
	case r.textless:
		return true
	case page.Unread(r.node(e)):
	case plain:
		return r.folded(e) != ""
	case r.rule.JSON != "" && !strings.ContainsAny(r.folded(e), "{["):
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

// prior counts what speaks against an element being the one that the user saw.
func (r *reading) prior(e element, x *example) features {
	t := r.features
	tree := r.trees[x.tree]
	t[notHeading] = 1
	for level, up := range r.path(e) {
		n := r.node(up)
		if !isRoot(n.Data) && isDigression(r.attr(up, "class")) {
			t[inDigression] = 1
		}
		switch {
		case n.Data == "head" && r.tag(e) != "meta" && r.rule.JSON == "":
			t[inHead] = 1
		case n.Data == "meta":
			t[readMetadata] = 1
		case r.traits.Aside(n):
			t[inAside] = 1
		case tree.page.Hides(n) && !isRoot(n.Data):
			// A browser knows what is hidden. In markup alone, a script may yet show it.
			if t[inHidden] = 1; tree.page.Rendered() {
				t[inHidden] = 5
			}
		case isHeading(n.Data) && level <= 2:
			t[notHeading] = math.Min(float64(n.Data[1]-'1')/3, 1)
		}
	}
	t[innerWrapper] = math.Min(float64(len(r.wrappers(e))-1), 3)
	// A list of one item has that item's text, but only on this page.
	for inner := e + 1; inner < min(r.entries[e].end, e+8); inner++ {
		if r.tag(inner) == "li" && len(r.folded(inner)) == len(r.folded(e)) {
			t[wholeList] = 1
		}
	}
	t[lateOnPage] = float64(e-tree.start) / float64(tree.end-tree.start)
	if !slices.ContainsFunc(r.values(e), func(value string) bool { return fold.Exact(value, x.typed) }) {
		t[readInexact] = 1
	}
	return t
}

// isDigression reports whether classes mark a part that repeats a page's values only by chance.
func isDigression(classes string) bool {
	return strings.HasPrefix(classes, "comment") || strings.Contains(classes, "readcrumb") || strings.Contains(classes, "sticky-")
}

func isHeading(tag string) bool {
	return len(tag) == 2 && tag[0] == 'h' && '1' <= tag[1] && tag[1] <= '6'
}
