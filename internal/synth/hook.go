package synth

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/selector"
)

// maxHooks bounds the names and attributes tried on one element, which may have
// dozens of classes.
const maxHooks = 8

// A hook is one test that an element passes.
type hook struct {
	css     string
	passing set
	factor  factor
	// strength is how far the hook alone says what the element is, from 0 to 1.
	strength float64
	// words counts those in its name beyond the second.
	words float64
	// needsTag is set for tests that mean little without the element's tag.
	needsTag bool
}

func (h *hook) cost() float64 { return weights[h.factor] + weights[longName]*h.words }

func (f *forest) tagHook(e element) hook {
	tag := f.tag(e)
	if f.node(e).Namespace == "svg" && !isLowerCaseSVG(tag) {
		// Libraries disagree on how to spell foreignObject and its like.
		return hook{css: "*", passing: f.passing("*", func(s set) { s.addRange(0, element(len(f.entries))) }), factor: byTag}
	}
	css := selector.Ident(tag)
	return hook{css: css, passing: f.passing(css, among(f.byTag[tag], nil)), factor: byTag, strength: tagStrength(tag)}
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

// hooks returns the best tests on an element's names and attributes, leaving
// out any that spell an example.
func (s *search) hooks(e element) []hook {
	if hooks, known := s.hooksOf[e]; known {
		return hooks
	}
	hooks := s.controlHooks(e)
	for _, a := range s.node(e).Attr {
		switch {
		case a.Key == "class":
			for class := range strings.FieldsSeq(a.Val) {
				hooks = append(hooks, s.nameHooks("class", class)...)
			}
		case a.Key == "id" && a.Val != "":
			hooks = append(hooks, s.nameHooks("id", a.Val)...)
		case a.Key == "href" || a.Key == "src":
			hooks = append(hooks, s.linkHooks(a.Key, a.Val)...)
		default:
			hooks = append(hooks, s.attributeHooks(a.Key, a.Val)...)
		}
	}
	slices.SortStableFunc(hooks, func(a, b hook) int { return cmp.Compare(a.cost()-a.strength, b.cost()-b.strength) })
	hooks = slices.CompactFunc(hooks, func(a, b hook) bool { return a.css == b.css })
	// Among dozens of utility classes, the rarest are the ones that tell elements apart.
	if len(hooks) > maxHooks {
		slices.SortStableFunc(hooks[maxHooks-3:], func(a, b hook) int { return a.passing.count() - b.passing.count() })
		hooks = hooks[:maxHooks]
	}
	s.hooksOf[e] = hooks
	return hooks
}

func (s *search) spellsExample(literal string) bool {
	return slices.ContainsFunc(s.examples[:min(len(s.examples), 8)], func(x *example) bool { return x.spelling.In(literal) })
}

func (s *search) nameHooks(attribute, text string) []hook {
	name := names.Classify(text)
	var hooks []hook
	if name.Stem != "" && !s.spellsExample(name.Stem) {
		operator := "^="
		if attribute == "class" {
			operator = "*="
		}
		h := s.attributeHook(attribute, operator, name.Stem, byStem, 0.65)
		if name.Kind == names.PerRecord {
			h.factor, h.strength = byLinkPattern, 0.4
		}
		hooks = append(hooks, h)
	}
	if s.spellsExample(text) {
		return hooks
	}
	// A redesign that renames "byline__author" mostly keeps the word.
	if role := names.Role(text); role != text && names.Sole(role) && attribute == "class" && name.Kind <= names.Hashed && !s.goal.Many() {
		hooks = append(hooks, s.attributeHook(attribute, "*=", role, byRoleWord, 0.8))
	}
	h := hook{css: "." + selector.Ident(text), words: float64(max(len(names.Words(text))-2, 0))}
	if attribute == "id" {
		h.css = "#" + selector.Ident(text)
		h.passing = s.attributeHook("id", "=", text, byID, 0).passing
	} else {
		h.passing = s.passing(h.css, among(s.byClass[text], nil))
	}
	switch name.Kind {
	case names.Semantic:
		h.factor, h.strength = byClass, 0.75
		if attribute == "id" {
			h.factor, h.strength = byID, 0.85
		}
		if names.Role(text) != "" {
			h.factor, h.strength = byRoleName, 0.85
		}
		if attribute == "id" && unicode.IsDigit(rune(text[len(text)-1])) && strings.ContainsAny(text, "-_") {
			h.factor, h.strength = byPosition, 0.5 // "crumb_2" only counts
		}
	case names.Layout:
		h.factor, h.strength = byLayoutName, 0.35
	case names.Utility:
		h.factor, h.strength = byUtilityClass, 0.2
	case names.Hashed, names.Opaque:
		h.factor, h.strength = byOpaqueName, 0.55
	case names.State:
		h.factor, h.strength = byStateClass, 0.2
	case names.PerRecord:
		h.factor, h.strength = byRecordName, 0.5
	}
	return append(hooks, h)
}

func (s *search) attributeHooks(name, value string) []hook {
	var hooks []hook
	custom := strings.HasPrefix(name, "data-") && names.Classify(name[len("data-"):]).Kind == names.Semantic
	if custom || name == "datetime" || name == "itemscope" || name == "download" {
		hooks = append(hooks, s.attributeHook(name, "", "", byAttributePresence, 0.4))
	}
	if value == "" || len(value) > 60 || !names.Vocabulary(name) && s.spellsExample(value) {
		return hooks
	}
	exact := func(f factor, strength float64) []hook {
		return append(hooks, s.attributeHook(name, "=", value, f, strength))
	}
	switch kind := names.Classify(strings.ReplaceAll(value, " ", "-")); {
	case name == "itemprop":
		return exact(byItemprop, 0.85)
	case name == "type" && strings.HasSuffix(value, "json"):
		hooks = exact(byTestID, 0.85)
		hooks[len(hooks)-1].needsTag = true
		return hooks
	case name == "itemtype":
		return append(hooks, s.attributeHook(name, "$=", value[max(strings.LastIndexByte(value, '/'), 0):], byVocabulary, 0.6))
	case names.Presentation(name):
		return exact(byPresentation, 0.25)
	case kind.Stem != "" && names.Vocabulary(name):
		return append(hooks, s.attributeHook(name, "^=", kind.Stem, byStem, 0.6))
	case kind.Kind != names.Semantic && kind.Kind != names.Layout || !strings.ContainsFunc(value, unicode.IsLetter):
		return hooks
	case names.TestID(name):
		return exact(byTestID, 0.85)
	case name == "role" || name == "type":
		return exact(byVocabulary, 0.25)
	case name == "rel" && strings.Contains(value, "no"): // nofollow, noopener
		return exact(byPresentation, 0.1)
	case names.Vocabulary(name):
		return exact(byVocabulary, 0.75)
	case strings.ContainsAny(value, "/{(") || strings.Count(value, " ") > 2 || name == s.reading.rule.Attribute:
		return hooks
	case custom || name == "headers" || name == "for" || strings.HasPrefix(name, "aria-label"):
		return exact(byAttributeValue, 0.6)
	case name == "title" || name == "alt" || name == "placeholder":
		return exact(byPresentation, 0.5)
	}
	return hooks
}

// linkHooks returns tests for the fixed parts of a link: scheme, folders, parameters, file type.
func (s *search) linkHooks(attribute, link string) []hook {
	var hooks []hook
	add := func(operator, part string) {
		word := strings.Trim(part, "/.:=")
		if word != "" && len(word) <= 24 && !strings.ContainsFunc(word, unicode.IsDigit) && strings.Count(word, "-") < 2 && !s.spellsExample(part) {
			hooks = append(hooks, s.attributeHook(attribute, operator, part, byLinkPattern, 0.5))
			h := &hooks[len(hooks)-1]
			if h.needsTag = true; names.Role(word) != "" {
				h.factor, h.strength = byRoleLink, 0.8
			}
		}
	}
	if scheme, _, found := strings.Cut(link, ":"); found && (scheme == "mailto" || scheme == "tel") {
		add("^=", scheme+":")
		return hooks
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
	return hooks
}

func (f *forest) attributeHook(name, operator, value string, why factor, strength float64) hook {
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
	return hook{css: css, passing: passing, factor: why, strength: strength}
}
