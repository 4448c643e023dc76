package typed

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/cssleuth/cssleuth/internal/base/lazy"
)

// A figure is the number in a text, before the meaning of its marks is decided.
type figure struct {
	// digits has the marks between them too.
	digits string
	// before and after are the rest of the text, without the currency.
	before, after string
	// sign is that of a currency, and leads is true if it stands before the digits.
	sign  string
	leads bool

	// start and end are the place of the digits in the text.
	start, end int

	negative, bracketed bool
	power               int
}

var (
	// Spaces and apostrophes join only whole groups, so that "2 50" is two numbers.
	figurePattern = lazy.Regexp(`\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+|\b)|\d+(?:[.,]\d+)*`)
	// Shops set cents apart: 35€ 99, or $35 .99.
	centsAfterEuro = lazy.Regexp(`^(\D*\d[\d .]*?) ?€ ?(\d\d)$`)
	centsApart     = lazy.Regexp(`^(\D*\d[\d .,]*?)(?: ([.,]) ?|([.,]) )(\d\d\D*)$`)
	exponent       = lazy.Regexp(`^[eE][-+]?\d{1,3}$`)
	wellGrouped    = lazy.Regexp(`^[1-9]\d{0,2}(?:(?:_\d{3})+|(?:_\d\d)+_\d{3})$`)
)

// mostFigures bounds the work on a text. More are never one value.
const mostFigures = 20

// plain gives a text ASCII digits, marks and spaces.
func plain(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case r < unicode.MaxASCII:
		case unicode.Is(unicode.Cf, r):
			return -1
		case unicode.IsDigit(r):
			zero := r // each script's digits are a run of ten
			for unicode.IsDigit(zero - 1) {
				zero--
			}
			return '0' + (r-zero)%10
		case '！' <= r && r <= '～':
			return r - '！' + '!'
		case r == '￥':
			return '¥'
		case r == '٫':
			return '.'
		case strings.ContainsRune("٬’ʼ´", r):
			return '\''
		case strings.ContainsRune("−‐‑‒–", r):
			return '-'
		}
		return r
	}, text)), " ")
}

// figureIn finds the one number that a text states. Of several, that is the only one with a currency.
func figureIn(text string) (figure, error) {
	if text = plain(text); among(freeWords, word(text)) {
		return figure{digits: "0"}, nil
	}
	found := figuresIn(text)
	if len(found) > 1 {
		joined := centsApart().ReplaceAllString(centsAfterEuro().ReplaceAllString(text, "$1,$2 €"), "$1$2$3$4")
		if whole := figuresIn(joined); len(whole) == 1 && whole[0].sign != "" {
			found, text = whole, joined
		}
	}
	if len(found) == 2 && exponent().MatchString(found[0].after) {
		f := found[0]
		for _, digit := range found[1].digits {
			f.power = f.power*10 + int(digit-'0')
		}
		if f.after[1] == '-' {
			f.power = -f.power
		}
		f.after = ""
		return f, f.readSurroundings()
	}
	if len(found) == 0 {
		return figure{}, errors.New("it has no number")
	}
	several := errors.New("it has several numbers; cut the text to one with after, before or pattern")
	if len(found) > mostFigures {
		return figure{}, several
	}
	if len(found) > 1 {
		for i, f := range found[1:] {
			// A range, or cents that stand apart.
			between := strings.NewReplacer(f.sign, "", found[i].sign, "").Replace(text[found[i].end:f.start])
			if f.digits != found[i].digits && among("||-|—|~|〜|to|bis|до|à|a|", word(between)) {
				return f, several
			}
		}
		// The 2 of m2 is part of a unit.
		found = slices.DeleteFunc(found, figure.isInWord)
	}
	if len(found) > 1 {
		found = slices.DeleteFunc(found, func(f figure) bool { return f.sign == "" })
	}
	if len(found) == 0 || slices.ContainsFunc(found, func(f figure) bool { return f.digits != found[0].digits }) {
		return figure{}, several
	}
	err := found[0].readSurroundings()
	return found[0], err
}

func figuresIn(text string) (found []figure) {
	for _, span := range figurePattern().FindAllStringIndex(text, mostFigures+1) {
		f := figure{digits: text[span[0]:span[1]], before: text[:span[0]], after: text[span[1]:], start: span[0], end: span[1]}
		if rest, cut := strings.CutSuffix(f.before, "."); cut && !unicode.IsLetter(lastRune(rest)) && !strings.ContainsRune("./0123456789", lastRune(rest)) {
			f.digits, f.before = "0."+f.digits, rest
		}
		f.takeCurrency()
		found = append(found, f)
	}
	return found
}

