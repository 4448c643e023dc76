package synth

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/lazy"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/score"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// rubyReadings selects the pronunciations that are set above a text, and their brackets.
const rubyReadings = "rt, rp"

// maxPrice is the longest text, in bytes, that is taken for a price with its words.
const maxPrice = 80

var money = lazy.Regexp(`(\p{Sc}|\b[A-Z]{3}|\b(?i:kr|rs|fr)\.?)\pZ*\d|\d\pZ*(\p{Sc}|[A-Z]{3}\b|(?i:kr\b|zł|kč|ft\b|lei\b|руб|грн)|[円元원])|^\d[\d.,]*[.,](\d\d|-)$`)

// A sighting is where a rule gives what a person sees, which the markup does not spell.
type sighting struct {
	rule recipe.Rule
	// book is filled on first use, since few examples could be a picture's address.
	book func() *phrasebook
}

// locateAsSeen finds an example among the states of controls, the addresses of
// pictures, and texts with parts that a reader skips or supplies.
func (f *forest) locateAsSeen(x *example) {
	t := &f.trees[x.tree]
	if t.sightings == nil {
		t.sightings = f.sightings(t)
	}
	x.seen = map[recipe.Rule][]element{}
	for _, s := range t.sightings {
		slack := 0
		if s.rule.Read == "" {
			slack = maxLabel
		}
		if !f.mayGive(s.rule, x) {
			continue
		}
		if found := named(s.book().find(x.folded, slack), ""); found != nil {
			x.seen[s.rule] = found
		}
	}
	// A name may be several ruby elements, of which the example happens to have one.
	rule := recipe.Rule{Omit: rubyReadings}
	inName := func(e element) bool {
		return (f.tag(e) == "ruby" || f.tag(e) == "rb") && slices.ContainsFunc(x.seen[rule], func(up element) bool {
			return f.tag(up) != "ruby" && f.contains(up, e) && len(f.folded(up)) == len(f.folded(slices.Min(f.wrappers(f.rubyOf(e)))))
		})
	}
	if seen := x.seen[rule]; seen != nil {
		x.whole, x.partial = slices.DeleteFunc(x.whole, inName), slices.DeleteFunc(x.partial, inName)
		x.seen[rule] = slices.DeleteFunc(slices.Clone(seen), inName)
	}
}

// mayGive reports whether an example is of the kind that a sighting's rule gives.
func (f *forest) mayGive(rule recipe.Rule, x *example) bool {
	switch {
	case rule.Absolute:
		return strings.Contains(x.typed, "://")
	case readsImage(rule):
		return f.mayBePicture(x)
	case rule.Read == recipe.Checked:
		return x.folded == "true" || x.folded == "false" || x.folded == "mixed"
	}
	return true
}

// mayBePicture reports whether an example is spelled as addresses are, with a slash that
// is no fraction's or a letter after a dot, is all of an attribute that may hold one,
// or stands nowhere else.
func (f *forest) mayBePicture(x *example) bool {
	if len(x.whole)+len(x.partial)+len(x.attributes)+len(x.data) == 0 {
		return true
	}
	previous := ' '
	for _, r := range x.typed {
		if (previous == '/' || previous == '.') && unicode.IsLetter(r) || r == '/' && !unicode.IsDigit(previous) {
			return true
		}
		previous = r
	}
	return slices.ContainsFunc(x.attributes, func(at namedPlace) bool {
		return (at.name == "src" || strings.HasPrefix(at.name, "data-")) && x.is(f.attr(at.element, at.name))
	})
}

func (f *forest) rubyOf(e element) element {
	if f.tag(e) == "rb" {
		return f.parent(e)
	}
	return e
}

