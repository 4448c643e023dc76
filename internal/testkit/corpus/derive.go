package corpus

import (
	"cmp"
	"errors"
	"hash/fnv"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
)

const (
	trainingPages = 3
	mostTestPages = 10
	// The most fields of one kind from a site with more than trainingPages pages, and from a smaller one.
	mostOfKind, mostOfKindSmall = 8, 3
	mostOfSite                  = 20
)

// A kind is the evidence that a derived label rests on.
type kind string

const (
	byLabel kind = "label" // a caption before the value
	byName  kind = "name"  // the itemprop, id or class of the value's element
	byData  kind = "data"  // JSON-LD, microdata or a meta tag that states the value
)

// A field is one thing read from the pages of a site.
type field struct {
	kind kind
	name string
	// found has the values of each page that surely has the field.
	found map[*document][]leaf
	// absent has the pages that surely lack it. A page in neither is left out of the case.
	absent []*document
}

// Derive makes new cases from the pages of a suite of detail pages, by aligning
// the pages of each site. It labels fields that the given cases do not, and calls
// them SUITE/SITE/derived-KIND-NAME. Other suites give none.
func Derive(suite string, cases []Case) ([]Case, error) {
	if !slices.Contains([]string{"swde", "products", "recipes", "sites"}, suite) {
		return nil, nil
	}
	bySite := map[string][]Case{}
	for _, c := range cases {
		bySite[path.Dir(c.ID)] = append(bySite[path.Dir(c.ID)], c)
	}
	sites := slices.Sorted(maps.Keys(bySite))
	derived, errs := make([][]Case, len(sites)), make([]error, len(sites))
	var deriving sync.WaitGroup
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, site := range sites {
		cores <- struct{}{}
		deriving.Go(func() {
			derived[i], errs[i] = deriveSite(site, bySite[site])
			<-cores
		})
	}
	deriving.Wait()
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return slices.Concat(derived...), nil
}

// A column is a field's values by the path of the page.
type column map[string][]string

func deriveSite(site string, cases []Case) ([]Case, error) {
	var taken []column
	paths := column{}
	for _, c := range cases {
		labels := column{}
		for _, p := range slices.Concat(c.Train, c.Test) {
			labels[p.Path] = slices.Concat(p.Examples, p.Expected)
		}
		taken = append(taken, labels)
		maps.Copy(paths, labels)
	}
	var pages []*document
	for _, file := range slices.Sorted(maps.Keys(paths)) {
		page, err := readDocument(file)
		if err != nil {
			return nil, err
		}
		pages = append(pages, page)
	}

	large := len(pages) > trainingPages
	fields, most := slices.Concat(statedFields(pages), labelledFields(pages, large), namedFields(pages, large)), mostOfKindSmall
	if large {
		most = mostOfKind
	}
	fields = slices.DeleteFunc(fields, func(f field) bool { return !f.usable(pages) })
	columns, hardness := slices.Clone(taken), map[string]int{}
	for _, f := range fields {
		columns, hardness[f.id()] = append(columns, f.column()), f.hardness()
	}
	slices.SortStableFunc(fields, func(a, b field) int {
		return cmp.Or(hardness[b.id()]-hardness[a.id()], cmp.Compare(hash(site+a.id()), hash(site+b.id())))
	})

	// The kinds take turns, so that none has first claim on the fields that several find.
	var derived []Case
	for range most {
		for _, turn := range []kind{byData, byName, byLabel} {
			for len(derived) < mostOfSite {
				next := slices.IndexFunc(fields, func(f field) bool { return f.kind == turn })
				if next < 0 {
					break
				}
				f := fields[next]
				fields = slices.Delete(fields, next, next+1)
				values, id := f.column(), site+"/derived-"+f.id()
				if slices.ContainsFunc(taken, values.repeats) || slices.ContainsFunc(derived, func(c Case) bool { return c.ID == id }) {
					continue
				}
				if c, ok := f.split(id, pages, columns); ok {
					derived, taken = append(derived, c), append(taken, values)
					break
				}
			}
		}
	}
	return derived, nil
}

