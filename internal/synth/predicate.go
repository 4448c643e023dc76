package synth

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/selector"
)

// maxPredicates bounds the names and attributes tried on one element, which may have
// dozens of classes.
const maxPredicates = 8

// A predicate is one test that an element passes.
type predicate struct {
	css     string
	passing set
	feature feature
	// strength is how far the predicate alone says what the element is, from 0 to 1.
	strength float64
	// words counts those in its name beyond the second.
	words float64
	// needsTag is set for tests that mean little without the element's tag.
	needsTag bool
}

func (h *predicate) cost() float64 { return weights[h.feature] + weights[longName]*h.words }

func (f *forest) tagPredicate(e element) predicate {
	tag := f.tag(e)
	if f.node(e).Namespace == "svg" && !isLowerCaseSVG(tag) {
		// Libraries disagree on how to spell foreignObject and its like.
		return predicate{css: "*", passing: f.passing("*", func(s set) { s.addRange(0, element(len(f.entries))) }), feature: byTag}
	}
	css := selector.Ident(tag)
	return predicate{css: css, passing: f.passing(css, among(f.byTag[tag], nil)), feature: byTag, strength: tagStrength(tag)}
}

func isLowerCaseSVG(tag string) bool {
	return slices.Contains([]string{"svg", "g", "a", "text", "tspan", "title", "desc", "use", "image", "path", "rect", "circle", "symbol"}, tag)
}

func tagStrength(tag string) float64 {
	switch tag {
	case "h1", "title":
		return 0.8
	case "time", "address", "cite", "figcaption", "caption":
		return 0.45
	case "h2", "h3", "h4", "article", "main":
		return 0.25
	case "h5", "h6", "header", "blockquote", "ol", "dd", "label", "button":
		return 0.15
	case "div", "span", "body", "html":
		return 0
	}
	if strings.Contains(tag, "-") {
		return 0.6
	}
	return 0.05
}

// predicates returns the best tests on an element's names and attributes, leaving
// out any that spell an example.
func (s *search) predicates(e element) []predicate {
	if predicates, known := s.predicatesOf[e]; known {
		return predicates
	}
	predicates := s.controlPredicates(e)
	for _, a := range s.node(e).Attr {
		switch {
		case a.Key == "class":
			for class := range strings.FieldsSeq(a.Val) {
				predicates = append(predicates, s.namePredicates("class", class)...)
			}
		case a.Key == "id" && a.Val != "":
			predicates = append(predicates, s.namePredicates("id", a.Val)...)
		case a.Key == "href" || a.Key == "src":
			predicates = append(predicates, s.linkPredicates(a.Key, a.Val)...)
		default:
			predicates = append(predicates, s.attributePredicates(a.Key, a.Val)...)
		}
	}
	slices.SortStableFunc(predicates, func(a, b predicate) int { return cmp.Compare(a.cost()-a.strength, b.cost()-b.strength) })
	predicates = slices.CompactFunc(predicates, func(a, b predicate) bool { return a.css == b.css })
	// Among dozens of utility classes, the rarest are the ones that tell elements apart.
	if len(predicates) > maxPredicates {
		slices.SortStableFunc(predicates[maxPredicates-3:], func(a, b predicate) int { return a.passing.count() - b.passing.count() })
		predicates = predicates[:maxPredicates]
	}
	s.predicatesOf[e] = predicates
	return predicates
}

func (s *search) spellsExample(literal string) bool {
	return slices.ContainsFunc(s.examples[:min(len(s.examples), 8)], func(x *example) bool { return x.spelling.In(literal) })
}

func (s *search) namePredicates(attribute, text string) []predicate {
	name := names.Classify(text)
	var predicates []predicate
	if name.Stem != "" && !s.spellsExample(name.Stem) {
		operator := "^="
		if attribute == "class" {
			operator = "*="
		}
		h := s.attributePredicate(attribute, operator, name.Stem, byStem, 0.65)
		if name.Kind == names.PerRecord {
			h.feature, h.strength = byLinkPattern, 0.4
		}
		predicates = append(predicates, h)
	}
	if s.spellsExample(text) {
		return predicates
	}
	// A redesign that renames "byline__author" mostly keeps the word.
	if role := names.Role(text); role != text && names.Sole(role) && attribute == "class" && name.Kind <= names.Hashed && !s.goal.Many() {
		predicates = append(predicates, s.attributePredicate(attribute, "*=", role, byRoleWord, 0.8))
	}
	h := predicate{css: "." + selector.Ident(text), words: float64(max(len(names.Words(text))-2, 0))}
	if attribute == "id" {
		h.css = "#" + selector.Ident(text)
		h.passing = s.attributePredicate("id", "=", text, byID, 0).passing
	} else {
		h.passing = s.passing(h.css, among(s.byClass[text], nil))
	}
	switch name.Kind {
	case names.Semantic:
		h.feature, h.strength = byClass, 0.75
		if attribute == "id" {
			h.feature, h.strength = byID, 0.85
		}
		if names.Role(text) != "" {
			h.feature, h.strength = byRoleName, 0.85
		}
		if attribute == "id" && unicode.IsDigit(rune(text[len(text)-1])) && strings.ContainsAny(text, "-_") {
			h.feature, h.strength = byPosition, 0.5 // "crumb_2" only counts
		}
	case names.Layout:
		h.feature, h.strength = byLayoutName, 0.35
	case names.Utility:
		h.feature, h.strength = byUtilityClass, 0.2
	case names.Hashed, names.Opaque:
		h.feature, h.strength = byOpaqueName, 0.55
	case names.State:
		h.feature, h.strength = byStateClass, 0.2
	case names.PerRecord:
		h.feature, h.strength = byRecordName, 0.5
	}
	return append(predicates, h)
}

