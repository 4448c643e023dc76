// Package typed reads the texts of a field as numbers, money, dates or booleans.
//
// A format is decided once for all the texts, so that 1.204 is never guessed cell by cell.
package typed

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
