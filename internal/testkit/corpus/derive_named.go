package corpus

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// fieldWords are in the names of things that people extract. Other names may
// be of a style or a state, which means something else on each page.
var fieldWords = slices.Concat(plainWords, strings.Fields(`address amount byline caption city company count
	country credit description director distance duration email employer genre headline
	location model mpg name number phone position publisher rank rating region
	reviews runtime salary score servings size source state stats status street
	summary tagline team tel time title topic total type value views votes weight year yield zip`))

// plainWords leave so little doubt that two pages are enough to go by.
var plainWords = strings.Fields(`author availability brand category date isbn kicker manufacturer msrp price
	published sku standfirst stock subhead subtitle timestamp updated`)

// namedFields finds the names that one element of each page has, and whose text is one value.
func namedFields(pages []*document, vagueToo bool) []field {
	telling := plainWords
	if vagueToo {
		telling = fieldWords
	}
	holders := map[string]map[*document][]*html.Node{}
	for _, page := range pages {
		for _, n := range page.elements {
			for _, name := range fieldNames(n, telling) {
				if holders[name] == nil {
					holders[name] = map[*document][]*html.Node{}
				}
				holders[name][page] = append(holders[name][page], n)
			}
		}
	}
	var fields []field
	for _, name := range slices.Sorted(maps.Keys(holders)) {
		f := field{kind: byName, name: name, found: map[*document][]leaf{}}
		captions := map[string]bool{}
		for page, all := range holders[name] {
			inside := page.within(all[0])
			if len(all) != 1 || len(inside) != 1 || inside[0].aside || !isValue(inside[0].text) || node.Text(all[0]) != inside[0].text {
				continue
			}
			f.found[page] = inside
			if caption := page.before(inside[0]); endsInColon(caption) {
				captions[caption] = true
			}
		}
		// A name under several captions is shared by several fields.
		if len(f.found) < max(2, len(holders[name])) || len(captions) > 1 || !f.inOneBlock() {
			continue
		}
		for _, page := range pages {
			named := slices.ContainsFunc(strings.Fields(name), func(part string) bool { return page.names[part] && isFieldName(part, telling) })
			if holders[name][page] == nil && !named && page.sharesTemplate(f) && !page.hasPlaceOf(f) {
				f.absent = append(f.absent, page)
			}
		}
		fields = append(fields, f)
	}
	return fields
}

// hasPlaceOf reports whether a page has a text where others have a field, which may be the field by another name.
func (d *document) hasPlaceOf(f field) bool {
	for page, leaves := range f.found {
		if slices.ContainsFunc(d.leaves, func(l leaf) bool {
			return l.place == leaves[0].place && (l.ordinal == leaves[0].ordinal || d.before(l) == page.before(leaves[0]))
		}) {
			return true
		}
	}
	return false
}

// fieldNames returns an element's own telling names, and those that it has by way of its parent.
func fieldNames(n *html.Node, telling []string) []string {
	var names []string
	if property := node.Attr(n, "itemprop"); property != "" {
		names = append(names, "itemprop "+property)
	}
	for _, name := range namesOf(n) {
		if isFieldName(name, telling) {
			names = append(names, name)
			for _, outer := range namesOf(n.Parent) {
				if !notFieldName.MatchString(outer) {
					names = append(names, outer+" "+name)
				}
			}
		}
	}
	for _, outer := range namesOf(n.Parent) {
		if isFieldName(outer, telling) {
			names = append(names, outer+" "+n.Data)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// notFieldName matches the names of headings, controls, teasers and numbered items.
var notFieldName = regexp.MustCompile(`(?i)\d|heading|header.?title|top.?title|label|nav|tab\b|button|btn|toggle|first|last\b|active|promo|hover|guide|action|follow|date.?bar|stagebox|^category-`)

func isFieldName(name string, telling []string) bool {
	return slices.ContainsFunc(words(name), func(word string) bool { return slices.Contains(telling, word) }) && !notFieldName.MatchString(name)
}
