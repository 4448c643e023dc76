package output

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cssleuth/cssleuth/internal/base/typed"
)

// exactBelow bounds the whole numbers of which a spreadsheet keeps every digit.
const exactBelow = 1e15

// leastWidth is what a type needs so as not to be shown as ####.
func leastWidth(kind string) int {
	switch kind {
	case typed.DateTime:
		return len("2006-01-02 15:04:05 UTC")
	case typed.Money, typed.Integer:
		return len("1,000,000,000.00")
	}
	return 0
}

func (w *workbook) appendCell(out []byte, place string, value any, kind string) []byte {
	switch value := value.(type) {
	case bool:
		if value {
			return append(out, `<c r="`+place+`" t="b"><v>1</v></c>`...)
		}
		return append(out, `<c r="`+place+`" t="b"><v>0</v></c>`...)
	case float64:
		if kind == typed.Money {
			return appendNumber(out, place, value, styleMoney)
		}
		return appendNumber(out, place, value, stylePlain)
	case int64:
		if -exactBelow < value && value < exactBelow {
			return appendNumber(out, place, float64(value), styleInteger)
		}
	case string:
		if kind == "" {
			return w.appendText(out, place, value, stylePlain)
		}
		if days, style, ok := serialDate(value); ok {
			if style == styleDateTimeUTC || style == styleTimeUTC {
				w.count(&w.zoned, place)
			}
			return appendNumber(out, place, days, style)
		}
	}
	w.count(&w.asText, place)
	return w.appendText(out, place, plain(value), stylePlain)
}

func appendNumber(out []byte, place string, number float64, s style) []byte {
	out = append(out, `<c r="`+place+`" s="`+strconv.Itoa(int(s))+`"><v>`...)
	return append(strconv.AppendFloat(out, number, 'f', -1, 64), "</v></c>"...)
}

// serialDate returns an ISO 8601 date or time as a spreadsheet counts it. Programs
// disagree on the days before March 1900, so those have no number.
func serialDate(text string) (days float64, s style, ok bool) {
	const day, unixEpoch, march1900 = 24 * 60 * 60, 25569, 61
	for _, form := range []struct {
		layout string
		style  style
	}{
		{time.DateOnly, styleDate}, {"2006-01-02T15:04:05", styleDateTime}, {time.RFC3339, styleDateTimeUTC},
		{time.TimeOnly, styleTime}, {"15:04:05Z07:00", styleTimeUTC},
	} {
		t, err := time.Parse(form.layout, text)
		if err != nil {
			continue
		}
		t, fraction := t.UTC(), float64(t.Nanosecond())/1e9
		if form.style == styleTime || form.style == styleTimeUTC {
			return (float64(t.Hour()*3600+t.Minute()*60+t.Second()) + fraction) / day, form.style, true
		}
		days = (float64(t.Unix()+unixEpoch*day) + fraction) / day
		return days, form.style, days >= march1900 && t.Year() <= 9999
	}
	return 0, stylePlain, false
}

// appendText writes an inline string, which is never evaluated.
func (w *workbook) appendText(out []byte, place, text string, s style) []byte {
	if len(text) > longestCell {
		if units := utf16.Encode([]rune(text)); len(units) > longestCell {
			w.count(&w.cut, place)
			// Half of a surrogate pair decodes as the replacement character.
			text = strings.TrimSuffix(string(utf16.Decode(units[:longestCell-1])), "\ufffd") + "…"
		}
	}
	if s == stylePlain && isFormula(text) {
		s = styleQuoted
	}
	out = append(out, `<c r="`+place+`" s="`+strconv.Itoa(int(s))+`" t="inlineStr"><is><t xml:space="preserve">`...)
	for i, r := range text {
		switch {
		case r == '<', r == '>', r == '&', r == '\r':
			out = fmt.Appendf(out, "&#%d;", r)
		case r < ' ' && r != '\t' && r != '\n', r == 0xfffe, r == 0xffff, r == '_' && startsWithEscape(text[i:]):
			out = fmt.Appendf(out, "_x%04X_", r) // ECMA-376's ST_Xstring, for what XML cannot hold
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return append(out, "</t></is></c>"...)
}

// startsWithEscape reports whether a reader could take the start of text for one such as _x0041_.
func startsWithEscape(text string) bool {
	return len(text) > 6 && text[1] == 'x' && strings.Trim(text[2:6], "0123456789abcdefABCDEF") == "" && (text[6] == '_' || text[6] < ' ')
}