func (s *search) attributePredicates(name, value string) []predicate {
	var predicates []predicate
	custom := strings.HasPrefix(name, "data-") && names.Classify(name[len("data-"):]).Kind == names.Semantic
	if custom || name == "datetime" || name == "itemscope" || name == "download" {
		predicates = append(predicates, s.attributePredicate(name, "", "", byAttributePresence, 0.4))
	}
	if value == "" || len(value) > 60 || !names.Vocabulary(name) && s.spellsExample(value) {
		return predicates
	}
	exact := func(f feature, strength float64) []predicate {
		return append(predicates, s.attributePredicate(name, "=", value, f, strength))
	}
	switch kind := names.Classify(strings.ReplaceAll(value, " ", "-")); {
	case name == "itemprop":
		return exact(byItemprop, 0.85)
	case name == "type" && strings.HasSuffix(value, "json"):
		predicates = exact(byTestID, 0.85)
		predicates[len(predicates)-1].needsTag = true
		return predicates
	case name == "itemtype":
		return append(predicates, s.attributePredicate(name, "$=", value[max(strings.LastIndexByte(value, '/'), 0):], byVocabulary, 0.6))
	case names.Presentation(name):
		return exact(byPresentation, 0.25)
	case kind.Stem != "" && names.Vocabulary(name):
		return append(predicates, s.attributePredicate(name, "^=", kind.Stem, byStem, 0.6))
	case kind.Kind != names.Semantic && kind.Kind != names.Layout || !strings.ContainsFunc(value, unicode.IsLetter):
		return predicates
	case names.TestID(name):
		return exact(byTestID, 0.85)
	case name == "role" || name == "type":
		return exact(byVocabulary, 0.25)
	case name == "rel" && strings.Contains(value, "no"): // nofollow, noopener
		return exact(byPresentation, 0.1)
	case names.Vocabulary(name):
		return exact(byVocabulary, 0.75)
	case strings.ContainsAny(value, "/{(") || strings.Count(value, " ") > 2 || name == s.reading.rule.Attribute:
		return predicates
	case custom || name == "headers" || name == "for" || strings.HasPrefix(name, "aria-label"):
		return exact(byAttributeValue, 0.6)
	case name == "title" || name == "alt" || name == "placeholder":
		return exact(byPresentation, 0.5)
	}
	return predicates
}

// linkPredicates returns tests for the fixed parts of a link: scheme, folders, parameters, file type.
func (s *search) linkPredicates(attribute, link string) []predicate {
	var predicates []predicate
	add := func(operator, part string) {
		word := strings.Trim(part, "/.:=")
		if word != "" && len(word) <= 24 && !strings.ContainsFunc(word, unicode.IsDigit) && strings.Count(word, "-") < 2 && !s.spellsExample(part) {
			predicates = append(predicates, s.attributePredicate(attribute, operator, part, byLinkPattern, 0.5))
			h := &predicates[len(predicates)-1]
			if h.needsTag = true; names.Role(word) != "" {
				h.feature, h.strength = byRoleLink, 0.8
			}
		}
	}
	if scheme, _, found := strings.Cut(link, ":"); found && (scheme == "mailto" || scheme == "tel") {
		add("^=", scheme+":")
		return predicates
	}
	path, query, _ := strings.Cut(link, "?")
	if _, afterScheme, absolute := strings.Cut(path, "//"); absolute {
		_, path, _ = strings.Cut(afterScheme, "/")
	}
	folders := strings.Split(strings.Trim(path, "/"), "/")
	for _, folder := range folders[:min(len(folders)-1, 2)] {
		if part := "/" + folder + "/"; strings.Contains(link, part) {
			add("*=", part)
		}
	}
	if name, _, found := strings.Cut(query, "="); found {
		add("*=", name+"=")
	}
	if dot := strings.LastIndexByte(path, '.'); dot >= 0 && len(path)-dot <= 5 && !strings.HasPrefix(path[dot:], ".htm") {
		add("*=", path[dot:])
	}
	return predicates
}

func (f *forest) attributePredicate(name, operator, value string, why feature, strength float64) predicate {
	css := "[" + selector.Ident(name) + "]"
	if operator != "" {
		css = "[" + selector.Ident(name) + operator + selector.Quote(value) + "]"
	}
	passing := f.passing(css, among(f.byAttribute[name], func(e element) bool {
		switch have := f.attr(e, name); operator {
		case "=":
			return have == value
		case "^=":
			return strings.HasPrefix(have, value)
		case "$=":
			return strings.HasSuffix(have, value)
		default:
			return strings.Contains(have, value)
		}
	}))
	return predicate{css: css, passing: passing, feature: why, strength: strength}
}
