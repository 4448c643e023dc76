package recipe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/typed"
	"github.com/cssleuth/cssleuth/page"
)

// The confidence below which a field is a guess. The values of a list also vouch for each other.
const sureEnough, sureEnoughForList = 0.5, 0.3

// Learn sets the field's Profile and CrossCheck from what it finds on the samples,
// and drops the Witnesses that do not bear that out. A sample needs no examples.
func (f *Field) Learn(samples []Sample) error {
	var all, lessons []lesson
	for _, sample := range samples {
		matches, err := f.Apply(sample.Page)
		if err != nil {
			return err
		}
		if all = append(all, lesson{sample, matches}); len(matches) > 0 {
			lessons = append(lessons, lesson{sample, matches})
		}
	}
	f.Profile, f.CrossCheck = nil, nil
	if len(lessons) > 0 {
		f.Profile, f.CrossCheck = learnProfile(lessons), learnCrossCheck(all)
		f.Profile.Label, f.Profile.Headers = learnLabel(f.Selector, lessons), f.learnHeaders(lessons)
		f.Profile.Ragged = f.Column != "" && slices.ContainsFunc(lessons, func(l lesson) bool { return isRagged(l.matches) })
		if f.Profile.Label == "" {
			f.Profile.Caption = learnCaption(f.Selector, lessons)
		}
	}
	f.Witnesses = f.provenWitnesses(all)
	return nil
}

// A lesson is a sample and what the rule found on it.
type lesson struct {
	Sample
	matches []Match
}

// IsGuess reports whether the field's confidence is so low that its values are in
// doubt unless a witness or the cross-check supports them.
func (f Field) IsGuess() bool {
	return 0 < f.Confidence && f.Confidence < sureEnough && (!f.isList() || f.Confidence < sureEnoughForList)
}

// Doubts is [Recipe.Doubts] for a recipe without rows.
func (f Field) Doubts(p *page.Page, matches []Match) []string {
	return new(Recipe).Doubts(f, p, matches)
}

// Doubts gives the reasons, if any, to distrust what a field found on a page. Each
// reads on from the field's name. No matches are in doubt only if witnesses have values.
func (r *Recipe) Doubts(f Field, p *page.Page, matches []Match) []string {
	if len(matches) == 0 {
		return r.doubtAbsence(f, p)
	}
	if doubt := cmp.Or(f.inDoubt(p, matches), r.elementDoubt(f, matches), f.columnDoubt(matches)); doubt != "" {
		return []string{doubt}
	}
	if f.Element != nil {
		f.Profile = nil // what a control holds may look as it likes
	}
	v := f.vote(p, r.filterFor(f, p), Values(matches))
	switch {
	case v.lost(0):
		return append(f.profileDoubts(matches), v.dissent...)
	case v.stated:
		return nil // what the page itself vouches for may look as it likes
	case f.IsGuess() && v.support == 0 && !f.Remembered.describes(matches):
		return append(f.profileDoubts(matches), fmt.Sprintf(
			"has %s from a guess, of confidence %.2f, that nothing on the page supports; "+
				"discover it again with an example from this page too, or check the rule and remove its confidence",
			quoteSome(Values(matches)), f.Confidence))
	}
	return f.profileDoubts(matches)
}

// profileDoubts leaves out what a field's type reads as null, such as "-", which has no shape to keep.
func (f Field) profileDoubts(matches []Match) []string {
	if f.Type != "" {
		if matches = slices.DeleteFunc(slices.Clone(matches), func(m Match) bool { return typed.IsNull(m.Value) }); len(matches) == 0 {
			return nil
		}
	}
	return f.Profile.doubts(matches)
}

func (r *Recipe) doubtAbsence(f Field, p *page.Page) []string {
	values, _ := r.WitnessedValues(f, p)
	// Where an optional field is left out, something else takes its position.
	if len(values) == 0 || f.Optional && f.Profile != nil && !slices.ContainsFunc(values, f.Profile.fitsShape) {
		return nil
	}
	return []string{fmt.Sprintf("has no value, but its witnesses give %s; repair can start from there", quoteSome(values))}
}

// quote shows the start of a value in a message.
func quote(value string) string {
	const most = 60
	if letters := []rune(value); len(letters) > most {
		value = string(letters[:most]) + "…"
	}
	return fmt.Sprintf("%q", value)
}

// quoteSome shows the first few of some values.
func quoteSome(values []string) string {
	const most = 3
	values = distinct(values)
	var quoted []string
	for _, value := range values[:min(len(values), most)] {
		quoted = append(quoted, quote(value))
	}
	shown := strings.Join(quoted, ", ")
	if len(values) > most {
		shown += fmt.Sprintf(" and %d more", len(values)-most)
	}
	return shown
}
