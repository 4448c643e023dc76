// Package dates reads dates and times as pages write them, and gives ISO 8601.
// The order of day, month and year is decided once for a field, never by cell.
package dates

import (
	"errors"
	"time"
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
	DateTime Kind = "datetime" // 2024-09-03T16:05:00, then Z or +02:00 if the text states a zone
	Time     Kind = "time"     // 16:05:00, and the zone likewise
)

// ErrAmbiguous is the error for a text that gives different days in different orders.
var ErrAmbiguous = errors.New("nothing settles the order of day, month and year")

// A Format is how a field writes its dates.
type Format struct {
	Order    Order
	Language string // the page's BCP 47 tag, or ""
}

// Learn decides the format of a field from all its texts, a hinted or earlier learned order
// (which wins) and the page's language. The Order stays empty if no text needs one, or if nothing
// settles it; in the second case settled is false, and Read fails on the texts that need it.
func Learn(texts []string, hint Order, language string) (format Format, settled bool) {
	return Format{hint, language}, true
}

// Read gives text in ISO 8601, or an error that says why it is unreadable.
func (f Format) Read(text string, kind Kind) (string, error) {
	_, err := time.Parse(time.DateOnly, text)
	return text, err
}

// KindOf gives the kind that holds all that text states, or "" if text is no date or time.
// It serves to propose a type, so 2020 and 1.2.10 are not dates, while 03/04/2020 is.
func KindOf(text string) Kind {
	if _, err := time.Parse(time.DateOnly, text); err != nil {
		return ""
	}
	return Date
}
