package relocate

import (
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/dom/names"
)

// roleOf makes the names that sites give one field alike.
func roleOf(name string) string {
	role := strings.ToLower(names.Role(name))
	for _, word := range slices.Concat([]string{role}, names.Words(name)) {
		switch word {
		case "byline", "writer":
			return "author"
		case "headline":
			return "title"
		case "subtitle", "dek", "lead", "intro", "description", "excerpt", "abstract":
			return "summary"
		case "cost", "amount":
			return "price"
		case "maker", "manufacturer", "vendor":
			return "brand"
		}
		if role != "" {
			break
		}
	}
	return role
}

// setsApart reports whether a word in a name marks a value as a different one
// from its plain neighbour: another price, another person, another property.
func setsApart(word string) bool {
	switch word {
	case "old", "was", "previous", "original", "rrp", "msrp", "compare", "strike",
		"shipping", "delivery", "saving", "savings", "discount", "tax", "fee", "month", "monthly", "instalment", "installment",
		"photographer", "editor", "translator", "reviewer",
		"colour", "stock", "availability", "reviews":
		return true
	}
	return false
}
