package corpus

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// properties gives the field that a JSON-LD path, an itemprop or a meta tag states.
var properties = map[string]string{
	"brand": "brand", "brand.name": "brand", "product:brand": "brand", "og:brand": "brand", "manufacturer.name": "brand",
	"sku": "sku", "offers.sku": "sku", "mpn": "mpn", "gtin13": "gtin", "gtin": "gtin", "isbn": "isbn", "productID": "sku",
	"price": "price", "offers.price": "price", "product:price:amount": "price", "og:price:amount": "price",
	"category": "category", "recipeCategory": "category", "articleSection": "category", "article:section": "category",
	"recipeCuisine": "cuisine", "genre": "genre", "recipeYield": "yield", "article:tag": "tags",
	"author": "author", "author.name": "author", "director.name": "director",
	"headline": "title", "name": "title", "og:title": "title", "alternativeHeadline": "subtitle",
	"description": "description", "og:description": "description", "datePublished": "date",
	"aggregateRating.ratingValue": "rating", "ratingValue": "rating",
	"aggregateRating.ratingCount": "votes", "ratingCount": "votes",
	"aggregateRating.reviewCount": "reviews", "reviewCount": "reviews",
	"nutrition.calories": "calories", "nutrition.proteinContent": "protein", "nutrition.fatContent": "fat",
	"hiringOrganization.name": "employer", "address.addressLocality": "city", "telephone": "phone",
}

// statedFields finds the values that every page both states as data and shows in the same place.
func statedFields(pages []*document) []field {
	stated := map[string]map[*document][]string{}
	for _, page := range pages {
		for property, values := range page.statements() {
			if stated[property] == nil {
				stated[property] = map[*document][]string{}
			}
			stated[property][page] = values
		}
	}
	var fields []field
	for _, property := range slices.Sorted(maps.Keys(stated)) {
		name := properties[property]
		var spots []string
		shown := map[string]map[*document][]leaf{}
		for _, page := range pages {
			for _, run := range page.showing(name, stated[property][page]) {
				// A value has the same spot on two pages by its position, or by the text before it.
				for _, spot := range []string{run[0].place + " #" + strconv.Itoa(run[0].ordinal), run[0].place + " after " + page.before(run[0])} {
					if shown[spot] == nil {
						shown[spot], spots = map[*document][]leaf{}, append(spots, spot)
					}
					shown[spot][page] = run
				}
			}
		}
		f := field{kind: byData, name: name}
		for _, spot := range spots {
			if len(shown[spot]) > len(f.found) {
				f.found = shown[spot]
			}
		}
		if 3*len(f.found) >= 2*len(stated[property]) {
			fields = append(fields, f)
		}
	}
	return fields
}

// statements returns the distinct values of each of the properties that a page states.
func (d *document) statements() map[string][]string {
	stated := map[string][]string{}
	state := func(property, value string) {
		if value = node.Collapse(html.UnescapeString(value)); properties[property] != "" && value != "" && !slices.Contains(stated[property], value) {
			stated[property] = append(stated[property], value)
		}
	}
	for _, n := range d.elements {
		if n.Data == "script" && node.Attr(n, "type") == "application/ld+json" && n.FirstChild != nil {
			decoder := json.NewDecoder(strings.NewReader(n.FirstChild.Data))
			decoder.UseNumber()
			var data any
			if decoder.Decode(&data) == nil {
				walkData("", data, state)
			}
			continue
		}
		for _, attribute := range []string{"property", "name", "itemprop"} {
			state(node.Attr(n, attribute), node.Attr(n, "content"))
		}
	}
	return stated
}

// aboutTheSite matches the types of things that are not a page's subject.
var aboutTheSite = regexp.MustCompile(`^(WebSite|WebPage|\w*Organization|Person|ImageObject|VideoObject|BreadcrumbList|SiteNavigationElement|Comment|Review)$`)

func walkData(path string, data any, state func(property, value string)) {
	switch data := data.(type) {
	case string:
		state(path, data)
	case json.Number:
		state(path, data.String())
	case []any:
		for _, item := range data {
			walkData(path, item, state)
		}
	case map[string]any:
		if kind, _ := data["@type"].(string); path == "" && aboutTheSite.MatchString(kind) {
			return
		}
		for _, key := range slices.Sorted(maps.Keys(data)) {
			walkData(strings.Trim(path+"."+strings.TrimPrefix(key, "@graph"), "."), data[key], state)
		}
	}
}

// showing returns each run of leaves that shows a field's stated values and no others.
func (d *document) showing(name string, values []string) [][]leaf {
	several := slices.Contains([]string{"author", "director", "category", "cuisine", "genre", "tags"}, name)
	if len(values) == 0 || len(values) > mostValues || len(values) > 1 && !several {
		return nil
	}
	if name == "price" && d.showsReduction(values[0]) {
		return nil
	}
	var runs [][]leaf
	for _, l := range d.leaves {
		shows := slices.Contains(values, l.text) || name == "price" && isPrice(l.text, values[0])
		if !shows || l.aside || !isValue(l.text) {
			continue
		}
		run := []leaf{l}
		if several && !inBreadcrumb(l) {
			run = d.listAround(l)
		}
		if run[0] == l && (!several || Right("", texts(run), values)) {
			runs = append(runs, run)
		}
	}
	return runs
}

// showsReduction reports whether a price stands before a percentage and a lower
// price. Some shops state the price that they have struck out.
func (d *document) showsReduction(price string) bool {
	stated, _ := strconv.ParseFloat(price, 64)
	return slices.ContainsFunc(d.leaves[:max(len(d.leaves)-2, 0)], func(l leaf) bool {
		if !strings.HasSuffix(d.leaves[l.index+1].text, "%") || amount(l.text) != stated {
			return false
		}
		reduced := amount(d.leaves[l.index+2].text)
		return reduced > 0 && reduced < stated
	})
}

// listAround returns a link with the links beside it, since data often states only the first.
func (d *document) listAround(l leaf) []leaf {
	parent := d.wrapper(l).Parent
	if parent == nil || !isLinked(l) {
		return []leaf{l}
	}
	return slices.DeleteFunc(slices.Clone(d.within(parent)), func(other leaf) bool { return other.place != l.place })
}

func inBreadcrumb(l leaf) bool {
	return slices.ContainsFunc(slices.Collect(l.node.Ancestors()), func(n *html.Node) bool { return n.Data != "body" && isBreadcrumb(n) })
}

var priceText = regexp.MustCompile(`^\D{0,4}?(\d[\d.,\s\x{a0}]*?)(?:[.,](\d\d))?\D{0,5}$`)

// amount returns the number in a price, with or without a currency, or 0.
func amount(text string) float64 {
	parts := priceText.FindStringSubmatch(text)
	if parts == nil {
		return 0
	}
	number, _ := strconv.ParseFloat(strings.Join(words(parts[1]), "")+"."+parts[2], 64)
	return number
}

// isPrice reports whether a text shows the price that a bare number states.
func isPrice(text, number string) bool {
	stated, err := strconv.ParseFloat(number, 64)
	return err == nil && stated != 0 && amount(text) == stated
}
