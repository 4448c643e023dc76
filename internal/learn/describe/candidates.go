package describe

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/page"
)

// A group is a value or a list, with every place where the page has it.
type group struct {
	list bool
	// places has the values of each place: one, or all of the list.
	places [][]*value
}

// An Index holds a page's values and lists, for any description.
type Index struct {
	groups []*group
	// bearers has, for each class or other name, how many values have it.
	bearers map[string]int
}

// NewIndex reads a page, with its frames and shadow roots.
func NewIndex(p *page.Page) *Index {
	x := Index{bearers: map[string]int{}}
	byText := map[string]*group{}
	add := func(place []*value) {
		var key []byte
		for _, v := range place {
			key = append(fold.Append(key, v.text), 0)
		}
		g := byText[string(key)]
		if g == nil {
			g = &group{list: len(place) > 1}
			byText[string(key)], x.groups = g, append(x.groups, g)
		}
		g.places = append(g.places, place)
	}
	values := valuesOf(p)
	var keys []string
	lists := map[string][]*value{}
	for _, v := range values {
		add([]*value{v})
		for _, n := range v.namings {
			if n.by == byName && !slices.ContainsFunc(v.traits, isBeside) {
				x.bearers[n.text]++
			}
		}
		for _, key := range v.lists {
			if lists[key] = append(lists[key], v); len(lists[key]) == 2 {
				keys = append(keys, key)
			}
		}
	}
	for _, key := range keys {
		add(lists[key])
		for _, v := range lists[key] {
			if len(lists[key]) > len(v.within) {
				v.within = lists[key]
			}
			v.listed = v.listed || len(lists[key]) > 2 || v.has(byHeader) || v.has(byLabel)
		}
	}
	return &x
}

// A Candidate is a value, or a list, that a description may mean.
type Candidate struct {
	Values []string
	// Elements has the element of each value, unless they are read from data or meta tags.
	Elements []*html.Node
	// Why lists what the page calls it, where that agrees with the description.
	Why []string
	// Features are what the weights apply to.
	Features []string
	// Likelihood is set by [Weights.Choose].
	Likelihood float64

	group *group
	// best is the strongest agreement of each kind.
	best map[string]match
	// owned is true if the page mentions the description's owner at or around the value.
	owned bool
	// unsaid are the words of the description that nothing about the value repeats.
	unsaid []string
}

// OfWord joins a word of descriptions to a feature whose weight holds for that word alone.
const OfWord = ": "

// sampled is how many of a list's values, or a value's places, are looked at.
const sampled = 6

// Candidates returns what the description is likeliest to mean, before any fitted weight.
func (x *Index) Candidates(description string) []*Candidate {
	const shortlist = 150
	w := parse(description)
	if len(w.head) == 0 {
		return nil
	}
	var all []*Candidate
	for _, g := range x.groups {
		first := g.places[0][0]
		if !g.list && w.each && (first.listed || !first.has(byHeader)) {
			continue
		}
		c := &Candidate{group: g}
		c.compare(w)
		if !g.list && c.best[byHeader] != unmatched && slices.ContainsFunc(g.places, func(place []*value) bool { return place[0].listed && place[0].has(byHeader) }) {
			continue // a header means its whole column
		}
		c.Likelihood = c.promise(w)
		all = append(all, c)
	}
	// Of values that are named alike, the first is mostly the page's own.
	seen := map[bool]int{}
	for _, c := range all {
		if c.named() {
			c.Features = append(c.Features, fmt.Sprint("named before it ", min(bits.Len(uint(seen[c.group.list])), 4)))
			seen[c.group.list]++
		}
	}
	slices.SortStableFunc(all, func(a, b *Candidate) int { return cmp.Compare(b.Likelihood, a.Likelihood) })
	all = all[:min(len(all), shortlist)]
	for _, c := range all {
		x.compareNamesakes(c, w)
		c.complete(w)
	}
	return all
}

// isBeside reports whether a trait keeps a value out of the page's own lists.
func isBeside(trait string) bool {
	return trait == "part" || trait == "aside" || trait == "hidden" || trait == "struck"
}

// compareNamesakes notes whether a list has all the values that bear its name.
func (x *Index) compareNamesakes(c *Candidate, w wish) {
	if !c.group.list || c.best[byName] < ends {
		return
	}
	for _, place := range c.group.places {
		for _, n := range place[0].namings {
			if n.by == byName && w.match(n) == c.best[byName] && x.bearers[n.text] == len(place) {
				c.Features = append(c.Features, "all of its name")
				return
			}
		}
	}
	c.Features = append(c.Features, "not all of its name")
}

// sample returns some of the values that make up a group.
func (g *group) sample() (values []*value) {
	for _, place := range g.places[:min(len(g.places), 2*sampled)] {
		values = append(values, place[len(place)/2])
	}
	return values
}

func (c *Candidate) compare(w wish) {
	for _, v := range c.group.sample() {
		for _, n := range v.namings {
			if m := w.match(n); m > c.best[n.by] {
				if c.best == nil {
					c.best = map[string]match{}
				}
				c.best[n.by] = m
			}
		}
	}
	for _, by := range slices.Sorted(maps.Keys(c.best)) {
		c.Features = append(c.Features, by+" "+c.best[by].String())
	}
}

// named reports whether the page calls the value itself by the words.
func (c *Candidate) named() bool {
	return max(c.best[byLabel], c.best[byHeader], c.best[byData], c.best[byMeta], c.best[byName], c.best[byBefore]) >= among
}

