// Package typed reads the texts of a field as numbers, money, dates or booleans.
//
// A format is decided once for all the texts, so that 1.204 is never guessed cell by cell.
package typed

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/typed/dates"
)

// The types that a field may have.
const (
	Number   = "number"   // float64
	Integer  = "integer"  // int64
	Money    = "money"    // Amount
	Date     = "date"     // an ISO 8601 string
	DateTime = "datetime" // an ISO 8601 string
	Time     = "time"     // an ISO 8601 string
	Boolean  = "boolean"  // bool
)

// Types returns the names of the types.
func Types() []string { return []string{Number, Integer, Money, Date, DateTime, Time, Boolean} }

// An Amount is a sum of money.
type Amount struct {
	Amount float64 `json:"amount"`
	// Currency is an ISO 4217 code, or the page's own sign where several currencies share
	// it, as they do $. It is empty if the page names none.
	Currency string `json:"currency"`
}

// Check reports what is wrong with a type and its format, if anything.
func Check(kind, format string) error {
	switch kind {
	case "":
		if format != "" {
			return errors.New("format says how a type is written: add type, or remove format")
		}
	case Number, Integer, Money:
		_, err := parseNotation(format, kind)
		return err
	case Date, DateTime, Time:
		if !slices.Contains([]dates.Order{"", dates.DMY, dates.MDY, dates.YMD}, dates.Order(format)) {
			return fmt.Errorf("format is %q: give the order of day, month and year, as dmy, mdy or ymd", format)
		}
	case Boolean:
		if yes, no, _ := strings.Cut(format, "/"); format != "" && (word(yes) == "" || word(no) == "" || word(yes) == word(no)) {
			return fmt.Errorf("format is %q: give the words for true and false, as in In stock/Sold out", format)
		}
	default:
		return fmt.Errorf("type is %q: use one of %s", kind, strings.Join(Types(), ", "))
	}
	return nil
}

// A Column is the texts of one field, and what is known of how they are written.
type Column struct {
	// Type and Format have passed Check.
	Type, Format string
	// Language is the page's BCP 47 tag, if it states one.
	Language string
	// Data is true of texts for programs, such as JSON, whose numbers follow no language.
	Data  bool
	Texts []string
}

// A Reader reads a column's texts in one format.
type Reader struct {
	// Format is the column's own, completed by what its texts showed or needed.
	Format string

	column Column
	read   func(text string) (any, error)
}

// Reader decides the column's format.
func (c Column) Reader() Reader {
	r := Reader{Format: c.Format, column: c}
	switch c.Type {
	case Boolean:
		r.read = func(text string) (any, error) { return readBoolean(text, c.Format) }
	case Date, DateTime, Time:
		format, _ := dates.Learn(c.filled(), dates.Order(c.Format), c.Language)
		r.Format, r.read = string(format.Order), func(text string) (any, error) {
			value, err := format.Read(text, dates.Kind(c.Type))
			if errors.Is(err, dates.ErrAmbiguous) {
				err = fmt.Errorf("%w; give the field the format dmy, mdy or ymd", err)
			}
			return value, err
		}
	default:
		numbers := newNumberReader(c)
		r.Format, r.read = cmp.Or(numbers.learned(), c.Format), numbers.read
	}
	return r
}

// filled returns the texts that stand for a value.
func (c Column) filled() []string { return slices.DeleteFunc(slices.Clone(c.Texts), IsNull) }

// Value returns what a text stands for, or nil if that is nothing or it is unreadable.
func (r Reader) Value(text string) any {
	value, _ := r.valueOf(text)
	return value
}

func (r Reader) valueOf(text string) (any, error) {
	value, err := r.read(text)
	switch {
	case err == nil:
		return value, nil
	case IsNull(text):
		return nil, nil
	}
	return nil, err
}

// Values reads the whole column. The doubt, if any, continues a sentence about the field.
func (r Reader) Values() (values []any, doubt string) {
	values = make([]any, len(r.column.Texts))
	unread := 0
	for i, text := range r.column.Texts {
		var err error
		if values[i], err = r.valueOf(text); err != nil {
			if unread++; unread == 1 {
				doubt = fmt.Sprintf("%.60q: %v", text, err)
			}
		}
	}
	switch {
	case unread == 1:
		doubt = fmt.Sprintf("has a value that is null as %s, %s", r.column.Type, doubt)
	case unread > 1:
		doubt = fmt.Sprintf("has %d values that are null as %s, such as %s", unread, r.column.Type, doubt)
	}
	return values, doubt
}
