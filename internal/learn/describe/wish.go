// Package describe finds the values that a few words stand for, by what the page calls
// them: labels, headers, structured data and names. Fitted weights rank the candidates.
package describe

import (
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/dom/names"
)

// A wish is a description, parsed. "Each product's unit price" has the owner "product"
// and the head "unit price".
type wish struct {
	head, owner  []string
	each, plural bool
}

func parse(description string) (w wish) {
	text := strings.NewReplacer("’", "'", "s' ", "'s ").Replace(description)
	w.each = slices.ContainsFunc(names.Words(text), isQuantifier)
	head, owner := text, ""
	if at := strings.LastIndex(text, "'s "); at >= 0 {
		owner, head = text[:at], text[at+len("'s "):]
	} else {
		// Without an article, "date of birth" is one name.
		for _, joint := range []string{" of the ", " of each ", " of every ", " of all ", " of this ", " for each "} {
			if before, after, found := strings.Cut(text, joint); found {
				head, owner = before, after
			}
		}
	}
	w.head, w.owner = stems(head), stems(owner)
	if words := names.Words(head); len(words) > 0 {
		w.plural = stem(words[len(words)-1]) != words[len(words)-1]
	}
	return w
}

func isQuantifier(word string) bool { return word == "each" || word == "every" || word == "all" }

// stems returns a text's words in the singular, without those that only join others.
func stems(text string) []string {
	words := slices.DeleteFunc(names.Words(text), func(word string) bool {
		return word == "the" || word == "of" || word == "s" || isQuantifier(word)
	})
	for i, word := range words {
		words[i] = stem(word)
	}
	return words
}

func stem(word string) string {
	switch {
	case len(word) <= 3, strings.HasSuffix(word, "ss"), strings.HasSuffix(word, "us"):
		return word
	case strings.HasSuffix(word, "ies"):
		return strings.TrimSuffix(word, "ies") + "y"
	case strings.HasSuffix(word, "sses"), strings.HasSuffix(word, "uses"):
		return strings.TrimSuffix(word, "es")
	}
	return strings.TrimSuffix(word, "s")
}

// A match says how well a name agrees with the wanted words.
type match int

const (
	unmatched match = iota
	partly          // some of the words, or words of the same root
	among           // all of them, and others after: "price range"
	ends            // all of them, at its end: "unit price"
	exactly
)

func (m match) String() string { return [...]string{"", "partly", "among", "ends", "exactly"}[m] }

func (w wish) match(n naming) match {
	name := n.words
	if (n.by == byLabel || n.by == byHeader) && slices.Equal(w.head, []string{"name"}) && slices.Equal(w.owner, name) {
		return exactly // what stands under "Supplier" is the supplier's name
	}
	best := compare(w.head, name)
	if len(w.owner) > 0 && best != unmatched && compare(slices.Concat(w.owner, w.head), name) == exactly {
		return exactly
	}
	return best
}

func compare(wanted, name []string) match {
	found, related := 0, false
	for _, word := range wanted {
		if slices.Contains(name, word) {
			found++
		}
		related = related || hasRelative(name, word)
	}
	switch {
	case !related:
		return unmatched
	case found < len(wanted):
		return partly
	case len(name) == len(wanted):
		return exactly
	case name[len(name)-1] == wanted[len(wanted)-1]:
		return ends
	}
	return among
}

// hasRelative reports whether a name has the word, or one that starts as it does.
func hasRelative(name []string, word string) bool {
	const root = 5
	return slices.ContainsFunc(name, func(other string) bool {
		return other == word || len(word) >= root && strings.HasPrefix(other, word[:root])
	})
}
