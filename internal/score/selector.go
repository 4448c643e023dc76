package score

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/internal/selector"
)

// A Setting is what a selector's features depend on, besides its matches.
type Setting struct {
	// Pages is the number of training pages.
	Pages int
	// Prefer lists the attributes and names that the user vouches for.
	Prefer []string
	Facts
}

// Facts are what the training pages say of a test, beyond the elements that pass it.
type Facts interface {
	// Links counts the different texts of the links whose address has a part.
	Links(part string) int
	// IsExample reports whether some words are the value itself.
	IsExample(words string) bool
	// InTitle reports whether some words are much of a page's title.
	InTitle(words string) bool
}

// Preferring returns what a test of an attribute risks, given the user's preferences.
func (s Setting) Preferring(p Predicate, attribute, value string) Predicate {
	if value != "" && names.Listed(s.Prefer, attribute, value) {
		return Plain(ByPreferred)
	}
	return p
}

// Selector returns the features that a rule has from its selector. They depend on
// what is tested and where that stands from the matches, not on the spelling.
func (s Setting) Selector(parsed *selector.Selector, matches []*html.Node) *Features {
	f := new(Features)
	chains := parsed.Trace(matches)
	for _, chain := range chains {
		f[Vague] += s.chain(f, chain) / float64(len(chains))
	}
	f[ByUnion] += float64(len(chains) - 1)
	f[NameEchoesLabel] = If(echoesLabel(chains[0]))
	return f
}

// echoesLabel reports whether a selector tests for a name with a word of its match's label.
func echoesLabel(steps []selector.Step) bool {
	n := steps[len(steps)-1].Element
	if n == nil {
		return false
	}
	words := slices.DeleteFunc(names.Words(label.Of(n)), func(word string) bool { return len(word) < 3 })
	for _, st := range steps[max(len(steps)-2, 0):] {
		for _, part := range st.Parts {
			if part.Kind != selector.Type && part.Kind <= selector.Attribute &&
				slices.ContainsFunc(names.Words(cmp.Or(part.Value, part.Name)), func(word string) bool { return slices.Contains(words, word) }) {
				return true
			}
		}
	}
	return false
}

// chain adds the features of one selector of a union, and returns its vagueness.
func (s Setting) chain(f *Features, steps []selector.Step) float64 {
	for len(steps) > 1 && steps[1].Combinator == selector.Descendant && isIdle(steps[0]) {
		steps = steps[1:]
	}
	target := steps[len(steps)-1].Element
	vagueness, level, said := 1.0, 0, 0.0
	for i, st := range slices.Backward(steps) {
		labels, tags := f.Labels(), f[ByTag]
		strength, plain := s.compound(f, st, target)
		if i+1 < len(steps) && isSibling(steps[i+1].Combinator) {
			strength *= chargeSibling(f, steps[i+1], f.Labels() > labels)
			if !plain { // a sibling's tag only spells out its test
				f[ByTag] = tags
			}
		} else if level > 0 {
			f[ExtraStep]++
			f[FarAnchor] += float64(level)
			if plain && strength < 0.15 && !isSibling(st.Combinator) {
				f[BareAnchor]++
			}
		}
		if said = Together(said, strength); isSibling(st.Combinator) {
			continue
		}
		vagueness, said = vagueness*(1-said*Reach(level)), 0
		if st.Combinator == selector.Child {
			f[ByParent]++
		}
		if i > 0 {
			level += max(levelsUp(st.Element, steps[i-1].Element), 1)
		}
	}
	return vagueness
}

// chargeSibling charges for the step from a sibling, and returns how much of its strength counts.
func chargeSibling(f *Features, to selector.Step, isLabel bool) float64 {
	switch {
	case !isLabel:
		f[BySibling]++
		return SiblingStrength
	case to.Combinator == selector.LaterSibling:
		f[BySibling] += 0.5
	case to.Element != nil && (to.Element.Data == "a" || to.Element.Data == "ul"):
		f[FirstOnly]++
	}
	return 1
}

// SiblingStrength is the share of a test's strength that counts for the next sibling.
const SiblingStrength = 0.7

// Reach is the share of an ancestor's strength that counts for an element some levels down.
func Reach(level int) float64 { return max(1-0.13*float64(level), 0.35) }

// Together returns the strength of two tests of one element. The weaker adds little.
func Together(a, b float64) float64 { return max(a, b) + 0.3*min(a, b)*(1-max(a, b)) }