func (f *forest) sightings(t *tree) []sighting {
	var controls, struck, cents, ruby []element
	others := f.newSet()
	for e := t.start; e < t.end; e++ {
		switch n := f.node(e); {
		case isControl(n), !f.forList && f.isChosenVariant(e):
			controls = append(controls, e)
		case n.Data == "rt":
			ruby = append(ruby, e)
		case node.Strikes(n):
			struck = append(struck, e)
		case f.isCents(e):
			cents = append(cents, e)
		case n.Data != "picture":
			others.add(e)
		}
	}
	pictures := sync.OnceValue(func() (found []element) {
		for e := range others.all() {
			if node.Image(f.node(e), false) != "" {
				found = append(found, e)
			}
		}
		return found
	})
	var all []sighting
	addLater := func(rule recipe.Rule, elements func() []element) {
		all = append(all, sighting{rule, sync.OnceValue(func() *phrasebook {
			read, _ := rule.Reader() // these rules are sound
			book := new(phrasebook)
			for _, e := range elements() {
				for _, value := range read(t.page, f.node(e)) {
					book.add(namedPlace{element: e}, value)
				}
			}
			return book
		})})
	}
	add := func(rule recipe.Rule, elements []element) { addLater(rule, func() []element { return elements }) }
	add(recipe.Rule{Read: recipe.Value}, controls)
	add(recipe.Rule{Read: recipe.Checked}, controls)
	for _, read := range []recipe.Reading{recipe.Image, recipe.WidestImage} {
		addLater(recipe.Rule{Read: read}, pictures)
		addLater(recipe.Rule{Read: read, Absolute: true}, pictures)
	}
	add(recipe.Rule{Unstruck: true}, f.around(struck, maxContext))
	add(recipe.Rule{Omit: rubyReadings}, f.around(ruby, 4*maxContext))
	prices := f.around(cents, maxPrice)
	for _, mark := range []string{".", ","} {
		add(recipe.Rule{Cents: mark}, prices)
		add(recipe.Rule{Cents: mark, Unstruck: true}, prices)
	}
	t.raisesCents = slices.ContainsFunc(cents, func(e element) bool { return f.tag(e) == "sup" })
	t.hasRuby = ruby != nil
	t.loadsLazily = sync.OnceValue(func() bool {
		return slices.ContainsFunc(pictures(), func(e element) bool {
			return f.tag(e) == "img" && (f.attr(e, "data-src") != "" || node.Image(f.node(e), false) != page.Collapse(f.attr(e, "src")))
		})
	})
	return all
}

func isControl(n *html.Node) bool {
	return label.IsField(n) && !strings.EqualFold(page.Attr(n, "type"), "hidden") ||
		node.HasAttr(n, "aria-checked") || node.HasAttr(n, "aria-selected") || node.HasAttr(n, "aria-pressed")
}

// isChosenVariant reports whether a class sets a short text apart from its like beside it.
func (f *forest) isChosenVariant(e element) bool {
	if len(f.folded(e)) > maxLabel || !node.HasChosenClass(f.node(e)) || slices.ContainsFunc(f.path(e), func(up element) bool {
		return f.traits.Aside(f.node(up))
	}) {
		return false
	}
	// The class may be on the link inside an item.
	outer := slices.Min(f.wrappers(e))
	return slices.ContainsFunc([]element{f.entries[outer].previous, f.entries[outer].next}, func(other element) bool {
		return other != none && f.tag(other) == f.tag(outer) && !node.HasChosenClass(f.node(other))
	})
}

// tellsLoading reports whether a test is of something that changes as an image loads.
func tellsLoading(h predicate) bool {
	name := h.attribute + " " + h.value
	return strings.Contains(h.attribute, "src") || strings.Contains(name, "lazy") || strings.Contains(name, "loaded")
}

func (f *forest) isCents(e element) bool {
	start := f.entries[e].textStart
	return start > 0 && '0' <= f.text[start-1] && f.text[start-1] <= '9' && len(f.folded(e)) <= 8 && node.MayBeCents(f.node(e))
}

// around returns the ancestors of some elements that have at most so many bytes of text.
func (f *forest) around(parts []element, most int) (found []element) {
	known := map[element]bool{}
	for _, part := range parts {
		for e := f.parent(part); e != none && !known[e] && len(f.folded(e)) <= most && !isRoot(f.tag(e)); e = f.parent(e) {
			known[e], found = true, append(found, e)
		}
	}
	return sortedOnce(found)
}

