package synth

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/score"
	"github.com/cssleuth/cssleuth/internal/selector"
)

// maxPredicates bounds the names and attributes tried on one element, which may have
// dozens of classes.
const maxPredicates = 8

// A predicate is one test that an element passes.
type predicate struct {
	score.Predicate
	css     string
	passing set
	// attribute and value are what it tests for, if it is a test of an attribute.
	attribute, value string
	// needsTag is set for tests that mean little without the element's tag.
	needsTag bool
}

func (h *predicate) cost() float64 { return weight(h.Feature) + weight(score.LongName)*h.Words }

// weight is what one unit of a feature costs. The search steers by the linear part of the ranking.
func weight(f score.Feature) float64 { return score.Current().Rank.Weights[f] }

func costOf(f *score.Features) float64 { return score.Current().Rank.Weights.Of(f) }

func (f *forest) tagPredicate(e element) predicate {
	tag := f.tag(e)
	if f.node(e).Namespace == "svg" && !isLowerCaseSVG(tag) {
		// Libraries disagree on how to spell foreignObject and its like.
		return predicate{Predicate: score.Tag("*"), css: "*", passing: f.passing("*", func(s set) { s.addRange(0, element(len(f.entries))) })}
	}
	css := selector.Ident(tag)
	return predicate{Predicate: score.Tag(tag), css: css, passing: f.passing(css, among(f.byTag[tag], nil))}
}

// predicates returns the best tests on an element's names and attributes, leaving
// out any that spell an example or that the user wants to avoid.
func (s *search) predicates(e element) []predicate {
	if predicates, known := s.predicatesOf[e]; known {
		return predicates
	}
	predicates := append(s.controlPredicates(e), s.checkedPredicates(e)...)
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
	predicates = s.namingColumn(e, slices.DeleteFunc(predicates, s.avoids))
	if len(s.examples) > 0 && s.examples[0].isPicture() {
		predicates = slices.DeleteFunc(predicates, tellsLoading)
	}
	for i, h := range predicates {
		predicates[i].Predicate = s.setting.Preferring(h.Predicate, h.attribute, h.value)
	}
	slices.SortStableFunc(predicates, func(a, b predicate) int { return cmp.Compare(a.cost()-a.Strength, b.cost()-b.Strength) })
	predicates = slices.CompactFunc(predicates, func(a, b predicate) bool { return a.css == b.css })
	// Among dozens of utility classes, the rarest are the ones that tell elements apart.
	if len(predicates) > maxPredicates {
		slices.SortStableFunc(predicates[maxPredicates-3:], func(a, b predicate) int { return a.passing.count() - b.passing.count() })
		predicates = predicates[:maxPredicates]
	}
	s.predicatesOf[e] = predicates
	return predicates
}

func (s *search) avoids(h predicate) bool { return names.Listed(s.goal.Avoid, h.attribute, h.value) }

func isLowerCaseSVG(tag string) bool {
	return slices.Contains([]string{"svg", "g", "a", "text", "tspan", "title", "desc", "use", "image", "path", "rect", "circle", "symbol"}, tag)
}

func (s *search) spellsExample(literal string) bool {
	return slices.ContainsFunc(s.examples[:min(len(s.examples), 8)], func(x *example) bool { return x.spelling.In(literal) })
}

// namePredicates returns the tests for a class or an id, which the caller must not change.
func (s *search) namePredicates(attribute, text string) []predicate {
	key := [2]string{attribute, text}
	predicates, known := s.byName[key]
	if !known {
		predicates = s.newNamePredicates(attribute, text)
		s.byName[key] = predicates
	}
	return predicates
}

