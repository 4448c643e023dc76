package dates

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A reading is what a text says in one language.
type reading struct {
	language string
	calendar string // the language that decides how years are counted
	unknown  int    // tokens that the language does not explain
	loose    int    // names that match only loosely

	numbers   []token // those of the date
	separator string  // between the numbers, if there are three
	month     int     // if it is named
	monthAt   int     // how many numbers stand before its name
	weekday   *sense

	clock       clock
	period      *sense
	namesPeriod bool  // even with no clock to apply it to
	timeErr     error // spoils the time, but not the day
}

// A part is a token, or the first token of a name with the sense chosen for it.
type part struct {
	token
	sense
}

func (p part) isUnknown() bool { return p.digits == 0 && p.role == "" && p.key != clockMark }

// readings gives the readings that explain most of a text; the page's or the field's language wins a tie.
func (f Format) readings(text string, kind Kind) (best []reading) {
	const longestText = 300
	if len(text) > longestText {
		return nil
	}
	c, rest := cutClock(separated(strings.TrimSpace(normalize(text))), kind)
	tokens := tokenize(rest)
	own, _ := splitTag(f.Language)
	languages, names := []string{cmp.Or(own, "en")}, make([][]name, len(tokens))
	for i, t := range tokens {
		if t.digits > 0 || t.key == clockMark {
			continue
		}
		names[i] = namesAt(tokens[i:])
		for _, n := range names[i] {
			for _, s := range n.senses {
				if s.language != "" && !slices.Contains(languages, s.language) {
					languages = append(languages, s.language)
				}
			}
		}
	}
	for i, language := range languages {
		for _, parts := range interpretations(tokens, names, language) {
			r, ok := assemble(parts, c)
			if !ok || kind != Time && len(r.numbers) == 0 {
				continue
			}
			r.language, r.calendar = language, own
			if r.month != 0 {
				r.calendar = language
			}
			if len(best) > 0 && r.cost() < best[0].cost() {
				best = best[:0]
			}
			if len(best) == 0 || r.cost() == best[0].cost() {
				best = append(best, r)
			}
		}
		if i == 0 && own != "" && len(best) > 0 && best[0].cost() == 0 {
			return best
		}
	}
	for _, preferred := range [][]string{{own}, strings.Fields(f.monthsIn)} {
		if kept := slices.DeleteFunc(slices.Clone(best), func(r reading) bool { return !slices.Contains(preferred, r.language) }); len(kept) > 0 {
			return kept
		}
	}
	return best
}

func (r reading) cost() int { return 2*r.unknown + r.loose }

// interpretations gives the ways to choose a sense for each name: Spanish "mar" is a month and a weekday.
func interpretations(tokens []token, names [][]name, language string) [][]part {
	const most = 16
	ways := [][]part{make([]part, 0, len(tokens))}
	for i := 0; i < len(tokens); {
		senses, length := sensesIn(names[i], language)
		if len(ways)*len(senses) > most {
			return nil
		}
		for w, way := range ways {
			for _, s := range senses[1:] {
				ways = append(ways, append(slices.Clone(way), part{tokens[i], s}))
			}
			ways[w] = append(way, part{tokens[i], senses[0]})
		}
		i += length
	}
	return ways
}

// sensesIn gives the senses of the longest name that a language has, or else one empty sense.
func sensesIn(names []name, language string) (senses []sense, length int) {
	for _, n := range names {
		if length > n.length {
			break
		}
		for _, s := range n.senses {
			// Pages in any language write "pm".
			if s.language == language || s.language == "" || s.language == "en" && s.role == period {
				senses, length = append(senses, s), n.length
			}
		}
	}
	if senses == nil {
		return []sense{{}}, 1
	}
	if slices.ContainsFunc(senses, func(s sense) bool { return s.language == language && !s.loose }) {
		senses = slices.DeleteFunc(senses, func(s sense) bool { return s.language != language || s.loose })
	}
	return senses, length
}

// assemble fails unless the parts hold one whole date or none. Other words may stand around it.
func assemble(parts []part, c clock) (r reading, ok bool) {
	r.clock = c
	first, last := len(parts), -1
	for i, p := range parts {
		if p.loose {
			r.loose++
		}
		switch {
		case p.role == month && r.month != 0, p.role == weekday && r.weekday != nil && r.weekday.value != p.sense.value:
			return r, false
		case p.role == month:
			r.month, r.monthAt = p.sense.value, len(r.numbers)
			first, last = min(first, i), i
		case p.digits > 0:
			r.numbers = append(r.numbers, p.token)
			first, last = min(first, i), i
		case p.role == weekday:
			r.weekday = &parts[i].sense
		case p.role == period, p.role == hour:
			r.namesPeriod = true
		case p.isUnknown():
			r.unknown++
		}
	}
	r.readTimeWords(parts, last)
	switch {
	case last < 0:
		return r, true
	case hasStrayWord(parts[first:last]):
		return r, false
	case r.month != 0:
		return r, len(r.numbers) == 2
	case len(r.numbers) != 3 || last-first != 2:
		return r, false
	}
	r.separator = r.numbers[1].before
	return r, r.separator == r.numbers[2].before && slices.Contains([]string{"/", ".", "-", "–", ""}, r.separator)
}

// hasStrayWord reports an unknown word within a date, but for the zone of "Aug 5 12:00:00 CST 2015".
func hasStrayWord(date []part) bool {
	for i := 1; i < len(date); i++ {
		if date[i].isUnknown() && date[i-1].key != clockMark {
			return true
		}
	}
	return false
}

// readTimeWords finds the part of the day and the zone. dateEnd is the date's last part, or -1.
func (r *reading) readTimeWords(parts []part, dateEnd int) {
	at := slices.IndexFunc(parts, func(p part) bool { return p.key == clockMark })
	if at < 0 {
		at = slices.IndexFunc(parts, func(p part) bool { return p.role == hour })
	}
	if at < 0 {
		return
	}
	hasOffset := r.clock.offset != nil
	for i, p := range parts {
		between := parts[min(i, at)+1 : max(i, at, min(i, at)+1)]
		beside := !slices.ContainsFunc(between, func(p part) bool { return p.digits > 0 || p.role == month })
		// German "um 12:30 Uhr am 3. Mai" says "on".
		preposition := p.language == "de" && p.key == "am" && i < dateEnd
		switch {
		case (p.role == period || p.role == hour) && beside && !preposition:
			if r.period != nil && (!r.clock.stated || r.period.value/720 != p.sense.value/720) {
				r.timeErr = errors.New("it names two parts of the day")
			}
			r.period = &parts[i].sense
		case p.role == zone && !hasOffset && i >= at-1:
			if r.clock.offset != nil {
				r.timeErr = errors.New("it names two zones")
			}
			r.clock.offset = &parts[i].sense.value
		case p.isUnknown() && !hasOffset && (i > at || i == at-1 && dateEnd >= 0 && dateEnd < i):
			r.timeErr = fmt.Errorf("%q may be a zone or a part of the day, and has no one known meaning", p.key)
		}
	}
}

func (r reading) iso(kind Kind, order Order) (string, error) {
	if kind == Time {
		return r.time()
	}
	day, err := r.day(order)
	if onlyDay := !r.clock.stated && !r.namesPeriod && r.unknown == 0; err != nil || kind == Date || onlyDay {
		return day, err
	}
	time, err := r.time()
	return day + "T" + time, err
}
