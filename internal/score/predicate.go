package score

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/internal/selector"
)

// A Predicate is what one test in a selector risks, and what it says.
type Predicate struct {
	Feature Feature
	// Strength is how far the test alone says what the element is, from 0 to 1.
	Strength float64
	// Words counts those in its name beyond the second.
	Words float64
}

// Plain returns a predicate of a kind's usual strength.
func Plain(f Feature) Predicate { return Predicate{Feature: f, Strength: f.Strength()} }

// Tag judges a test for a tag.
func Tag(tag string) Predicate {
	p := Plain(ByTag)
	switch tag {
	case "h1":
		return Plain(ByMainHeading)
	case "title":
		p.Strength = ByMainHeading.Strength()
	case "time", "address", "cite", "figcaption", "caption", "iframe":
		p.Strength = 0.45
	case "h2", "h3", "h4", "article", "main":
		p.Strength = 0.25
	case "h5", "h6", "header", "blockquote", "ol", "dd", "label", "button":
		p.Strength = 0.15
	case "div", "span", "body", "html", "*":
		p.Strength = 0
	}
	if strings.Contains(tag, "-") {
		p.Strength = 0.6
	}
	return p
}

// Name judges a test for a whole class or id.
func Name(attribute, text string) Predicate {
	var f Feature
	switch kind := names.Classify(text).Kind; {
	case kind == names.Layout:
		f = ByLayoutName
	case kind == names.Utility:
		f = ByUtilityClass
	case kind == names.Hashed, kind == names.Opaque:
		f = ByOpaqueName
	case kind == names.State:
		f = ByStateClass
	case kind == names.PerRecord:
		f = ByRecordName
	case isNumbered(text):
		f = ByNumberedName
	case names.Role(text) != "":
		f = ByRoleName
	case attribute == "id":
		f = ByID
	default:
		f = ByClass
	}
	p := Plain(f)
	p.Words = float64(max(len(names.Words(text))-2, 0))
	return p
}

// isNumbered reports whether a number stands as a word of its own in a name.
func isNumbered(name string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' }), func(word string) bool {
		return word != name && strings.TrimFunc(word, unicode.IsDigit) == ""
	})
}

// Attribute judges a test of an attribute. Have is the value that the element has.
func Attribute(name, operator, value, have string) Predicate {
	whole := operator == "=" || operator == "~=" || operator == "|="
	kind := names.Classify(cmp.Or(strings.ReplaceAll(value, " ", "-"), "-")).Kind
	switch {
	case ChosenState(name, value):
		return Plain(ByChosenState)
	case operator == "" || value == "":
		return Plain(ByAttributePresence)
	case name == "class" && whole && len(strings.Fields(value)) > 1:
		return Plain(ByAttributeValue)
	case name == "class" || name == "id":
		return partOfName(name, value, have, whole)
	case name == "href" || name == "src" || name == "action":
		if word := strings.Trim(value, "/.:="); !whole && !strings.Contains(word, "/") && names.Role(word) != "" {
			return Plain(ByRoleLink)
		}
		return Plain(ByLinkPattern)
	case name == "aria-colindex":
		return Plain(ByColumn)
	case name == "itemprop":
		return Plain(ByItemprop)
	case name == "type" && strings.HasSuffix(value, "json"):
		return Plain(ByDataType)
	case name == "itemtype":
		return Plain(ByVocabulary)
	case names.Presentation(name), name == "rel" && strings.Contains(value, "no"): // nofollow, noopener
		return Plain(ByPresentation)
	case !whole:
		return Plain(ByStem)
	case kind == names.PerRecord:
		return Plain(ByRecordName)
	case isNumbered(value):
		return Plain(ByNumberedName)
	case kind == names.Hashed:
		return Plain(ByOpaqueName)
	case names.TestID(name):
		return Plain(ByTestID)
	case name == "role" || name == "type":
		return Plain(ByKindOfElement)
	case names.Vocabulary(name), names.ColumnKey(name):
		return Plain(ByVocabulary)
	}
	return Plain(ByAttributeValue)
}

// ChosenState reports whether an attribute marks the chosen one of several options.
func ChosenState(name, value string) bool {
	switch name {
	case "aria-checked", "aria-selected", "aria-pressed", "aria-current":
		return value != "false" && value != ""
	}
	return name == "checked" || name == "selected"
}

func partOfName(attribute, part, have string, whole bool) Predicate {
	if whole {
		return Name(attribute, part)
	}
	if names.Role(part) == part {
		return Plain(ByRoleWord)
	}
	for text := range strings.FieldsSeq(have) {
		if name := names.Classify(text); name.Stem == part && name.Kind == names.PerRecord {
			return Plain(ByLinkPattern)
		}
	}
	return Plain(ByStem)
}

// Label judges a test for the words of a text node that stands by the value. Words
// that do so on several pages are a label, unless they are a value like it.
func Label(words string, text *html.Node, pages int) Predicate {
	if label.HasColon(words) || label.HasColon(node.Collapse(text.Data)) || label.Wraps(text, label.IsMarked) || pages > 1 && !label.IsItem(text) {
		return Plain(ByLabel)
	}
	if label.IsPaired(text) {
		return Plain(ByPairedLabel)
	}
	return Plain(ByWeakLabel)
}

// OwnText judges a test for the text of the element itself.
func OwnText(text *html.Node) Predicate {
	if label.Wraps(text, func(n *html.Node) bool { return n.Data == "a" && !label.Mentions(n, "btn", "button") }) {
		return Plain(ByOwnLinkText)
	}
	return Plain(ByOwnLabel)
}

// IsLabel reports whether a feature is a test for words that stand by the value.
func (f Feature) IsLabel() bool { return f == ByLabel || f == ByPairedLabel || f == ByWeakLabel }

// Labels counts a rule's tests for words that stand by the value.
func (f *Features) Labels() float64 { return f[ByLabel] + f[ByPairedLabel] + f[ByWeakLabel] }

// Position judges a test for a place among siblings.
func Position(n *html.Node, part *selector.Simple) Predicate {
	switch {
	case grid.IsCell(n) && !part.FromEnd && part.A == 0:
		return Plain(ByColumn)
	case part.A == 0 && part.B == 1:
		return Plain(ByEdge)
	}
	return Plain(ByPosition)
}
