package recipe

import (
	"fmt"

	"github.com/cssleuth/cssleuth/page"
)

// Learn sets the field's Profile and CrossCheck from what its rule finds on
// the samples. A sample needs no examples.
func (f *Field) Learn(samples []Sample) error {
	var lessons []lesson
	for _, sample := range samples {
		matches, err := f.Apply(sample.Page)
		if err != nil {
			return err
		}
		if len(matches) > 0 {
			lessons = append(lessons, lesson{sample, matches})
		}
	}
	f.Profile, f.CrossCheck = nil, nil
	if len(lessons) > 0 {
		f.Profile, f.CrossCheck = learnProfile(lessons), learnCrossCheck(lessons)
		f.Profile.Label = learnLabel(f.Selector, lessons)
	}
	return nil
}

// A lesson is a sample and what the rule found on it.
type lesson struct {
	Sample
	matches []Match
}

// Doubts gives the reasons, if any, to distrust what the rule found on a page.
// Each reads on from the field's name. No matches give no doubts.
func (f Field) Doubts(p *page.Page, matches []Match) []string {
	if len(matches) == 0 {
		return nil
	}
	values := Values(matches)
	source, stated := f.stated(p)
	if len(stated) > 0 {
		doubt := disagreement(source, values, stated)
		if doubt != "" {
			return append(f.Profile.doubts(matches), doubt)
		}
		if source.JSON != "" && len(values) == len(stated) {
			return nil // what the page itself vouches for may look as it likes
		}
	}
	return f.Profile.doubts(matches)
}

// quote shows the start of a value in a message.
func quote(value string) string {
	const most = 60
	if letters := []rune(value); len(letters) > most {
		value = string(letters[:most]) + "…"
	}
	return fmt.Sprintf("%q", value)
}
