package dates

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/cssleuth/cssleuth/internal/base/lazy"
)

// clockMark stands in a text where its time was cut out. normalize leaves no capitals.
const clockMark = "T"

// A token is a number, a word, or a letter of a script that has no spaces.
type token struct {
	key    string // a number's has no leading zeros
	before string // the punctuation since the last token, without spaces
	digits int    // 0 for a word
	value  int
}

// normalize gives text in lower case with ASCII digits, and without accents or invisible marks.
func normalize(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r >= 0x300 && r <= 0x36f, r >= 0x64b && r <= 0x655, unicode.Is(unicode.Cf, r):
			return -1
		case unicode.IsSpace(r):
			return ' '
		case r > unicode.MaxASCII && unicode.IsDigit(r):
			zero := r // Unicode keeps digits in runs from 0 to 9
			for unicode.IsDigit(zero - 1) {
				zero--
			}
			return '0' + (r-zero)%10
		case r == '−', r == '‐':
			return '-'
		}
		return unicode.ToLower(unicode.ToUpper(r)) // by way of capitals, for ı and ς
	}, norm.NFKD.String(text)))
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func isLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) }

func isUnspaced(r rune) bool {
	return r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Khmer)
}

func tokenize(text string) (tokens []token) {
	runes, before := []rune(text), ""
	for start, end := 0, 0; start < len(runes); start = end {
		first := runes[start]
		for end++; end < len(runes); end++ {
			next := runes[end]
			number, word := isDigit(first) && isDigit(next), isLetter(first) && isLetter(next)
			if !number && (!word || isUnspaced(first) || isUnspaced(next)) {
				break
			}
		}
		t := token{key: string(runes[start:end]), before: before}
		switch {
		case isDigit(first):
			t.digits, t.value = end-start, atoi(t.key)
			t.key = strconv.Itoa(t.value)
		case !isLetter(first):
			before += strings.TrimSpace(t.key)
			continue
		}
		tokens, before = append(tokens, t), ""
	}
	return tokens
}

// atoi gives 0 for no digits.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

var (
	hanNumber   = lazy.Regexp(`[〇零一二三四五六七八九十]+[年月日号號]`)
	markedDate  = lazy.Regexp(`(\d{4}) *[年년] *(\d\d?) *[月월] *(\d\d?) *[日일号號]?`)
	compactDate = lazy.Regexp(`^(\d{4})(\d\d)(\d\d)(?:$|(t\d\d)(\d\d)(\d\d))`)
)

// separated rewrites 2016年3月20日, 二〇一六年三月二十日 and 20160320 as 2016-3-20.
func separated(text string) string {
	if strings.ContainsAny(text, "年년") {
		return markedDate().ReplaceAllString(hanNumber().ReplaceAllStringFunc(text, fromHan), " $1-$2-$3 ")
	}
	m := compactDate().FindStringSubmatch(text)
	if m == nil {
		return text
	}
	day := strings.Join(m[1:4], "-")
	if m[4] == "" {
		return day
	}
	return day + strings.Join(m[4:], ":") + text[len(m[0]):]
}

// fromHan rewrites a number in Han numerals and keeps the unit that ends it.
func fromHan(text string) string {
	runes := []rune(text)
	n, tens := 0, 0
	for _, r := range runes[:len(runes)-1] {
		if r == '十' {
			n, tens = 0, max(n, 1)*10
		} else {
			n = n*10 + max(strings.IndexRune("〇一二三四五六七八九", r), 0)/len("〇")
		}
	}
	return strconv.Itoa(tens+n) + string(runes[len(runes)-1])
}