func (f field) id() string { return string(f.kind) + "-" + strings.Join(words(f.name), "-") }

func (f field) column() column {
	values := column{}
	for page, leaves := range f.found {
		values[page.path] = texts(leaves)
	}
	return values
}

// usable reports whether enough pages have the field, and its value varies.
func (f field) usable(pages []*document) bool {
	distinct := map[string]bool{}
	for _, leaves := range f.found {
		distinct[strings.Join(texts(leaves), "\n")] = true
	}
	return len(distinct) > 1 && 2*len(f.found) >= len(pages)
}

// hardness counts the ways in which a field can mislead a learner.
func (f field) hardness() int {
	var elsewhere, partOfAnother bool
	counts, positions := map[int]bool{}, map[int]bool{}
	for page, leaves := range f.found {
		elsewhere = elsewhere || len(page.byText[leaves[0].text]) > 1
		partOfAnother = partOfAnother || f.kind == byLabel && page.mentions(f.name) > 1
		counts[len(leaves)], positions[leaves[0].ordinal] = true, true
	}
	hardness := 0
	if slices.Contains([]string{"brand", "sku", "price", "category"}, f.name) {
		hardness = 2 // shops repeat these in menus, teasers and baskets
	}
	for _, hard := range []bool{elsewhere, partOfAnother, len(counts) > 1, len(positions) > 1, len(f.absent) > 0} {
		if hard {
			hardness++
		}
	}
	return hardness
}

// split divides the pages into training and test pages, such that the training
// pages tell the field from every other. One case in four has a single training page.
func (f field) split(id string, pages []*document, others []column) (Case, bool) {
	having := slices.DeleteFunc(slices.Clone(pages), func(page *document) bool { return f.found[page] == nil })
	slices.SortFunc(having, func(a, b *document) int {
		return cmp.Compare(hash(id+path.Base(a.path)), hash(id+path.Base(b.path)))
	})
	size := trainingPages
	if len(having) <= trainingPages || hash(id)%4 == 0 {
		size = 1
	}
	for first := range having {
		turned := slices.Concat(having[first:], having[:first])
		c := Case{ID: id}
		for _, page := range turned[:size] {
			c.Train = append(c.Train, Page{Path: page.path, Examples: texts(f.found[page])})
		}
		tests := slices.Concat(f.absent[:min(len(f.absent), mostTestPages/3)], turned[size:])
		for _, page := range tests[:min(len(tests), mostTestPages)] {
			c.Test = append(c.Test, Page{Path: page.path, Expected: texts(f.found[page])})
		}
		if !slices.ContainsFunc(others, func(other column) bool { return other.confusable(c) }) {
			return c, true
		}
	}
	return Case{}, false
}

// confusable reports whether a column has a case's examples, but other values on a test page.
func (values column) confusable(c Case) bool {
	return !slices.ContainsFunc(c.Train, func(p Page) bool { return !Right("", values[p.Path], p.Examples) }) &&
		slices.ContainsFunc(c.Test, func(p Page) bool { return len(values[p.Path]) > 0 && !Right("", values[p.Path], p.Expected) })
}

// repeats reports whether two columns agree on half of the pages that both have values for.
func (values column) repeats(other column) bool {
	same, different := 0, 0
	for file, own := range values {
		switch theirs := other[file]; {
		case len(theirs) == 0:
		case Right("", own, theirs) || len(own) == 1 && isPrice(own[0], theirs[0]):
			same++
		default:
			different++
		}
	}
	return same > 0 && same >= different
}

func hash(text string) uint32 {
	h := fnv.New32a()
	h.Write([]byte(text))
	return h.Sum32() >> 8 // the low bits mix poorly
}
