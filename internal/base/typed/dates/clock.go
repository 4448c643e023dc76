package dates

import (
	"errors"
	"fmt"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/lazy"
)

// A clock is a time in figures, before words such as "pm" apply.
type clock struct {
	stated               bool
	plain                bool // 16:05, unlike 3:45 or 2h, which are often lengths
	hour, minute, second int
	fraction             string
	offset               *int // minutes east of UTC
}

// Each form has the groups hour, minute, second and fraction, as far as it has those.
var (
	colonClock  = lazy.Regexp(`(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?`)
	markedClock = lazy.Regexp(`\b(\d\d?) ?(?:[時时点點시] ?|h ?\b|h)(?:(\d\d?) ?(?:[分분]|min\b|m\b)?(?: ?(\d\d?) ?(?:[秒초]|s\b))?)?`)
	wordedClock = lazy.Regexp(`(?:^|[^\d./-])(\d\d?)(?:\.(\d\d))?( ?(?:[ap]\.? ?m|uhr|uur|o.clock|noon|midnight)\b)`)
	dottedClock = lazy.Regexp(`(?:^|[^-–—~ ] +|,)(\d\d?)\.(\d\d)(?:\.(\d\d))?(?: \D*)?$`)

	offsetAfter = lazy.Regexp(`^((?: ?[ap]\.?m\.?)? *\(?)(?:z\b|(gmt|utc)? ?([+-])(\d\d?)(:?)(\d\d)?\b)`)
	numberRuns  = lazy.Regexp(`\d+`)
)

// cutClock takes the first time out of a text, with its offset, and leaves clockMark in its place.
func cutClock(text string, kind Kind) (c clock, rest string) {
	at, end := findClock(text, kind)
	if at == nil {
		return c, text
	}
	group := func(n int) string {
		if 2*n >= len(at) || at[2*n] < 0 {
			return ""
		}
		return text[at[2*n]:at[2*n+1]]
	}
	before, after := text[:at[2]], text[end:]
	// A date may run into the time, as in 2911:30, where both have their leading zeros.
	if glued := len(before) - len(strings.TrimRight(before, "0123456789")); glued%2 == 1 {
		return c, text
	}
	c = clock{stated: true, hour: atoi(group(1)), minute: atoi(group(2)), second: atoi(group(3)), fraction: group(4)}
	c.plain = len(group(1)) == 2 && strings.HasPrefix(text[at[3]:], ":")
	iso := len(before) > 1 && before[len(before)-1] == 't' && isDigit(rune(before[len(before)-2]))
	if iso {
		before = before[:len(before)-1]
	}
	if m := offsetAfter().FindStringSubmatch(after); m != nil {
		sign, hours, minutes := m[3], atoi(m[4]), atoi(m[6])
		// 10:00-12:00 is a range, and 10:00 -2020 has a year.
		isOffset := sign != "-" || iso || m[2] != "" || m[6] != "" && strings.HasSuffix(m[1], " ") ||
			group(3) != "" && !strings.HasPrefix(after[len(m[0]):], ":")
		if isOffset && hours <= 14 && minutes < 60 {
			offset := hours*60 + minutes
			if sign == "-" {
				offset = -offset
			}
			c.offset, after = &offset, m[1]+" "+after[len(m[0]):]
		}
	}
	return c, before + " " + clockMark + " " + after
}

// findClock gives the bounds of a time's groups, and its end.
func findClock(text string, kind Kind) (at []int, end int) {
	if at = colonClock().FindStringSubmatchIndex(text); at != nil {
		return at, at[1]
	}
	if at = wordedClock().FindStringSubmatchIndex(text); at != nil {
		return at[:6], at[6]
	}
	if at = dottedClock().FindStringSubmatchIndex(text); at != nil {
		// 13.12 is a time only after a whole date, or where a time is all that is wanted.
		earlier := numberRuns().FindAllString(text[:at[2]], -1)
		secondDate := at[6] >= 0 && len(earlier) == 3 && len(earlier[0]) < 4 && len(earlier[2]) < 4
		if len(earlier) >= 2 && !secondDate || kind == Time && len(earlier) == 0 {
			return at, max(at[5], at[7])
		}
	}
	if at = markedClock().FindStringSubmatchIndex(text); at != nil {
		return at, at[1]
	}
	return nil, 0
}

// time gives the time of day in ISO 8601.
func (r reading) time() (string, error) {
	c := r.clock
	switch {
	case r.timeErr != nil:
		return "", r.timeErr
	case !c.stated && (r.period == nil || r.period.role != hour):
		return "", errNoTime
	case !c.stated:
		c.hour = r.period.value / 60
	case c.hour > 23 || c.minute > 59 || c.second > 59:
		return "", errors.New("there is no such time")
	case r.period != nil:
		// Of the two hours that a dial shows, the one nearer to the middle of the period.
		const day = 24 * 60
		h := c.hour % 12
		if since := (h*60 + c.minute - r.period.value + day) % day; since >= day/4 && since < day*3/4 {
			h += 12
		}
		if c.hour > 12 && h != c.hour {
			return "", errors.New("its hour contradicts its part of the day")
		}
		c.hour = h
	}
	text := fmt.Sprintf("%02d:%02d:%02d", c.hour, c.minute, c.second)
	if fraction := strings.TrimRight(c.fraction, "0"); fraction != "" {
		text += "." + fraction
	}
	switch {
	case c.offset == nil:
		return text, nil
	case *c.offset == 0:
		return text + "Z", nil
	case *c.offset < 0:
		return fmt.Sprintf("%s-%02d:%02d", text, -*c.offset/60, -*c.offset%60), nil
	}
	return fmt.Sprintf("%s+%02d:%02d", text, *c.offset/60, *c.offset%60), nil
}
