package tables

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/lazy"
	"github.com/cssleuth/cssleuth/internal/base/typed"
)

// A textKind is what most of a column's texts stand for.
type textKind int

const (
	words    textKind = iota
	codes             // digits that count nothing
	versions          // such as 1.9 and 1.10
	amounts
	isoDates
	otherDates
)

// A profile is what a column's texts show about it.
type profile struct {
	kind   textKind
	texts  []string
	reader typed.Reader
	// currencies are the signs or codes of the amounts.
	currencies []string
	// doubts are for whoever uses the reader.
	doubts []string
}

var (
	isoDate = lazy.Regexp(`^(\d{4}-\d\d(-\d\d|$)|\d\d:\d\d(:\d\d)?$)`)
	// measure matches a number with a unit, such as 1.7 l, 12 reviews or from £9.
	measure = lazy.Regexp(`^(0|0[.,]\d+|[1-9][\d.,]*)\s?[^\d\s_]+$|^\d[\d.,]* \D+ \d+\D*$|^\D{0,12}\p{Sc} ?\d[\d.,]*\D{0,12}$`)
)

// proposedType takes +5 for a number too.
func proposedType(name string, texts ...string) string {
	unsigned := make([]string, len(texts))
	for i, text := range texts {
		unsigned[i] = strings.TrimPrefix(text, "+")
	}
	return typed.Column{Texts: unsigned}.Propose(name)
}

func kindOf(name, text string) textKind {
	if isoDate().MatchString(text) {
		return isoDates
	}
	switch proposedType(name, text) {
	case typed.Number, typed.Integer, typed.Money:
		return amounts
	case typed.Date, typed.DateTime:
		return otherDates
	}
	switch {
	case strings.Trim(text, "0123456789") == "":
		return codes
	case measure().MatchString(text):
		return amounts
	}
	return words
}

// The formats of numbers, for a column whose values fit both.
const (
	decimalPoint = "1,234.5"
	decimalComma = "1.234,5"
)

func profileOf(name string, texts []string, likelyFormat string) profile {
	const voters = 200
	p := profile{texts: slices.DeleteFunc(slices.Clone(texts), typed.IsNull)}
	votes := map[textKind]int{}
	for i := 0; i < len(p.texts); i += len(p.texts)/voters + 1 {
		votes[kindOf(name, strings.TrimSpace(p.texts[i]))]++
	}
	for _, kind := range []textKind{codes, isoDates, otherDates, amounts} {
		if votes[kind] > 0 && votes[kind] >= votes[p.kind] {
			p.kind = kind
		}
	}
	if len(p.texts) == 0 {
		p.texts = texts
	}
	if p.kind == amounts && areVersions(name, p.texts) {
		p.kind = versions
	}
	if p.kind == isoDates && votes[otherDates] > 0 {
		p.kind = otherDates
	}
	if p.kind == isoDates || p.kind == otherDates {
		column := typed.Column{Type: typed.Date, Texts: p.texts}
		if column.Propose(name) == typed.DateTime {
			column.Type = typed.DateTime
		}
		p.reader = column.Reader()
		return p
	}
	p.readAmounts(name, likelyFormat)
	return p
}

var (
	// twoParts leaves out 9.00 and 1.05, which only an amount would be.
	twoParts    = lazy.Regexp(`^\d+\.(0|[1-9]\d*)$`)
	amountName  = lazy.Regexp(`(?i)price|cost|amount|total|fee|weight|rating|score`)
	versionName = lazy.Regexp(`(?i)(^|[^a-z])(ver|version|release|revision|section|chapter|clause)$`)
)

// areVersions reports whether texts such as 1.10 are labels, whose last zero counts.
// The evidence is the column's name, or that 1.1 is there too.
func areVersions(name string, texts []string) bool {
	if amountName().MatchString(name) || slices.ContainsFunc(texts, func(text string) bool { return !twoParts().MatchString(text) }) {
		return false
	}
	spellings := map[string]string{}
	for _, text := range texts {
		number := strings.TrimRight(text, "0")
		other, seen := spellings[number]
		if seen && other != text || versionName().MatchString(name) && number != text && !strings.HasSuffix(number, ".") {
			return true
		}
		spellings[number] = text
	}
	return false
}

func (p *profile) readAmounts(name, likelyFormat string) {
	p.reader = typed.Column{Type: typed.Number, Texts: p.texts}.Reader()
	if p.reader.Format == "" {
		// Where no value settles whether 1.204 has thousands, the reader gives none.
		guess := typed.Column{Type: typed.Number, Format: likelyFormat}.Reader()
		if i := slices.IndexFunc(p.texts, func(text string) bool { return p.reader.Value(text) == nil && guess.Value(text) != nil }); i >= 0 {
			p.reader = guess
			p.doubts = append(p.doubts, fmt.Sprintf("nothing settles the decimal mark of %s, so %q was read as %v", name, p.texts[i], guess.Value(p.texts[i])))
		}
	}
	money := typed.Column{Type: typed.Money, Format: p.reader.Format}.Reader()
	found, seen := map[string]bool{}, map[string]bool{}
	for _, text := range p.texts {
		// What stands around the digits decides the currency.
		sign := strings.Trim(text, "0123456789.,")
		if sign == "" || seen[sign] {
			continue
		}
		if amount, ok := money.Value(text).(typed.Amount); ok && amount.Currency != "" {
			seen[sign] = true
			found[amount.Currency] = true
		}
	}
	if p.currencies = slices.Sorted(maps.Keys(found)); len(p.currencies) > 1 {
		p.doubts = append(p.doubts, fmt.Sprintf("%s is in several currencies (%s), which number() does not convert", name, strings.Join(p.currencies, ", ")))
	}
}

func (p profile) example() string { return sampleText(p.texts[0]) }

// sampleText writes the start of a text as SQL, on one line.
func sampleText(text string) string {
	const longest = 32
	text = strings.Join(strings.Fields(strings.ToValidUTF8(text, "\ufffd")), " ")
	if short := fmt.Sprintf("%.*s", longest, text); len(short) < len(text) {
		text = short + "…"
	}
	return quoted(text)
}
