// Package tokens measures text in o200k tokens, the unit of a model's context
// window. The vocabulary is loaded on first use.
package tokens

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"
)

var o200k = sync.OnceValue(codec.NewO200kBase)

// Count returns the number of tokens in s.
func Count(s string) int {
	if s == "" {
		return 0
	}
	count, err := o200k().Count(s)
	if err != nil {
		return len(s) // no text has more tokens than bytes
	}
	return count
}

// Truncate returns s if it fits the budget, and otherwise a start of s that
// does, ending between characters. Its cost follows the budget, not len(s).
func Truncate(s string, budget int) string {
	if budget <= 0 {
		return ""
	}
	if len(s) <= budget && utf8.ValidString(s) {
		return s
	}
	prefix := func(size int) string {
		for back := 0; back < utf8.UTFMax && size > 0 && size < len(s) && !utf8.RuneStart(s[size]); back++ {
			size--
		}
		return s[:size]
	}
	size := Most(len(s), budget, prefix)
	return strings.Clone(prefix(size))
}

// Most returns an n in 0..limit for which render(n) fits the budget and
// render(n+1) does not, or limit if that fits. It takes for granted that
// render(0) fits. It searches from below, so it renders nothing much larger
// than the answer.
func Most(limit, budget int, render func(n int) string) int {
	fits, tooMany := 0, limit+1
	for fits+1 < tooMany {
		n := (fits + tooMany) / 2
		if tooMany > limit {
			n = min(2*fits+4, limit)
		}
		if Count(render(n)) <= budget {
			fits = n
		} else {
			tooMany = n
		}
	}
	return fits
}