// promise is a rough score that keeps values which the page calls something else in the shortlist.
func (c *Candidate) promise(w wish) (total float64) {
	priors := Priors()
	for _, feature := range c.Features {
		total += max(priors[feature], 0)
	}
	salience := 0.0
	for _, v := range c.group.sample() {
		switch {
		case slices.Contains(v.traits, "tag h1"):
			salience = max(salience, 3)
		case v.has(byLabel), v.has(byHeader), v.has(byMeta), v.has(byData) && !v.listed:
			salience = max(salience, 1)
		case !v.around.aside && !v.around.hidden && !v.listed:
			salience = max(salience, 0.5)
		}
	}
	if c.group.list && (w.each || w.plural) {
		salience += 1 + float64(bits.Len(uint(len(c.group.places[0]))))/4
	}
	return total + salience
}

// complete fills in the values, the reasons, and the features that say what the values are like.
func (c *Candidate) complete(w wish) {
	place := slices.MaxFunc(c.group.places, func(a, b []*value) int { return cmp.Compare(a[0].fitness(w), b[0].fitness(w)) })
	for _, v := range place {
		if c.Values = append(c.Values, v.text); v.element != nil {
			c.Elements = append(c.Elements, v.element)
		}
	}
	own := place[len(place)/2]
	traits := slices.Concat(own.traits, []string{fmt.Sprint("places ", min(len(c.group.places), 4))})
	if c.group.list {
		distinct := len(slices.Compact(slices.Sorted(slices.Values(c.Values))))
		traits = append(traits, "list", fmt.Sprint("items ", min(bits.Len(uint(len(place))), 6)), fmt.Sprint("distinct ", (3*distinct-2)/len(place)))
		if longer := len(own.within); longer > len(place) {
			traits = append(traits, fmt.Sprint("part of a list ", longer >= 2*len(place)))
		}
	} else if own.listed {
		traits = append(traits, "in a list")
	}
	var words, said []string
	for _, v := range c.group.sample() {
		for _, trait := range v.traits {
			if strings.HasPrefix(trait, "path ") {
				words = append(words, trait)
			} else if trait == "in data" || trait == "in meta" || trait == "tag h1" {
				traits = append(traits, trait)
			}
		}
		for _, n := range v.namings {
			said = append(said, n.words...)
			if m := w.match(n); m != unmatched && m == c.best[n.by] && n.by != byText && (m > partly || !c.named()) {
				c.Why = append(c.Why, fmt.Sprintf("%s %.60q", n.by, n.text))
			}
			for _, word := range n.words {
				if n.by != byHeading && len(word) > 1 && !unicode.IsDigit(rune(word[0])) {
					words = append(words, n.by+" has "+word)
				}
			}
		}
	}
	for up := own.around; up != nil; up = up.parent {
		for _, n := range up.names {
			c.owned = c.owned || compare(w.owner, n.words) >= among
		}
	}
	if c.owned = c.owned || compare(w.owner, said) >= among; c.owned {
		c.Features = append(c.Features, "owner around")
	}
	for _, word := range w.head {
		if !hasRelative(said, word) {
			c.unsaid = append(c.unsaid, word)
		}
	}
	// In "shipping city", the label may say one word and its section the other.
	if last := w.head[len(w.head)-1:]; len(w.head) > 1 && len(c.unsaid) == 0 && c.best[byLabel] == partly &&
		slices.ContainsFunc(own.namings, func(n naming) bool { return n.by == byLabel && slices.Equal(n.words, last) }) {
		c.Features = append(c.Features, "label in its section")
	}
	number := map[bool]string{true: "plural", false: "singular"}[w.plural || w.each]
	c.Features = append(c.Features, fmt.Sprint(number, " for list ", c.group.list))
	if c.group.list && (c.best[byHeader] >= ends || c.best[byLabel] == exactly) {
		c.Features = append(c.Features, "whole column")
	}
	traits, agreements := slices.DeleteFunc(traits, func(trait string) bool { return strings.HasPrefix(trait, "path ") }), len(c.Features)
	// What a word means is learned from the words and looks that went with it.
	word := w.head[len(w.head)-1]
	for _, trait := range slices.Concat(traits, looks(own.text), words, c.Features) {
		c.Features = append(c.Features, word+OfWord+trait)
	}
	// No tag is likelier than another for a word that is not known.
	traits = slices.DeleteFunc(traits, func(trait string) bool { return strings.HasPrefix(trait, "tag ") })
	if w.each {
		for _, trait := range slices.Concat(traits, c.Features[:agreements]) {
			c.Features = append(c.Features, "each "+trait)
		}
	}
	c.Features = slices.Compact(slices.Sorted(slices.Values(append(c.Features, traits...))))
	c.Why = slices.Compact(slices.Sorted(slices.Values(c.Why)))
}

// fitness says which of the places of a text to learn from: one that is shown, and named as described.
func (v *value) fitness(w wish) (fitness float64) {
	priors := Priors()
	for _, n := range v.namings {
		if m := w.match(n); m != unmatched {
			fitness = max(fitness, priors[n.by+" "+m.String()])
		}
	}
	for _, trait := range v.traits {
		fitness += priors[trait]
		if trait == "tag h1" {
			fitness += 3
		}
	}
	if v.element != nil {
		fitness += 3
	}
	return fitness
}

func looks(text string) []string {
	const longestOutline = 8
	traits := []string{fmt.Sprint("length ", bits.Len(uint(len(text)))), "sort " + string(shape.SortOf(text))}
	if outline := shape.Of(text); len(outline) <= longestOutline {
		traits = append(traits, "outline "+outline)
	}
	if strings.ContainsFunc(text, func(c rune) bool { return unicode.Is(unicode.Sc, c) }) {
		traits = append(traits, "currency")
	}
	if strings.Contains(text, " | ") || strings.Contains(text, " - ") {
		traits = append(traits, "divided")
	}
	return traits
}
