package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/cssleuth/cssleuth/internal/base/tokens"
)

// A detail is how much is said of an operation.
type detail int

const (
	everything detail = iota
	noDescriptions
	namesOnly
	pathOnly
)

// outline lists the operations in as much detail as fits the budget.
func outline(operations []operation, budget int) string {
	render := func(n int, level detail) string {
		var b strings.Builder
		for _, op := range operations[:n] {
			b.WriteString(op.describe(level) + "\n")
		}
		if more := len(operations) - n; more > 0 {
			fmt.Fprintf(&b, "%d more are not shown. Query a word to see those that have it.\n", more)
		}
		return b.String()
	}
	most := min(len(operations), budget) // Each takes a token at least.
	for level := range pathOnly {
		if text := render(most, level); tokens.Count(text) <= budget {
			return text
		}
	}
	paths := func(n int) string { return render(n, pathOnly) }
	return paths(tokens.Most(most, budget, paths))
}

func (op operation) describe(level detail) string {
	const longestText = 24
	text := "GET " + asText(op.path)
	if level == pathOnly {
		return text
	}
	var parameters []string
	for _, p := range op.parameters {
		notes := []string{p.kind}
		if p.required {
			notes = append(notes, "required")
		}
		if level == everything {
			notes = append(notes, tokens.Truncate(p.about, longestText))
		}
		if notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" }); level < namesOnly && len(notes) > 0 {
			p.name += " (" + strings.Join(notes, "; ") + ")"
		}
		parameters = append(parameters, p.name)
	}
	if level < namesOnly && op.summary != "" {
		text += " - " + tokens.Truncate(op.summary, longestText)
	}
	if len(parameters) > 0 {
		text += "\n  parameters: " + strings.Join(parameters, ", ")
	}
	if level < namesOnly && op.returns != "" {
		text += "\n  returns: " + op.returns
	}
	return text
}

// nearest outlines the operations that share the most words with a query.
func nearest(operations []operation, query string) string {
	const most, budget = 5, 300
	words := strings.FieldsFunc(strings.ToLower(query), func(r rune) bool { return !unicode.IsLetter(r) })
	shared := func(op operation) (n int) {
		text := strings.ToLower(op.path + " " + op.summary)
		for _, word := range words {
			if strings.Contains(text, word) {
				n++
			}
		}
		return n
	}
	sorted := slices.SortedStableFunc(slices.Values(operations), func(a, b operation) int { return cmp.Compare(shared(b), shared(a)) })
	return strings.TrimSpace(outline(sorted[:min(len(sorted), most)], budget))
}
