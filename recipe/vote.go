package recipe

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/page"
)

// A stance is what a witness makes of a field's values.
type stance int

const (
	abstains stance = iota
	supports
	dissents
)

// A vote is what a field's cross-check and witnesses make of its values on a page.
type vote struct {
	support int
	// dissent has the objection of each that dissents.
	dissent []string
	// stated is true if JSON-LD gives the very same values.
	stated bool
}

// lost reports whether the values are outvoted, or would be by so many more dissenters.
func (v vote) lost(more int) bool { return len(v.dissent)+more > v.support }

func (v *vote) count(s stance, objection func() string) {
	switch s {
	case supports:
		v.support++
	case dissents:
		v.dissent = append(v.dissent, objection())
	case abstains:
	}
}

// vote hears the cross-check, then each witness until the rest cannot change the outcome.
func (f Field) vote(p *page.Page, rows *rowFilter, values []string) (v vote) {
	if source, stated := f.stated(p); len(stated) > 0 {
		objection := disagreement(source, values, stated, f.isList())
		v.stated = objection == "" && source.JSON != "" && len(values) == len(stated)
		v.count(statedStance(objection, values, stated), func() string { return objection })
		if objection != "" && (f.isList() || len(stated) > 1) {
			return v // rules for the same markup all miss the same part of a list
		}
	}
	if len(f.Witnesses) == 0 {
		return v
	}
	for i, witness := range f.Witnesses {
		left := len(f.Witnesses) - i
		if len(v.dissent) > v.support+left || !v.lost(left) && (v.support > 0 || !f.IsGuess()) {
			break
		}
		theirs := rows.values(p, witness)
		v.count(f.stanceOf(values, theirs), func() string { return objection(witness, values, theirs) })
	}
	return v
}

func statedStance(objection string, values, stated []string) stance {
	switch {
	case objection != "":
		return dissents
	case max(len(values), len(stated)) > mostCompared, len(stated) > 1 && len(distinct(values)) == 1:
		return abstains
	}
	return supports
}

// A valueSet holds folded values.
type valueSet map[string]bool

func setOf(values []string) valueSet {
	set := make(valueSet, len(values))
	for _, value := range values {
		set[fold.String(value)] = true
	}
	return set
}

// lacking returns the first of some values that is not in the set, or "".
func (s valueSet) lacking(values []string) string {
	for _, value := range values {
		if !s[fold.String(value)] {
			return value
		}
	}
	return ""
}

func (f Field) stanceOf(own, theirs []string) stance {
	ownSet, theirSet := setOf(own), setOf(theirs)
	// A wider element reads a badge or a unit with the value. More digits make another number.
	widens := func(own, theirs string) bool {
		before, after, found := strings.Cut(fold.String(theirs), fold.String(own))
		return found && !strings.ContainsFunc(before+after, unicode.IsDigit)
	}
	switch {
	case len(theirs) == 0:
		return abstains
	case maps.Equal(ownSet, theirSet):
		return supports
	case len(ownSet) == 1 && !f.isList() && theirSet.lacking(own) == "", slices.EqualFunc(own, theirs, widens):
		return abstains
	}
	return dissents
}

// isList reports whether the field was learned with several values on a page, other
// than copies of one.
func (f Field) isList() bool {
	copies := f.Remembered != nil && len(f.Remembered.Values) > 1 && len(distinct(f.Remembered.Values)) == 1
	return f.Profile != nil && f.Profile.Count[1] > 1 && !copies
}

// objection says how a witness's values differ from the field's.
func objection(witness Rule, values, theirs []string) string {
	const advice = "; if the field is right, or was edited by hand, remove that witness"
	extra, lacking := setOf(theirs).lacking(values), setOf(values).lacking(theirs)
	switch {
	case extra == "":
		return fmt.Sprintf("has %s and lacks %s, which its witness %s gives%s", quoteSome(values), quote(lacking), witness.Selector, advice)
	case lacking == "":
		return fmt.Sprintf("has %s, but its witness %s gives only %s%s", quote(extra), witness.Selector, quoteSome(theirs), advice)
	}
	return fmt.Sprintf("has %s, but its witness %s gives %s%s", quote(extra), witness.Selector, quote(lacking), advice)
}

// WitnessedValues returns the values that a field's witnesses give on a page, and how many
// give them. There are none unless all that find something agree, the cross-check too.
// A field that has a confidence or witnesses takes the cross-check's values if they
// are the only ones.
func (r *Recipe) WitnessedValues(f Field, p *page.Page) (values []string, witnesses int) {
	if len(f.Witnesses) == 0 && f.Confidence == 0 {
		return nil, 0
	}
	rows := r.filterFor(f, p)
	for _, witness := range f.Witnesses {
		switch theirs := rows.values(p, witness); {
		case len(theirs) == 0:
		case witnesses == 0:
			values, witnesses = theirs, 1
		case maps.Equal(setOf(values), setOf(theirs)):
			witnesses++
		default:
			return nil, 0
		}
	}
	switch source, stated := f.stated(p); {
	case len(stated) == 0:
		return values, witnesses
	case witnesses == 0:
		return stated, 1
	case disagreement(source, values, stated, f.isList()) == "":
		return values, witnesses + 1
	}
	return nil, 0
}

// provenWitnesses returns those that support the field on some page and dissent on none.
func (f Field) provenWitnesses(lessons []lesson) (proven []Rule) {
	for _, witness := range f.Witnesses {
		var stances []stance
		for _, l := range lessons {
			theirs, _ := witness.Apply(l.Page) // one that cannot be applied finds nothing
			stances = append(stances, f.stanceOf(Values(l.matches), Values(theirs)))
		}
		repeats := slices.Contains(f.rules(), witness) || slices.Contains(f.CrossCheck, witness) || slices.Contains(proven, witness)
		if !repeats && slices.Contains(stances, supports) && !slices.Contains(stances, dissents) {
			proven = append(proven, witness)
		}
	}
	return proven
}
