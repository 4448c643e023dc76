package dates

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Each line has a language, a role, a value and the words for it.
var (
	//go:embed cldr.tsv
	cldrTable string
	//go:embed extra.tsv
	extraTable string
)

type role string

const (
	month   role = "month"   // 1 to 12
	weekday role = "weekday" // a time.Weekday
	period  role = "period"  // "pm", "evening": the minute of the day in its middle
	hour    role = "hour"    // "noon", "midnight": the minute of the day
	zone    role = "zone"    // minutes east of UTC, in any language
	filler  role = "filler"  // "of", "at", "th", in any language
)

// A sense is one meaning of a word.
type sense struct {
	language string // "" for all
	role     role
	value    int
	loose    bool // the word is cut short or inflected in a way that CLDR does not list
}

func rows(yield func([]string) bool) {
	for _, table := range []string{cldrTable, extraTable} {
		for line := range strings.Lines(table) {
			if line[0] != '#' && !yield(strings.Split(strings.TrimSpace(line), "\t")) {
				return
			}
		}
	}
}

// dictionary has the senses of each name, by the keys of its tokens joined.
var dictionary = sync.OnceValue(func() map[string][]sense {
	senses := map[string][]sense{}
	add := func(key string, s sense) {
		if !slices.Contains(senses[key], s) {
			senses[key] = append(senses[key], s)
		}
	}
	for row := range rows {
		if row[1] == "order" {
			continue
		}
		s := sense{language: row[0], role: role(row[1])}
		s.value, _ = strconv.Atoi(row[2])
		if s.role == filler || s.role == zone {
			s.language = ""
		}
		for _, name := range row[3:] {
			key, tokens := "", tokenize(normalize(name))
			for _, t := range tokens {
				key += t.key
			}
			add(key, s)
			shortest := map[role]int{month: 3, weekday: 4}[s.role]
			if letters := []rune(key); shortest > 0 && len(tokens) == 1 {
				for n := shortest; n < len(letters); n++ {
					add(string(letters[:n]), sense{s.language, s.role, s.value, true})
				}
			}
		}
	}
	return senses
})

// A name is a run of tokens that the dictionary has.
type name struct {
	length int
	senses []sense
}

// namesAt gives the names that tokens start with, longest first.
func namesAt(tokens []token) (names []name) {
	const longestName, shortestStem, longestEnding = 16, 5, 4
	var key []byte
	for i, t := range tokens[:min(len(tokens), longestName)] {
		if t.key == clockMark {
			break
		}
		key = append(key, t.key...)
		if senses := dictionary()[string(key)]; senses != nil {
			names = append(names, name{i + 1, senses})
		}
	}
	slices.Reverse(names)
	letters := []rune(tokens[0].key)
	for n := len(letters) - 1; names == nil && n >= max(shortestStem, len(letters)-longestEnding); n-- {
		for _, s := range dictionary()[string(letters[:n])] {
			if s.role == month {
				names = append(names, name{1, []sense{{s.language, month, s.value, true}}})
			}
		}
	}
	return names
}

var orders = sync.OnceValue(func() map[string]Order {
	byTag := map[string]Order{}
	for row := range rows {
		if row[1] == "order" {
			byTag[strings.ToLower(row[0])] = Order(row[3])
		}
	}
	return byTag
})

// splitTag gives the language and region of a tag such as zh-Hant-TW, in lower case.
func splitTag(tag string) (language, region string) {
	language, rest, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(tag)), "_", "-"), "-")
	if language == "no" {
		language = "nb"
	}
	for part := range strings.SplitSeq(rest, "-") {
		if len(part) == 2 || len(part) == 3 {
			return language, part
		}
	}
	return language, ""
}

// usualOrders gives the orders that a page in a language may be taken to use.
func usualOrders(tag string, dotted bool) []Order {
	language, region := splitTag(tag)
	order, known := orders()[language+"-"+region]
	if !known {
		order = orders()[language]
	}
	// English is written both ways, and dots on an American page suggest a foreign date.
	if language == "en" && !known || order == MDY && dotted {
		return []Order{DMY, MDY}
	}
	return []Order{order}
}