func (s *search) newNamePredicates(attribute, text string) []predicate {
	name := names.Classify(text)
	var predicates []predicate
	if names.Listed(s.goal.Avoid, attribute, text) {
		return nil
	}
	if name.Stem != "" && !s.spellsExample(name.Stem) {
		operator := "^="
		if attribute == "class" {
			operator = "*="
		}
		predicates = append(predicates, s.attributePredicate(attribute, operator, name.Stem, text))
	}
	if s.spellsExample(text) {
		return predicates
	}
	// A redesign that renames "byline__author" mostly keeps the word.
	if role := names.Role(text); role != text && names.Sole(role) && attribute == "class" && name.Kind <= names.Hashed && !s.goal.Many() {
		predicates = append(predicates, s.attributePredicate(attribute, "*=", role, text))
	}
	if attribute == "class" {
		return append(predicates, s.classPredicate(text))
	}
	h := s.attributePredicate("id", "=", text, text)
	h.css = "#" + selector.Ident(text)
	return append(predicates, h)
}

func (f *forest) classPredicate(class string) predicate {
	css := "." + selector.Ident(class)
	return predicate{Predicate: score.Name("class", class), css: css, passing: f.passing(css, among(f.byClass[class], nil)), attribute: "class", value: class}
}

func (s *search) attributePredicates(name, value string) []predicate {
	var predicates []predicate
	with := func(operator, part string) []predicate {
		return append(predicates, s.attributePredicate(name, operator, part, value))
	}
	if score.ChosenState(name, value) && !s.goal.Many() && len(s.examples) > 0 {
		if strings.HasPrefix(name, "aria-") {
			return with("=", value)
		}
		if !s.markupTellsChoice(name == "selected") {
			return nil
		}
		return with("", "")
	}
	preferred := names.Listed(s.goal.Prefer, name, value)
	custom := strings.HasPrefix(name, "data-") && names.Classify(name[len("data-"):]).Kind == names.Semantic
	if custom || name == "datetime" || name == "itemscope" || name == "download" {
		predicates = with("", "")
	}
	if value == "" || len(value) > 60 || !names.Vocabulary(name) && s.spellsExample(value) {
		return predicates
	}
	switch kind := names.Classify(strings.ReplaceAll(value, " ", "-")); {
	case name == "itemprop", names.ColumnKey(name) && kind.Kind <= names.Layout, names.Presentation(name), preferred:
		return with("=", value)
	case name == "type" && strings.HasSuffix(value, "json"):
		predicates = with("=", value)
		predicates[len(predicates)-1].needsTag = true
		return predicates
	case name == "itemtype":
		return with("$=", value[max(strings.LastIndexByte(value, '/'), 0):])
	case kind.Stem != "" && names.Vocabulary(name):
		return with("^=", kind.Stem)
	case kind.Kind != names.Semantic && kind.Kind != names.Layout || !strings.ContainsFunc(value, unicode.IsLetter):
	case names.Vocabulary(name):
		return with("=", value)
	case strings.ContainsAny(value, "/{(") || strings.Count(value, " ") > 2 || name == s.reading.rule.Attribute:
	case custom, slices.Contains([]string{"headers", "for", "aria-label", "aria-labelledby", "title", "alt", "placeholder"}, name):
		return with("=", value)
	}
	return predicates
}

// linkPredicates returns tests for the fixed parts of a link: scheme, folders, parameters, file type.
func (s *search) linkPredicates(attribute, link string) []predicate {
	var predicates []predicate
	add := func(operator, part string) {
		word := strings.Trim(part, "/.:=")
		if word != "" && len(word) <= 24 && !strings.ContainsFunc(word, unicode.IsDigit) && strings.Count(word, "-") < 2 && !s.spellsExample(part) {
			predicates = append(predicates, s.attributePredicate(attribute, operator, part, link))
			predicates[len(predicates)-1].needsTag = true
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

// attributePredicate returns a test for a part of what an element has in an attribute.
func (f *forest) attributePredicate(name, operator, value, whole string) predicate {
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
	return predicate{Predicate: score.Attribute(name, operator, value, whole), css: css, passing: passing, attribute: name, value: value}
}
