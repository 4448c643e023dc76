package names

import (
	"slices"
	"strings"
)

func isLayoutWord(word string) bool {
	switch word {
	case "wrap", "wrapper", "container", "inner", "outer", "row", "col", "column", "columns", "box", "block",
		"section", "content", "item", "list", "text", "left", "right", "top", "bottom", "center", "middle",
		"layout", "grid", "flex", "cell", "holder", "area", "page", "site", "root", "app", "widget", "module",
		"element", "component", "fluid", "full", "wide", "width", "small", "large", "default", "normal", "link",
		"style", "group", "panel", "wp", "js", "is", "div", "span", "table", "bold", "font", "color", "size":
		return true
	}
	return false
}

func isState(words []string) bool {
	if len(words) > 1 && slices.Contains([]string{"is", "has", "no", "not", "with", "ng"}, words[0]) {
		return true
	}
	last := words[len(words)-1]
	switch last {
	case "active", "selected", "open", "opened", "closed", "checked", "disabled", "enabled", "focus", "hover",
		"odd", "even", "alt", "loaded", "loading", "lazy", "lazyload", "lazyloaded", "visible", "hidden", "hide",
		"show", "collapsed", "expanded", "initialized", "animated":
		return true
	case "first", "last", "current", "new", "on", "off":
		return len(words) == 1
	}
	return false
}

// isTaxonomy recognises the classes that content systems derive from a post's terms.
func isTaxonomy(name string, words []string) bool {
	if len(words) < 2 || strings.Contains(name, "__") || !strings.HasPrefix(name, words[0]+"-") {
		return false
	}
	switch words[0] {
	case "category", "tag", "topic", "format":
		return !isLayoutWord(words[1]) && !slices.Contains([]string{"name", "title", "label", "links"}, words[1])
	}
	return false
}

// Role returns the part of a name that names a common field of a record, such
// as "author" in "byline__authors", or "".
func Role(name string) string {
	lower := strings.ToLower(name)
	for _, word := range slices.Backward(Words(name)) {
		switch word = strings.TrimSuffix(word, "s"); word {
		case "author", "byline", "title", "headline", "subtitle", "dek", "lead", "intro", "summary", "description",
			"excerpt", "abstract", "price", "brand", "sku", "date", "rating", "location", "phone":
			if at := strings.LastIndex(lower, word); len(lower) == len(name) {
				return name[at : at+len(word)]
			}
		}
	}
	return ""
}

// Sole reports whether a page mostly has a role only once. It often has two prices or summaries.
func Sole(role string) bool {
	return !slices.Contains([]string{"", "price", "date", "rating", "title", "phone", "summary", "description"}, strings.ToLower(role))
}

// Aside reports whether a word in a name marks a part of the page that stands
// around the content: navigation, promotion, or teasers of other pages.
func Aside(word string) bool {
	switch word {
	case "nav", "navbar", "navigation", "menu", "breadcrumb", "breadcrumbs", "crumbs", "footer", "sidebar",
		"aside", "rail", "related", "recommended", "recommendations", "similar", "popular", "trending", "recent",
		"share", "sharing", "social", "newsletter", "modal", "popup", "dropdown", "tooltip", "sticky", "toc",
		"comments", "carousel", "slider", "upsell", "upsells", "crosssell":
		return true
	}
	return Advert(word)
}

// Advert reports whether a word in a name marks paid content.
func Advert(word string) bool {
	switch word {
	case "ad", "ads", "advert", "advertisement", "sponsor", "sponsored", "promo", "promoted":
		return true
	}
	return false
}

// Vocabulary reports whether an attribute takes its values from a fixed list or
// from the site's templates, and never from a record.
func Vocabulary(attribute string) bool {
	switch attribute {
	case "rel", "role", "type", "itemprop", "itemtype", "property", "name", "slot":
		return true
	}
	return TestID(attribute)
}

// Presentation reports whether an attribute says how an element looks or behaves, not what it is.
func Presentation(attribute string) bool {
	switch attribute {
	case "style", "width", "align", "valign", "bgcolor", "color", "size", "face", "colspan", "cellpadding", "border", "target", "scope":
		return true
	}
	return false
}

// ColumnKey reports whether an attribute gives a cell the name of its column.
func ColumnKey(attribute string) bool {
	switch strings.TrimPrefix(attribute, "data-") {
	case "col-id", "column-id", "col-key", "column-key":
		return true
	}
	return false
}

// TestID reports whether an attribute is a hook that a site keeps for its own tests.
func TestID(attribute string) bool {
	switch attribute {
	case "data-testid", "data-test-id", "data-test", "data-qa", "data-cy", "data-automation", "data-automation-id", "data-e2e":
		return true
	}
	return false
}