// proposeSeen proposes the readings by which an example was seen.
func (f *forest) proposeSeen(x *example, try func(recipe.Rule, string)) {
	t := f.trees[x.tree]
	for _, s := range t.sightings {
		places := x.seen[s.rule]
		if len(places) == 0 || s.rule.Read != "" && !readsState(s.rule) && s.rule.Absolute != strings.Contains(x.typed, "://") {
			continue
		}
		read, _ := s.rule.Reader() // these rules are sound
		for _, e := range places {
			for _, value := range read(t.page, f.node(e)) {
				if s.rule.Read == "" || x.is(value) {
					try(s.rule, value)
				}
			}
		}
	}
}

// seenBy returns where an example was seen by readings of a rule's kind.
func (x *example) seenBy(rule recipe.Rule) (places []element) {
	for by, seen := range x.seen {
		if by.Read == rule.Read && (by.Read != "" || by.Unstruck && rule.Unstruck || by.Cents != "" && by.Cents == rule.Cents || by.Omit != "" && rule.Omit != "") {
			places = append(places, seen...)
		}
	}
	return places
}

func (x *example) isPicture() bool {
	for rule := range x.seen {
		if readsImage(rule) {
			return true
		}
	}
	return false
}

// isPlain reports whether a reading gives an element's text, guarded or not.
func isPlain(rule recipe.Rule) bool {
	return rule == recipe.Rule{Unstruck: rule.Unstruck, Cents: rule.Cents} || rule == recipe.Rule{Omit: rubyReadings}
}

func readsState(rule recipe.Rule) bool {
	return rule.Read == recipe.Value || rule.Read == recipe.Checked
}
func readsImage(rule recipe.Rule) bool {
	return rule.Read == recipe.Image || rule.Read == recipe.WidestImage
}

// guarded returns the rule that reads as another does today, and stays right when a
// sale starts, an image has yet to load, or a value gains cents or ruby.
func (f *forest) guarded(r *reading, examples []*example) recipe.Rule {
	rule, t := r.rule, f.trees[examples[0].tree]
	switch isCut := rule.After+rule.Before+rule.Pattern != ""; {
	case rule.JSON != "":
	case rule.Attribute != "":
		if examples[0].isPicture() && !isCut && (f.forList || t.loadsLazily()) {
			rule.Attribute, rule.Read = "", f.imageReading(examples[0])
		}
	case readsImage(rule):
		rule.Read = f.imageReading(examples[0])
	case rule.Read != "" && rule.Read != recipe.OwnText:
	case f.isPrice(r, examples[0]):
		rule.Unstruck = true
		if t.raisesCents && rule.Read == "" && rule.Cents == "" {
			rule.Cents = "."
			if strings.Contains(examples[0].typed, ",") && !strings.Contains(examples[0].typed, ".") {
				rule.Cents = ","
			}
		}
	case t.hasRuby && rule.Read == "" && rule.Omit == "":
		rule.Omit = rubyReadings
	}
	return rule
}

// imageReading takes an example that is the widest of a srcset for a wish for the widest.
func (f *forest) imageReading(x *example) recipe.Reading {
	if slices.ContainsFunc(x.seenBy(recipe.Rule{Read: recipe.WidestImage}), func(e element) bool {
		return f.attr(e, "srcset")+f.attr(e, "data-srcset")+f.attr(e, "data-lazy-srcset") != ""
	}) {
		return recipe.WidestImage
	}
	return recipe.Image
}

func (f *forest) isPrice(r *reading, x *example) bool {
	const longest = 24 // bytes of an amount with its currency
	return len(x.folded) <= longest && strings.ContainsAny(x.typed, "0123456789") &&
		(money().MatchString(x.typed) || slices.ContainsFunc(r.sources[0], func(e element) bool {
			return len(f.folded(e)) <= maxPrice && money().MatchString(page.Text(f.node(e)))
		}))
}