// takeCurrency takes the signs from around the digits, and keeps the one that says most.
func (f *figure) takeCurrency() {
	keep := func(sign string, leads bool) {
		if f.sign == "" || len(signs()[sign]) < len(signs()[f.sign]) {
			f.sign, f.leads = sign, leads
		}
	}
	for range 2 { // as in NZD $5
		before, minus := strings.CutSuffix(f.before, "-")
		if sign, rest := signAt(strings.TrimRight(before, " "), false); sign != "" {
			keep(sign, true)
			if f.before = rest; minus {
				f.before = rest + " -"
			}
		}
		after := strings.TrimLeft(f.after, " ")
		if strings.IndexAny(after, ".,") == 0 { // as in 105,- Kč
			after = strings.TrimLeft(after, " .,-")
		}
		// One letter after a number is more likely a unit, as in 1.5 L.
		if sign, rest := signAt(after, true); len(sign) > 1 || sign == "$" {
			keep(sign, false)
			f.after = " " + rest
		}
	}
}

// isInWord reports whether the digits end a word or a code, such as AB-123.
func (f figure) isInWord() bool {
	return f.sign == "" && isSpelled(lastRune(strings.TrimSuffix(f.before, "-")))
}

// readSurroundings applies what stands beside the digits and changes their value.
func (f *figure) readSurroundings() error {
	before, next := strings.TrimSpace(f.before), firstRune(f.after)
	switch {
	case f.isInWord():
		return errors.New("its digits are part of a word")
	case unicode.Is(unicode.No, firstRune(strings.TrimSpace(f.after))) || unicode.Is(unicode.No, lastRune(before)):
		return errors.New("it has a fraction or raised digits")
	case strings.ContainsRune("<>≤≥", lastRune(before)) || next == '+' && f.sign == "":
		return errors.New("it is a limit, not a value")
	case before == "-" && !strings.HasSuffix(f.before, "-"), strings.HasPrefix(f.after+" ", "- ") && f.sign != "¥":
		return errors.New("its dash may or may not be a minus")
	}
	lead, dashed := strings.CutSuffix(f.before, "-")
	f.negative = dashed && !unicode.IsLetter(lastRune(lead))
	f.bracketed = before == "(" && strings.TrimSpace(f.after) == ")"
	return f.readScale()
}

// readScale applies a word such as million.
func (f *figure) readScale() error {
	after := strings.TrimLeft(f.after, " ")
	rest := strings.TrimLeftFunc(after, isSpelled)
	if rest == after {
		rest = strings.TrimLeft(after, "百千万萬亿億兆천만억")
	}
	scale := strings.TrimSuffix(after, rest)
	sign, _ := signAt(strings.TrimLeft(rest, ". "), true)
	if len(sign) < 2 && sign != "$" {
		sign = ""
	}
	isMoney := f.sign != "" || sign != ""
	power, known := powerOf(strings.ToLower(scale))
	switch {
	case (scale == "k" || scale == "K") && after == f.after && (isMoney || len(f.digits) < 4 || strings.ContainsAny(f.digits, ".,")):
		power, known = 3, true
	case isMoney && (scale == "M" || scale == "m"):
		power = 6
	case scale == "K" && !isMoney:
		known = true // kelvin
	case scale == "M" || scale == "B":
		known = !isMoney && after != f.after
	}
	if !known {
		return errors.New("it is shortened by " + scale + ", which has several meanings")
	}
	if power > 0 && f.sign == "" {
		f.sign = sign
	}
	f.power += power
	return nil
}

// under returns the figure in Go's notation, if it is well formed with this decimal mark.
func (f figure) under(decimal byte) (number string, ok bool) {
	whole, fraction, hasFraction := strings.Cut(f.digits, string(decimal))
	if strings.ContainsAny(fraction, "., '") {
		return "", false
	}
	if at := strings.IndexAny(whole, "., '"); at >= 0 {
		mark := whole[at : at+1]
		if !wellGrouped().MatchString(strings.ReplaceAll(whole, mark, "_")) {
			return "", false
		}
		whole = strings.ReplaceAll(whole, mark, "")
	}
	if hasFraction {
		whole += "." + fraction
	}
	return whole, true
}

// proves returns the decimal mark that alone makes sense of the figure, or 0. It is
// ambiguous if each mark gives another number.
func (f figure) proves() (decimal byte, ambiguous bool) {
	withPoint, point := f.under('.')
	withComma, comma := f.under(',')
	switch {
	case point == comma:
		return 0, withPoint != withComma
	case point:
		return '.', false
	}
	return ',', false
}
