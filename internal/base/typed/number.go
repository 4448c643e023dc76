package typed

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// floatDigits is how many digits a float64 always holds.
const floatDigits = 15

// A notation is the format of numbers. Either part may be unknown.
type notation struct {
	decimal  byte
	currency string
}

// parseNotation reads a sample number, and for money a currency's code, as in "1.234,5 EUR".
func parseNotation(format, kind string) (n notation, err error) {
	sample := plain(format)
	if at := len(sample) - len("EUR"); kind == Money && at >= 0 && slices.Contains(signs()[sample[at:]], sample[at:]) {
		sample, n.currency = strings.TrimSpace(sample[:at]), sample[at:]
	}
	if sample == "" {
		return n, nil
	}
	if n.decimal, _ = (figure{digits: sample}).proves(); n.decimal == 0 || figurePattern().FindString(sample) != sample {
		return n, fmt.Errorf("format is %q: write 1,234.5 or 1.234,5, and for money a code if you like, as in 1,234.5 USD", format)
	}
	return n, nil
}

func (n notation) String() string {
	return strings.TrimSpace(map[byte]string{'.': "1,234.5", ',': "1.234,5"}[n.decimal] + " " + n.currency)
}

// A numberReader reads numbers, integers or money.
type numberReader struct {
	kind string
	notation
	locale locale
	// given is true if the decimal mark is the recipe's. disputed is true if some value goes against the mark.
	given, disputed bool
	// someBare is true if some figure has no brackets, so that brackets mean something.
	someBare bool
	// figures saves finding each again.
	figures map[string]figure
}

// newNumberReader takes the decimal mark from the format, else from the values that
// can be read in one way only, else from the language and the currency.
func newNumberReader(c Column) *numberReader {
	r := &numberReader{kind: c.Type, locale: localeOf(c.Language), figures: map[string]figure{}}
	r.notation, _ = parseNotation(c.Format, c.Type)
	if r.given = r.decimal != 0; c.Data {
		r.locale.decimal = 0
	}
	votes := map[byte]int{}
	var open []figure
	for _, text := range c.Texts {
		f, err := figureIn(text)
		if err != nil {
			continue
		}
		r.figures[text], r.someBare = f, r.someBare || !f.bracketed
		decimal, ambiguous := f.proves()
		if votes[decimal]++; ambiguous {
			open = append(open, f)
		}
	}
	switch {
	case r.given:
	case votes['.'] > votes[',']:
		r.decimal = '.'
	case votes[','] > votes['.']:
		r.decimal = ','
	case votes['.'] > 0:
		r.decimal = cmp.Or(r.locale.decimal, '.')
	default:
		r.decimal = r.inferred(open)
	}
	r.disputed = r.decimal != 0 && votes[otherMark(r.decimal)] > 0
	return r
}

func otherMark(mark byte) byte { return '.' + ',' - mark }

// inferred returns the decimal mark on which the figures like 1.204 agree, or 0.
func (r *numberReader) inferred(open []figure) (decimal byte) {
	for _, f := range open {
		switch mark := r.inferredFrom(f); {
		case decimal == 0:
			decimal = mark
		case mark != 0 && mark != decimal:
			return 0
		}
	}
	return decimal
}

func (r *numberReader) inferredFrom(f figure) byte {
	mark := f.digits[len(f.digits)-len(".204")]
	grouping := otherMark(mark) // the decimal mark, if this one sets off thousands
	code := currencyOf(f.sign, r.currency, r.locale.likely)
	switch decimals := decimalsOf(code); {
	case f.power != 0 || decimals > 2:
		return r.locale.decimal
	case code == "" && r.kind == Integer && r.locale.decimal != mark:
		return grouping
	case code == "" && r.kind == Integer:
		return 0
	case code == "":
		return r.locale.decimal
	case decimals == 0 || r.locale.decimal == grouping:
		return grouping
	}
	// Prices seldom have three decimals, but small ones may: fuel, or a price by the unit.
	isSmall := len(f.digits) == len("1.204")
	switch {
	case r.locale.decimal == mark && code == r.locale.likely && isSmall:
		return mark
	case r.locale.decimal == mark:
		return 0
	case isSmall && (mark == '.' && (f.sign == "$" || f.sign == "£") || mark == ',' && f.sign == "€" && !f.leads):
		return 0
	}
	return grouping
}

// learned returns the format to keep for other pages, or "".
func (r *numberReader) learned() string {
	if r.given || r.disputed {
		return ""
	}
	return r.String()
}

func (r *numberReader) read(text string) (any, error) {
	f, found := r.figures[text]
	if !found {
		var err error
		if f, err = figureIn(text); err != nil {
			return nil, err
		}
	}
	number, err := r.number(f)
	if err != nil {
		return nil, err
	}
	digits := strings.Trim(strings.ReplaceAll(number, ".", ""), "-0")
	number += "e" + strconv.Itoa(f.power)
	if r.kind == Integer {
		exact, ok := new(big.Rat).SetString(number)
		if !ok || !exact.IsInt() || !exact.Num().IsInt64() {
			return nil, errors.New("it is no whole number of up to 18 digits; use the type number, or none")
		}
		return exact.Num().Int64(), nil
	}
	value, err := strconv.ParseFloat(number, 64)
	// The last digits of a long fraction are noise, but those of a long whole number are not.
	if err != nil || len(digits) > floatDigits && max(value, -value) >= 1e13 {
		return nil, errors.New("it has more digits than a number holds; leave the field without a type")
	}
	switch {
	case r.kind == Number:
		return value, nil
	case strings.HasPrefix(strings.TrimSpace(f.after), "%"):
		return nil, errors.New("it is a percentage")
	}
	return Amount{value, currencyOf(f.sign, r.currency, r.locale.currency)}, nil
}

// number returns a figure in Go's notation, with its sign and without its power.
func (r *numberReader) number(f figure) (string, error) {
	proved, ambiguous := f.proves()
	number, ok := f.under(cmp.Or(r.decimal, '.'))
	switch {
	case ambiguous && r.decimal == 0:
		return "", errors.New("nothing settles which mark is the decimal one; give the field the format 1,234.5 or 1.234,5")
	case ambiguous && r.disputed:
		return "", errors.New("the field's values disagree on the decimal mark")
	case !ok && proved != 0 && r.given:
		return "", fmt.Errorf("it contradicts the field's format, %s", r.notation)
	case !ok && proved != 0:
		return "", errors.New("its decimal mark is not that of the field's other values")
	case !ok:
		return "", errors.New("its digits are not grouped as a number's are")
	}
	// Accounts put losses in brackets, and shops the number of reviews.
	isLoss := f.bracketed && (r.someBare || r.kind == Money || f.sign != "")
	if f.bracketed && !isLoss && strings.Contains(number, ".") {
		return "", errors.New("its brackets may or may not be a minus; cut them off with pattern")
	}
	if (f.negative || isLoss) && strings.Trim(number, "0.") != "" {
		number = "-" + number
	}
	return number, nil
}
