package corpus

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

const mostValues = 12

// labelledFields finds the labels that stand once on a page, before a value.
// With few pages, only a label that the markup marks as one can be trusted.
func labelledFields(pages []*document, unmarkedToo bool) []field {
	readings := map[string]map[*document][][]leaf{}
	for _, page := range pages {
		for _, l := range page.leaves {
			label := strings.TrimRight(l.text, ":： \u00a0")
			if l.aside || !isLabelText(label) || !page.isMarked(l) && (!unmarkedToo || !page.opensPair(l)) {
				continue
			}
			if readings[label] == nil {
				readings[label] = map[*document][][]leaf{}
			}
			readings[label][page] = append(readings[label][page], page.valuesAfter(l))
		}
	}
	var fields []field
	for _, label := range slices.Sorted(maps.Keys(readings)) {
		f := field{kind: byLabel, name: label, found: map[*document][]leaf{}}
		for page, all := range readings[label] {
			if len(all) == 1 && all[0] != nil {
				f.found[page] = all[0]
			}
		}
		if 3*len(f.found) < 2*len(readings[label]) || len(f.found) < 2 || !f.inOneBlock() {
			continue
		}
		for _, page := range pages {
			// The stem, since "Author" may be "Authors" on another page.
			if page.mentions(strings.TrimSuffix(label, "s")) == 0 && page.sharesTemplate(f) {
				f.absent = append(f.absent, page)
			}
		}
		fields = append(fields, f)
	}
	return fields
}

// inOneBlock reports whether the values have the same place on every page, links aside.
func (f field) inOneBlock() bool {
	places := map[string]bool{}
	for _, leaves := range f.found {
		places[strings.TrimSuffix(leaves[0].place, "/a")] = true
	}
	return len(places) == 1
}

// notLabel matches what introduces a step, a choice, or links to other pages.
var notLabel = regexp.MustCompile(`(?i)\d$|^(search|trending|related|read|see|also|more|next|prev|watch|share|follow|note|tip|jump|choose|select)`)

func isLabelText(text string) bool {
	return !notLabel.MatchString(text) && len(text) > 1 && len(text) <= 40 && len(strings.Fields(text)) <= 4 &&
		strings.ContainsFunc(text, unicode.IsLetter) && !strings.ContainsAny(text, ",:!?|\"“")
}

// isMarked reports whether a colon, a tag or a class says that a leaf is a label.
func (d *document) isMarked(l leaf) bool {
	if endsInColon(l.text) || l.index+1 < len(d.leaves) && strings.HasPrefix(d.leaves[l.index+1].text, ":") {
		return true
	}
	for n, outer := l.node, d.wrapper(l); n != outer; {
		n = n.Parent
		if n.Data == "th" || n.Data == "dt" || slices.ContainsFunc(namesOf(n), func(name string) bool {
			return strings.HasSuffix(strings.ToLower(name), "label")
		}) {
			return true
		}
	}
	return false
}

// opensPair reports whether a leaf is the first of two things in a row or a box, and no link.
func (d *document) opensPair(l leaf) bool {
	outer := d.wrapper(l)
	if outer.Parent == nil || isLinked(l) || strings.ContainsFunc(l.text, unicode.IsDigit) {
		return false
	}
	parts := slices.DeleteFunc(slices.Collect(outer.Parent.ChildNodes()), func(n *html.Node) bool { return len(d.within(n)) == 0 })
	return len(parts) == 2 && parts[0] == outer && (outer.Data == "td" || len(d.within(parts[1])) == 1)
}

// valuesAfter returns what a label introduces: one text, or several links. It
// returns nil where people could differ on what the value is.
func (d *document) valuesAfter(label leaf) []leaf {
	outer := d.wrapper(label)
	var run []leaf
	for n := outer.NextSibling; n != nil; n = n.NextSibling {
		inside := d.within(n)
		if n.Data == "br" && n.Type == html.ElementNode && len(run) > 0 {
			if d.continues(n) {
				return nil
			}
			break
		}
		if len(inside) == 0 || len(run) == 0 && len(inside) == 1 && inside[0].text == ":" {
			continue
		}
		if d.isMarked(inside[0]) {
			if len(inside) == 1 && !endsInColon(inside[0].text) && n.Data != "dt" && n.Data != "th" {
				return nil // perhaps the value's unit
			}
			break
		}
		run = append(run, inside...)
	}
	run = slices.DeleteFunc(run, isSeparator)
	if len(run) == 0 || len(run) > mostValues || slices.ContainsFunc(run, func(l leaf) bool {
		return !isValue(l.text) || d.isMarked(l) || len(run) > 1 && (!isLinked(l) || l.place != run[0].place)
	}) {
		return nil
	}
	return run
}

// continues reports whether the line after a <br> may be more of the same value.
func (d *document) continues(br *html.Node) bool {
	for n := br.NextSibling; n != nil; n = n.NextSibling {
		if inside := d.within(n); len(inside) > 0 {
			return !d.isMarked(inside[0])
		}
	}
	return false
}

func isSeparator(l leaf) bool { return strings.Trim(l.text, ",;|/•·\u00a0 ") == "" }

func isLinked(l leaf) bool { return strings.Contains(l.place+"/", "/a/") }
