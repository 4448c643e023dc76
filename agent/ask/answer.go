package ask

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// An Answer is a policy's reply, with the evidence for it.
type Answer struct {
	Question string `json:"question"`
	// Text is in the policy's words. Nothing proves it right.
	Text string `json:"answer"`
	// By says who answered.
	By string `json:"by"`
	// Backed is true if a query found values before the answer was given.
	Backed bool `json:"backed"`
	// Queries are all that were run for this question, in order.
	Queries []Query `json:"queries"`
	// Warnings are reasons to doubt the text.
	Warnings []string `json:"warnings"`
}

// A Query is a query that was run, and what the source returned.
type Query struct {
	Query  string   `json:"query"`
	Values []string `json:"values"`
	// Error says why the source refused the query.
	Error string `json:"error,omitempty"`
}

var numbers = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+(?:[.,]\d+)*`) })

// judge says what code can tell about the text: whether any values stand
// behind it, and whether its numbers are among them.
func (a *Answer) judge() {
	a.Backed = slices.ContainsFunc(a.Queries, func(q Query) bool { return len(q.Values) > 0 })
	if !a.Backed {
		a.Warnings = append(a.Warnings, "no query backs this answer: none found a value")
		return
	}
	known := map[string]bool{}
	note := func(text string) {
		for _, number := range numbers().FindAllString(text, -1) {
			known[number] = true
		}
	}
	note(a.Question)
	for _, q := range a.Queries {
		note(strconv.Itoa(len(q.Values)))
		for _, value := range q.Values {
			note(value)
		}
	}
	var unknown []string
	for _, number := range numbers().FindAllString(a.Text, -1) {
		if !known[number] {
			known[number] = true
			unknown = append(unknown, number)
		}
	}
	if len(unknown) > 0 {
		a.Warnings = append(a.Warnings, "no query returned these numbers, so they were worked out or made up: "+strings.Join(unknown, ", "))
	}
}
