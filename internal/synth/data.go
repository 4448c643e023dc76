package synth

import (
	"html"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/jsonpath"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/page"
)

// locateInData finds the example in JSON-LD and, if it is nowhere else, in any
// other JSON of the page's scripts, which can be very large.
func (f *forest) locateInData(x *example) {
	t := &f.trees[x.tree]
	if t.linkedData == nil {
		t.linkedData = f.readScripts(t, true)
	}
	x.data = t.linkedData.find(x.folded, 0)
	if len(x.data)+len(x.whole) > 0 {
		return
	}
	if t.otherData == nil {
		t.otherData = f.readScripts(t, false)
	}
	x.data = t.otherData.find(x.folded, 0)
}

func (f *forest) readScripts(t *tree, linked bool) *phrasebook {
	book := new(phrasebook)
	for _, e := range f.byTag["script"] {
		n, kind := f.node(e), f.attr(e, "type")
		if e < t.start || e >= t.end || n.FirstChild == nil || strings.Contains(kind, "ld+json") != linked {
			continue
		}
		// In a script that is code, only a single assignment of JSON is data.
		if before, after, _ := strings.Cut(n.FirstChild.Data, "{"); !strings.Contains(kind, "json") &&
			(!strings.HasPrefix(strings.TrimSpace(after), `"`) || len(before) > 80 || !strings.Contains(before, "=")) {
			continue
		}
		for path, value := range jsonpath.Leaves(page.Text(n)) {
			if linked {
				value = html.UnescapeString(value)
			}
			book.add(namedPlace{e, path}, value)
		}
	}
	return book
}

// learnMeaning notes what the page's own JSON-LD calls the first example.
func (s *search) learnMeaning() {
	for _, place := range s.examples[0].data {
		if words := stems(place.name); strings.HasPrefix(place.name, "@") && !slices.Contains(words, "breadcrumb") {
			s.meanings = append(s.meanings, words)
		}
	}
}

// unlikeData is 0 for an element whose names repeat what JSON-LD calls the
// example, as "product-name" does for a Product's name, and 1 if they do not.
func (s *search) unlikeData(e element) float64 {
	if len(s.meanings) == 0 || s.reading.rule.JSON != "" {
		return 0
	}
	// A word counts for less the further above the element it stands.
	said, path := map[string]float64{}, s.path(e)
	for level, weight := range []float64{1, 0.8, 0.3}[:min(len(path), 3)] {
		up := path[level]
		for name := range strings.FieldsSeq(s.attr(up, "class") + " " + s.attr(up, "itemprop") + " " + s.attr(up, "id")) {
			if !isRoot(s.tag(up)) && names.Classify(name).Kind != names.PerRecord {
				for _, word := range stems(name) {
					said[word] = max(said[word], weight)
				}
			}
		}
	}
	least := 1.0
	for _, meaning := range s.meanings {
		unsaid := 0.0
		for _, word := range meaning {
			unsaid += 1 - said[word]
		}
		least = min(least, unsaid/float64(len(meaning)))
	}
	return least
}

// stems returns a name's distinct words, with plurals and synonyms made alike.
func stems(name string) []string {
	words := names.Words(name)
	for i, word := range words {
		switch word {
		case "title", "headline":
			words[i] = "name"
		case "summary":
			words[i] = "description"
		default:
			words[i] = strings.TrimSuffix(word, "s")
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}
