package recipe

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cssleuth/cssleuth/internal/base/typed/dates"
	"github.com/cssleuth/cssleuth/internal/dom/shape"
)

// A Profile describes the values that a rule was learned from. A part that is
// left out is not checked.
type Profile struct {
	// Count is the least and the most values on a page.
	Count [2]int `json:"count,omitzero" yaml:"count,omitempty"`
	// Shape lists the sorts of value: number, figure, link, text, heading and struck.
	Shape []string `json:"shape,omitempty" yaml:"shape,omitempty"`
	// Length is the least and the most characters in a value.
	Length [2]int `json:"length,omitzero" yaml:"length,omitempty"`
	// Template is a list's examples with 9 for each number, as in "From $9", if
	// they differed in their numbers alone.
	Template string `json:"template,omitempty" yaml:"template,omitempty"`
	// Label is the whole label that the selector tests for. A test for "Weight"
	// also passes "Shipping weight".
	Label string `json:"label,omitempty" yaml:"label,omitempty"`
	// Headers are those over a selector that counts columns. If there is one, values
	// under another are in doubt.
	Headers []string `json:"headers,omitempty" yaml:"headers,omitempty"`
	// Ragged says that the rows of a rule with a column were shorter than their header.
	Ragged bool `json:"ragged,omitempty" yaml:"ragged,omitempty"`
	// Caption is the words, ending in a colon, that stood before a single value on every page.
	Caption string `json:"caption,omitempty" yaml:"caption,omitempty"`
	// Whole says that the values are those of a list's rows, so that a row which
	// is passed over is noticed.
	Whole bool `json:"whole,omitempty" yaml:"whole,omitempty"`
	// LeftOut lists the kinds of row that are passed over on purpose, as in "li.card h3".
	LeftOut []string `json:"left_out,omitempty" yaml:"left_out,omitempty"`
}

// heading is the shape of a value that introduces others in its list.
const heading = "heading"

func (p *Profile) check() error {
	if p == nil {
		return nil
	}
	known := []string{string(shape.Number), string(shape.Figure), string(shape.Link), string(shape.Text), heading, struck}
	for _, name := range p.Shape {
		if !slices.Contains(known, name) {
			return fmt.Errorf("profile: shape is %q: use %s", name, strings.Join(known, ", "))
		}
	}
	for _, span := range [][2]int{p.Count, p.Length} {
		if span[0] < 0 || span[0] > span[1] {
			return fmt.Errorf("profile: [%d, %d] is not a range: write the least, then the most", span[0], span[1])
		}
	}
	return nil
}

func learnProfile(lessons []lesson) *Profile {
	p := new(Profile)
	for _, l := range lessons {
		widen(&p.Count, len(l.matches))
		for _, match := range l.matches {
			widen(&p.Length, utf8.RuneCountInString(match.Value))
			p.Shape = including(p.Shape, string(shape.SortOf(match.Value)))
		}
		if slices.ContainsFunc(l.matches, isStruck) {
			p.Shape = including(p.Shape, struck)
		}
		if headingAmong(l.matches) != "" {
			p.Shape = including(p.Shape, heading)
		}
	}
	p.Template = typedTemplate(lessons)
	p.learnWhole(lessons)
	slices.Sort(p.Shape)
	return p
}

// typedTemplate goes by the examples, not by all that the rule found, so that it
// shows where a rule takes in more than was meant.
func typedTemplate(lessons []lesson) string {
	var examples, values []string
	for _, l := range lessons {
		examples, values = append(examples, l.Examples...), append(values, Values(l.matches)...)
	}
	if len(examples) <= len(lessons) {
		return "" // not a list
	}
	shared := shape.SharedTemplate(examples, values)
	// Neighbouring dates share their month by chance.
	if strings.Count(shared, "9") > 1 && strings.ContainsFunc(shared, unicode.IsLetter) && dates.KindOf(examples[0]) != "" {
		return ""
	}
	return shared
}

func widen(span *[2]int, n int) {
	if span[1] == 0 {
		span[0] = n
	}
	span[0], span[1] = min(span[0], n), max(span[1], n)
}

func including(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

func (p *Profile) has(sort shape.Sort) bool { return slices.Contains(p.Shape, string(sort)) }

func (p *Profile) doubts(matches []Match) []string {
	if p == nil {
		return nil
	}
	doubts := append(p.settingDoubts(matches), p.leftOutDoubts(matches)...)
	if value := p.unlike(matches, p.fitsShape); value != "" {
		doubts = append(doubts, fmt.Sprintf("has %s, but its learned shape is %s", quote(value), strings.Join(p.Shape, " or ")))
	} else if value := p.unlike(matches, p.fitsLength); value != "" {
		doubts = append(doubts, fmt.Sprintf("has %s of %d characters, but its learned length is %d to %d",
			quote(value), utf8.RuneCountInString(value), p.Length[0], p.Length[1]))
	} else if value := shape.OffTemplate(p.Template, Values(matches)); value != "" {
		doubts = append(doubts, fmt.Sprintf("has %s, but its examples have the form %q", quote(value), p.Template))
	}
	if len(p.Shape) > 0 && !p.has(heading) {
		if value := headingAmong(matches); value != "" {
			doubts = append(doubts, fmt.Sprintf("has %s, which looks like a heading among its values", quote(value)))
		}
	}
	if p.Count[1] == 1 {
		if value := p.outlier(matches); value != "" {
			doubts = append(doubts, fmt.Sprintf("was learned as one value, but has both %s and the unlike %s", quote(matches[0].Value), quote(value)))
		}
	}
	return doubts
}

// unlike returns a value that does not fit. A third of a list need not, like
// "On request" among prices.
func (p *Profile) unlike(matches []Match, fits func(string) bool) string {
	first, misfits := "", 0
	for _, match := range matches {
		if !fits(match.Value) {
			if misfits++; misfits == 1 {
				first = match.Value
			}
		}
	}
	if p.Count[1] == 1 || 3*misfits > len(matches)+1 {
		return first
	}
	return ""
}

// fitsShape lets a sort pass for its neighbours: "12" for "12 kg", and that for "Room 12 on the left".
func (p *Profile) fitsShape(value string) bool {
	switch sort := shape.SortOf(value); {
	case len(p.Shape) == 0 || p.has(sort):
		return true
	case sort == shape.Figure:
		return p.has(shape.Number) || p.has(shape.Text) || p.has(shape.Link) && !strings.Contains(value, " ")
	case sort == shape.Number:
		return p.has(shape.Figure)
	case sort == shape.Text && p.has(shape.Link):
		return !strings.Contains(value, " ") // a relative link
	case sort == shape.Text:
		return p.has(shape.Figure) && strings.ContainsFunc(value, unicode.IsDigit)
	}
	return false
}

// fitsLength is lax, because a few pages show little of how long a text can be.
func (p *Profile) fitsLength(value string) bool {
	const factor, slack = 5, 30
	length := utf8.RuneCountInString(value)
	return p.Length[1] == 0 || factor*length >= min(p.Length[0], 100) && length <= factor*p.Length[1]+slack
}
