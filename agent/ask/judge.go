package ask

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/lazy"
)

var (
	numbers = lazy.Regexp(`\d+(?:[.,]\d+)*(?:[eE][-+]?\d+\b)?`)
	grouped = lazy.Regexp(`^\d{1,3}(,\d{3})+(\.\d+)?$`)
	words   = lazy.Regexp(`\pL[\pL\pM\d]*`)
	capital = lazy.Regexp(`^\p{Lu}.`)
	// A capital that begins a sentence shows a name only if the word is its subject, or all of it.
	sentenceStart = lazy.Regexp(`(^|[.!?:\n])[^\pL\d]*$`)
	afterSubject  = lazy.Regexp(`^\W*$|^(['’]s| is| was| has| had| makes| sells| costs| offers| and| with|, with|, at| \(| \p{Lu})`)
	commonWord    = lazy.Regexp(`(?i)^(the|an|it|its|there|here|this|that|these|those|they|he|she|we|you|yes|no|not|none|nothing|nobody|` +
		`all|both|each|every|some|many|most|only|in|on|at|of|for|from|by|with|about|true|false|unknown|total|average|answer|` +
		`zero|one|two|three|four|five|six|seven|eight|nine|ten|api|sql|json|csv|url|id|http)$`)
)

// judge says what code can tell about the text: whether any values stand behind
// it, whether they are all there are, and whether its numbers and names are among them.
func (a *Answer) judge() {
	a.Backed = slices.ContainsFunc(a.Queries, Query.backs)
	if !a.Backed {
		why := "none found a value"
		for _, q := range a.Queries {
			why = cmp.Or(q.Void, why)
		}
		a.Warnings = append(a.Warnings, "no query backs this answer: "+why)
		return
	}
	evidence, asked := []string{a.Question}, []string{}
	for _, q := range a.Queries {
		if q.Void != "" {
			continue
		}
		evidence = append(append(evidence, strconv.Itoa(len(q.Values)), q.Partial), q.Values...)
		if len(q.Values) > 0 {
			asked = append(asked, q.Query) // A name that was searched for and found need not be returned too.
		}
		if q.Partial != "" {
			a.Warnings = append(a.Warnings, "the answer may rest on a part of the data: for "+q.Query+", "+q.Partial)
		}
	}
	if unknown := unknownNumbers(a.Text, evidence); len(unknown) > 0 {
		a.Warnings = append(a.Warnings, "no query returned these numbers, so they were worked out or made up: "+strings.Join(unknown, ", "))
	}
	if unknown := unknownNames(a.Text, append(evidence, asked...)); len(unknown) > 0 {
		a.Warnings = append(a.Warnings, "no query returned these names, so they may be made up: "+strings.Join(unknown, ", "))
	}
	if misread := a.misreadRow(); misread != "" {
		a.Warnings = append(a.Warnings, misread)
	}
}

func unknownNumbers(text string, evidence []string) (unknown []string) {
	known := map[string]bool{}
	for _, value := range evidence {
		for _, number := range numbers().FindAllString(value, -1) {
			known[number] = true
			if strings.Contains(value, "[") { // In a JSON list, commas part numbers.
				for item := range strings.SplitSeq(number, ",") {
					known[item] = true
				}
			}
		}
	}
	var amounts []float64
	for number := range known {
		if value, _, ok := amount(number); ok {
			amounts = append(amounts, value)
		}
	}
	for _, number := range numbers().FindAllString(text, -1) {
		if !known[number] && !slices.ContainsFunc(amounts, roundsTo(number)) && !slices.Contains(unknown, number) {
			unknown = append(unknown, number)
		}
	}
	return unknown
}

// roundsTo returns a test of whether a value may be written as the number.
func roundsTo(number string) func(float64) bool {
	const slack = 1.000001 // for binary fractions
	said, decimals, ok := amount(number)
	return func(exact float64) bool { return ok && math.Abs(exact-said) <= slack*math.Pow10(-decimals)/2 }
}

// amount reads 1,204.50 and 12,5. It fails for a number so long that a float would take it for its neighbour.
func amount(number string) (value float64, decimals int, ok bool) {
	const largestExact = 1 << 53
	if grouped().MatchString(number) {
		number = strings.ReplaceAll(number, ",", "")
	}
	number = strings.Replace(number, ",", ".", 1)
	_, fraction, _ := strings.Cut(number, ".")
	value, err := strconv.ParseFloat(number, 64)
	return value, len(fraction), err == nil && value < largestExact
}

// unknownNames returns the words of a text that are written as names, and are not in the evidence.
func unknownNames(text string, evidence []string) (unknown []string) {
	known := strings.ToLower(strings.Join(evidence, "\n"))
	for _, at := range words().FindAllStringIndex(text, -1) {
		word := text[at[0]:at[1]]
		switch {
		case !capital().MatchString(word), commonWord().MatchString(word), slices.Contains(unknown, word):
		case sentenceStart().MatchString(text[:at[0]]) && !afterSubject().MatchString(text[at[1]:]):
		case !strings.Contains(known, strings.TrimSuffix(strings.ToLower(word), "s")):
			unknown = append(unknown, word)
		}
	}
	return unknown
}