func isSibling(c selector.Combinator) bool {
	return c == selector.NextSibling || c == selector.LaterSibling
}

// isIdle reports whether a leading step would hold on any page.
func isIdle(st selector.Step) bool {
	for _, part := range st.Parts {
		if part.Kind == selector.Type && part.Name != "html" && part.Name != "body" || part.Kind != selector.Type && part.Name != "root" {
			return false
		}
	}
	return true
}

func levelsUp(from, to *html.Node) (levels int) {
	for ; from != nil && from != to; from = from.Parent {
		levels++
	}
	return levels
}

// compound adds the features of one step's tests. It is plain if it tests for a tag at most.
func (s Setting) compound(f *Features, st selector.Step, target *html.Node) (strength float64, plain bool) {
	plain = true
	for i := range st.Parts {
		p := s.test(f, &st.Parts[i], st.Element, target)
		f[p.Feature]++
		f[LongName] += p.Words
		strength, plain = Together(strength, p.Strength), plain && st.Parts[i].Kind == selector.Type
	}
	if len(st.Parts) == 0 {
		f[ByTag]++
	}
	return strength, plain
}

// test judges a test of an element, which is nil in a selector that matches nothing.
func (s Setting) test(f *Features, part *selector.Simple, n, target *html.Node) Predicate {
	if n == nil {
		n = new(html.Node)
	}
	switch part.Kind {
	case selector.Type:
		return Tag(part.Name)
	case selector.ID:
		return s.Preferring(Name("id", part.Name), "id", part.Name)
	case selector.Class:
		return s.Preferring(Name("class", part.Name), "class", part.Name)
	case selector.Attribute:
		p := Attribute(part.Name, part.Operator, part.Value, node.Attr(n, part.Name))
		if part.Name == "href" && p.Feature == ByLinkPattern && !strings.HasSuffix(part.Value, ":") {
			f[ByOwnLink] += If(s.Links(part.Value) == 1)
			f[ByDeepLink] += If(isDeep(part.Value, node.Attr(n, "href")))
		}
		return s.Preferring(p, part.Name, part.Value)
	case selector.Nth:
		return Position(n, part)
	case selector.Contains:
		f[LabelAsSubstring] += 1 / float64(max(len(strings.Fields(part.Value)), 1))
		return s.words(f, part.Value, n, target)
	case selector.Matches:
		f[LabelByPattern]++
		return s.words(f, "", n, target)
	case selector.Is:
		// It is as weak as the weakest of its choices.
		weakest := Predicate{Strength: 1}
		for compound := range part.Args.Compounds() {
			for i := range compound.Parts {
				if p := s.test(f, &compound.Parts[i], n, target); p.Strength <= weakest.Strength {
					weakest = p
				}
			}
		}
		f[ByUnion] += float64(len(part.Args) - 1)
		return weakest
	case selector.Not:
		return negation(part.Args)
	case selector.State:
		if part.Name == "checked" {
			return Plain(ByChosenState)
		}
	}
	return Plain(ByContent)
}

func isDeep(folder, link string) bool {
	address, err := url.Parse(link)
	return err == nil && strings.HasSuffix(folder, "/") && strings.Index(address.Path, folder) > 0
}

func negation(args selector.List) Predicate {
	if len(args) > 1 || len(args[0]) > 1 || len(args[0][0].Parts) == 0 {
		return Plain(ByContent)
	}
	switch part := args[0][0].Parts[0]; {
	case part.Kind == selector.Nth:
		return Plain(ByEdge)
	case part.Kind > selector.Attribute, part.Name == "class" && part.Operator == "":
		return Plain(ByContent)
	}
	return Plain(ByExclusion)
}

// words judges a test for an element's text. No words stand for its first.
func (s Setting) words(f *Features, words string, n, target *html.Node) Predicate {
	text := label.Holding(n, words)
	switch {
	case text == nil:
		return Plain(ByWeakLabel)
	case n == target && s.IsExample(words):
		f[LabelAsSubstring] = 0
		return OwnText(text)
	case words != "" && text.Parent != n && levelsUp(target, n) < levelsUp(target, nil) && !label.HasColon(words):
		f[LabelOnAncestor]++
	}
	if s.Pages == 1 && s.InTitle(node.Collapse(text.Data)) {
		f[LabelIsSubject]++
	}
	return Label(words, text, s.Pages)
}
