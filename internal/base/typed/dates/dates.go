// Package dates reads dates and times as pages write them, and gives ISO 8601.
// The order of day, month and year is decided once for a field, never by cell.
package dates

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// An Order is that of the numbers in 03/04/05. The zero Order is unknown.
type Order string

// The orders, as a recipe's format spells them.
const (
	DMY Order = "dmy"
	MDY Order = "mdy"
	YMD Order = "ymd"
)

// A Kind is what to read from a text, as a recipe's type spells it.
type Kind string

// The kinds.
const (
	Date     Kind = "date"     // 2024-09-03
	DateTime Kind = "datetime" // 2024-09-03T16:05:00, then Z or +02:00 if the text states a zone; or the day alone
	Time     Kind = "time"     // 16:05:00, and the zone likewise
)

// ErrAmbiguous is the error for a text that gives different days in different orders.
var ErrAmbiguous = errors.New("nothing settles the order of day, month and year")

var (
	errNoDay    = errors.New("it is not one date with a day, a month and a year")
	errNoTime   = errors.New("it is not one time of day")
	errLanguage = errors.New("its words mean different things in different languages")
)

// A Format is how a field writes its dates.
type Format struct {
	Order    Order
	Language string // the page's BCP 47 tag, or ""

	monthsIn string // the languages that know all the field's months, with spaces between
}

// Learn decides the format of a field from all its texts, a hinted or earlier learned order
// (which wins) and the page's language. The Order stays empty if no text needs one, or if nothing
// settles it; in the second case settled is false, and Read fails on the texts that need it.
func Learn(texts []string, hint Order, language string) (format Format, settled bool) {
	format = Format{Order: hint, Language: language}
	possible := []Order{DMY, MDY, YMD}
	var numeric, ambiguous, dotted bool
	var monthsIn []string
	for _, text := range texts {
		readings := format.readings(text, Date)
		if len(readings) == 0 {
			continue
		}
		first := readings[0]
		if first.month != 0 {
			monthsIn = sharedLanguages(monthsIn, readings)
		}
		if days := first.days(); first.needsOrder() && len(days) > 0 {
			possible = slices.DeleteFunc(possible, func(order Order) bool { return days[order].IsZero() })
			_, err := first.day("")
			numeric, ambiguous, dotted = true, ambiguous || errors.Is(err, ErrAmbiguous), dotted || first.separator == "."
		}
	}
	format.monthsIn = strings.Join(monthsIn, " ")
	if hint != "" || !numeric {
		return format, true
	}
	if len(possible) > 1 && ambiguous {
		usual := usualOrders(language, dotted)
		possible = slices.DeleteFunc(possible, func(order Order) bool { return !slices.Contains(usual, order) })
	}
	if len(possible) == 1 {
		format.Order = possible[0]
	}
	return format, format.Order != "" || !ambiguous
}

// sharedLanguages keeps those of languages that have a reading; nil stands for all.
func sharedLanguages(languages []string, readings []reading) []string {
	shared := []string{}
	for _, r := range readings {
		if languages == nil || slices.Contains(languages, r.language) {
			shared = append(shared, r.language)
		}
	}
	return shared
}

// Read gives text in ISO 8601, or an error that says why it is unreadable. Relative dates
// such as "2 days ago" are unreadable, since a page does not say when it was written.
func (f Format) Read(text string, kind Kind) (string, error) {
	var value string
	var failure error
	for _, r := range f.readings(text, kind) {
		switch read, err := r.iso(kind, f.Order); {
		case err != nil:
			failure = cmp.Or(failure, err)
		case value != "" && value != read:
			return "", errLanguage
		default:
			value = read
		}
	}
	switch {
	case value != "":
		return value, nil
	case kind == Time:
		return "", cmp.Or(failure, errNoTime)
	}
	return "", cmp.Or(failure, errNoDay)
}

// KindOf gives the kind that holds all that text states, or "" if text is no date or time.
// It serves to propose a type, so 2020 and 1.2.10 are not dates, while 03/04/2020 is.
func KindOf(text string) Kind {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' }) {
		return ""
	}
	for _, r := range (Format{}).readings(text, DateTime) {
		if r.unknown > 0 || len(r.days()) == 0 || r.mayBeCode() {
			continue
		}
		if _, err := r.time(); err == nil {
			return DateTime
		}
		return Date
	}
	for _, r := range (Format{}).readings(text, Time) {
		if _, err := r.time(); err == nil && r.unknown == 0 && len(r.numbers) == 0 && (r.clock.plain || r.period != nil && r.clock.stated) {
			return Time
		}
	}
	return ""
}
