package typed

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cssleuth/cssleuth/internal/base/typed/dates"
)

// identifierWords are in the names of fields whose digits count nothing.
const identifierWords = "|zip|zipcode|postcode|postal|plz|phone|telephone|tel|mobile|fax|sku|isbn|ean|upc|gtin|barcode|code|iban|pin|version|"

// Propose returns the type that all of a column's texts plainly have, or "". The
// field's name only ever speaks against one.
func (c Column) Propose(name string) string {
	texts, proposed := c.filled(), ""
	for _, text := range texts {
		switch kind := typeOf(text); {
		case kind == "":
			return ""
		case proposed == "" || proposed == kind:
			proposed = kind
		case among("|date datetime|datetime date|", proposed+" "+kind):
			proposed = DateTime
		default:
			return ""
		}
	}
	if proposed != Number {
		return proposed
	}
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	if slices.ContainsFunc(words, func(word string) bool { return among(identifierWords, word) }) {
		return ""
	}
	// Whether 1,204 is whole is known only once the format is.
	c.Type = Number
	if r := newNumberReader(c); !slices.ContainsFunc(texts, r.mayHaveFraction) {
		return Integer
	}
	return Number
}

func (r *numberReader) mayHaveFraction(text string) bool {
	number, err := r.number(r.figures[text])
	return err != nil || strings.Contains(number, ".")
}

func typeOf(text string) string {
	const longest = 80
	if len(text) > longest {
		return ""
	}
	if !strings.ContainsFunc(text, unicode.IsDigit) {
		if _, err := readBoolean(text, ""); err == nil {
			return Boolean
		}
		return ""
	}
	f, err := figureIn(text)
	_, point := f.under('.')
	_, comma := f.under(',')
	switch rest := strings.TrimSpace(f.before) + strings.TrimSpace(f.after); {
	case err != nil || !point && !comma:
	case f.leads && unicode.IsLetter(lastRune(f.sign)) && !strings.ContainsAny(text, " .,"): // K1 is a code
	case f.sign != "" && strings.Trim(rest, "-.,*()") == "":
		return Money
	case (rest == "" || rest == "-" || rest == "%" || rest == "-%") && !f.isIdentifier():
		return Number
	}
	return string(dates.KindOf(text))
}

// isIdentifier reports whether the digits look like a code or a telephone number.
func (f figure) isIdentifier() bool {
	const shortestTelephone = 9
	digits := len(f.digits) - strings.Count(f.digits, " ") - strings.Count(f.digits, ".") - strings.Count(f.digits, ",")
	leadingZero := len(f.digits) > 1 && f.digits[0] == '0' && !strings.ContainsAny(f.digits[1:2], ".,")
	return leadingZero || digits > floatDigits || digits >= shortestTelephone && !strings.ContainsAny(f.digits, ".,")
}
