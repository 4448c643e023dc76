package typed

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// spellings has what shops write and CLDR's symbols lack, and codes newer than its tables.
const spellings = "EUR eur euro euros|USD usd US$ U$S|GBP gbp £|CHF chf Fr SFr|PLN pln zl|CZK czk Kc kč|HUF huf|RON lei Lei LEI|BGN лв|RSD din дин RSD|" +
	"RUB р Р руб Руб рублей рубля рубль|UAH грн|KZT тг тенге|TRY TL|INR Rs ₹|PKR Rs|LKR Rs|NPR Rs|IDR Rp|VND đ Đ VNĐ vnđ|IRT تومان|IRR ريال ریال|SAR ريال|" +
	"THB บาท|CNY 元 RMB ¥|TWD 元|JPY 円 ¥|KRW 원|SGD S$|CAD C$|AUD AU$|DKK kr Kr|SEK kr Kr|NOK kr Kr|ISK kr Kr|KWD KD|BHD BD|JOD JD|LYD LD|PEN S/|" +
	"VES VES|MRU MRU|SLE SLE|ZWG ZWG|XCG XCG|BTC BTC ₿"

// signs has the codes that each sign or code may stand for.
var signs = sync.OnceValue(func() map[string][]string {
	table := map[string][]string{}
	add := func(sign, code string) {
		if sign = strings.TrimSuffix(plain(sign), "."); !slices.Contains(table[sign], code) {
			table[sign] = append(table[sign], code)
		}
	}
	english := message.NewPrinter(language.English)
	for query := currency.Query(currency.Historical); query.Next(); {
		unit := query.Unit()
		add(unit.String(), unit.String())
		if _, ended := query.To(); !ended {
			base, _ := language.Make("und-" + query.Region().String()).Base()
			home, _ := language.Compose(base, query.Region())
			add(english.Sprint(currency.Symbol(unit)), unit.String())
			add(english.Sprint(currency.NarrowSymbol(unit)), unit.String())
			add(message.NewPrinter(home).Sprint(currency.Symbol(unit)), unit.String())
		}
	}
	for line := range strings.SplitSeq(spellings, "|") {
		words := strings.Fields(line)
		for _, sign := range words[1:] {
			add(sign, words[0])
		}
	}
	// Other pounds and dollars are told from these by a letter or a code.
	table["£"] = []string{"GBP"}
	return table
})

// longestSign is in bytes.
const longestSign = 16

// signAt returns the longest sign of a currency at the start of a text, or else at its end, and the rest.
func signAt(text string, start bool) (sign, rest string) {
	for size := min(len(text), longestSign); size > 0; size-- {
		cut := size
		if sign, rest = text[:size], text[size:]; !start {
			cut = len(text) - size
			sign, rest = text[cut:], text[:cut]
		}
		splitsWord := isSpelled(lastRune(text[:cut])) && isSpelled(firstRune(text[cut:]))
		if sign = strings.TrimSuffix(sign, "."); !splitsWord && signs()[sign] != nil {
			return sign, rest
		}
	}
	return "", text
}

// isSpelled reports whether r is a letter of a script that puts spaces between words.
func isSpelled(r rune) bool {
	return unicode.IsLetter(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

func firstRune(s string) rune { r, _ := utf8.DecodeRuneInString(s); return r }
func lastRune(s string) rune  { r, _ := utf8.DecodeLastRuneInString(s); return r }

// currencyOf returns the code that a sign stands for, given the field's currency and
// the page's. A shared sign that neither settles stays as it is.
func currencyOf(sign, ofField, ofPage string) string {
	if sign == "" {
		return ofField
	}
	switch codes := signs()[sign]; {
	case len(codes) == 1:
		return codes[0]
	case slices.Contains(codes, ofField):
		return ofField
	case slices.Contains(codes, ofPage):
		return ofPage
	}
	return sign
}

// decimalsOf returns how many decimals a currency's prices have.
func decimalsOf(code string) int {
	unit, err := currency.ParseISO(code)
	if err != nil {
		if code == "BTC" {
			return 8
		}
		return 2
	}
	decimals, _ := currency.Standard.Rounding(unit)
	return decimals
}

// A locale is what CLDR says of a page's language. It is empty for an unknown one.
type locale struct {
	decimal byte
	// likely is the currency of the language's main country, and currency is
	// the same unless the language is of many countries and names none.
	likely, currency string
}

func localeOf(name string) (l locale) {
	tag, err := language.Parse(name)
	if index, _ := language.CompactIndex(tag); err != nil || index == 0 {
		return l
	}
	if l.decimal = '.'; strings.Contains(message.NewPrinter(tag).Sprintf("%.1f", 0.5), ",") {
		l.decimal = ','
	}
	base, _ := tag.Base()
	region, stated := tag.Region()
	if unit, found := currency.FromRegion(region); found {
		if l.likely = unit.String(); stated == language.Exact || !among("|en|es|fr|pt|ar|", base.String()) {
			l.currency = l.likely
		}
	}
	return l
}
