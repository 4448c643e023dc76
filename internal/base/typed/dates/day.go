package dates

import (
	"errors"
	"fmt"
	"time"
)

// needsOrder reports whether the date is all numbers, and does not start with a whole year.
func (r reading) needsOrder() bool { return len(r.numbers) == 3 && r.numbers[0].digits != 4 }

// mayBeCode reports whether the numbers could as well be a version, a size or a part's number.
func (r reading) mayBeCode() bool {
	if len(r.numbers) != 3 {
		return false
	}
	a, b, c := r.numbers[0].digits, r.numbers[1].digits, r.numbers[2].digits
	return r.separator == "" || r.separator != "/" && a < 4 && c < 4 && (r.separator != "." || a+b+c < 6)
}

// days gives the day that each order makes of the numbers, where there is such a day.
func (r reading) days() map[Order]time.Time {
	days := map[Order]time.Time{}
	try := func(order Order, y, m, d token) {
		year := r.year(y)
		day := time.Date(year, time.Month(m.value), d.value, 0, 0, 0, 0, time.UTC)
		if year != 0 && m.digits <= 2 && d.digits <= 2 && int(day.Month()) == m.value && day.Day() == d.value {
			days[order] = day
		}
	}
	n, named := r.numbers, token{value: r.month}
	switch {
	case len(n) == 3:
		try(DMY, n[2], n[1], n[0])
		try(MDY, n[2], n[0], n[1])
		try(YMD, n[0], n[1], n[2])
	case len(n) != 2:
	case n[0].digits == 4:
		try(YMD, n[0], named, n[1])
	case n[1].digits == 4, r.monthAt == 1 && n[1].before != ":", r.monthAt == 0 && (n[1].before == "," || n[1].before == ",'" || n[1].before == "'"):
		try(DMY, n[1], named, n[0]) // but "March 10-12" has no year
	}
	return days
}

// year gives the Gregorian year, or 0 if the number is none or may belong to another calendar.
func (r reading) year(t token) int {
	const buddhistEra = 543
	buddhist := t.value >= 2400 && t.value < 2700
	hijri := t.value < 1500 && (r.calendar == "fa" || r.calendar == "ar")
	switch {
	case t.digits == 4 && buddhist && r.calendar == "th":
		return t.value - buddhistEra
	case t.digits == 4 && t.value >= 1000 && !buddhist && !hijri:
		return t.value
	case t.digits != 2 || r.calendar == "th" || r.calendar == "fa":
		return 0
	case t.value >= 69: // as POSIX has it
		return 1900 + t.value
	}
	return 2000 + t.value
}

// day gives the date in ISO 8601. Without an order, all possible orders must agree.
func (r reading) day(order Order) (string, error) {
	if order == YMD && r.monthAt == 1 && len(r.numbers) == 2 && r.numbers[0].digits == 2 && r.numbers[1].digits <= 2 {
		r.numbers = []token{r.numbers[1], r.numbers[0]} // 14-Mar-12
	}
	days := r.days()
	if len(days) == 0 {
		return "", errors.New("there is no such day, or its year is unclear")
	}
	var day time.Time
	if order != "" && r.needsOrder() {
		if day = days[order]; day.IsZero() {
			return "", fmt.Errorf("it is no date in the field's order, %s", order)
		}
	} else {
		for _, other := range days {
			if !day.IsZero() && !day.Equal(other) {
				return "", ErrAmbiguous
			}
			day = other
		}
	}
	if r.weekday != nil && time.Weekday(r.weekday.value) != day.Weekday() {
		return "", fmt.Errorf("its weekday is wrong: %s is a %s", day.Format(time.DateOnly), day.Weekday())
	}
	return day.Format(time.DateOnly), nil
}