// guard puts each reading's guarded form before it, or in its place if that gives the
// examples wherever it does.
func (f *forest) guard(readings []*reading, examples []*example) (kept []*reading) {
	byRule := map[recipe.Rule]*reading{}
	keep := func(r *reading) {
		if byRule[r.rule] == nil {
			byRule[r.rule], kept = r, append(kept, r)
		}
	}
	for _, r := range readings {
		if rule := f.guarded(r, examples); rule != r.rule {
			if safer := f.newReading(rule); safer != nil && safer.findSources(examples) {
				if keep(safer); slices.EqualFunc(safer.sources, r.sources, includes) {
					continue
				}
			}
		}
		keep(r)
	}
	return kept
}

func includes(sorted, others []element) bool {
	return !slices.ContainsFunc(others, func(e element) bool {
		_, found := slices.BinarySearch(sorted, e)
		return !found
	})
}

// describeState marks a rule that reads a control's markup where the examples are its
// state: on another page, or after a click, the two part. So it does one that reads
// the state where the markup is meant.
func (s *search) describeState(t *score.Features, e element, x *example) {
	shown := recipe.Rule{Read: recipe.Value}
	if readsState(s.reading.rule) && s.goal.Many() && s.isLoneMenu(e) {
		t[score.IgnoresState] = 1 // its one choice makes no list
	}
	if readsState(s.reading.rule) || slices.ContainsFunc(s.examples, func(x *example) bool { return x.seen[shown] == nil }) {
		return
	}
	tree := &s.trees[x.tree]
	if tree.form == nil {
		tree.form = node.NewForm(tree.page.Root())
	}
	for _, control := range x.seen[shown] {
		// One option and "all of them" means the menu's options.
		if s.tag(control) == "select" && s.goal.Many() && len(s.examples) == 1 {
			continue
		}
		wraps := s.contains(e, control) && len(s.folded(e)) <= len(x.folded)+maxLabel
		if s.contains(control, e) || wraps || s.labels(tree.form.Label(s.node(control)), e) {
			t[score.IgnoresState] = 1
		}
	}
}

// isLoneMenu reports whether an element is a menu of one choice that no other repeats, as
// those in the rows of a list do by their options or by their name apart from a number.
func (f *forest) isLoneMenu(e element) bool {
	stem := func(e element) string {
		return strings.Join(strings.FieldsFunc(f.attr(e, "name"), unicode.IsDigit), "")
	}
	return f.tag(e) == "select" && !node.HasAttr(f.node(e), "multiple") && !slices.ContainsFunc(f.byTag["select"], func(other element) bool {
		return other != e && f.treeOf(other) == f.treeOf(e) && (stem(other) == stem(e) || f.folded(other) == f.folded(e))
	})
}

// labels reports whether an element is a label or lies in it.
func (f *forest) labels(label *html.Node, e element) bool {
	return label != nil && slices.ContainsFunc(f.path(e), func(up element) bool { return f.node(up) == label })
}

// namesControl reports whether any of some elements is in a label of the control.
func namesControl(elements []*html.Node, control *html.Node) bool {
	return slices.ContainsFunc(elements, func(n *html.Node) bool {
		for n != nil && n.Data != "label" {
			n = n.Parent
		}
		id := page.Attr(control, "id")
		return n != nil && isControl(control) && (id != "" && page.Attr(n, "for") == id || similarity.Contains(n, control))
	})
}

// markupTellsChoice reports whether an attribute is enough to tell what is chosen. It
// misses a menu's default, and whatever was clicked in a browser.
func (f *forest) markupTellsChoice(isOption bool) bool {
	return !isOption && !f.trees[0].rendered
}

// checkedPredicates returns the test for being chosen, for a value that goes with the choice.
func (s *search) checkedPredicates(e element) []predicate {
	const css = ":checked"
	if tag := s.tag(e); tag != "option" && tag != "input" || s.markupTellsChoice(tag == "option") || s.goal.Many() || len(s.examples) == 0 {
		return nil
	}
	passing := s.passing(css, func(passing set) {
		for _, t := range s.trees {
			chosen, _ := t.page.Select(css) // one simple test is never too costly
			passing.join(s.setOf(chosen))
		}
	})
	if !passing.has(e) {
		return nil
	}
	return []predicate{{Predicate: score.Plain(score.ByChosenState), css: css, passing: passing}}
}
