package synth

import (
	"bytes"
	"hash/maphash"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

const (
	// longList is the number of siblings from which some are left out.
	longList = 500
	// keptAlike is how many rows of one build stay, and how many that hold each example.
	keptAlike = 120
	// block rows go or stay together, so that every second, third or fourth row remains so.
	block = 12
)

// An abridgement is a goal whose huge pages have lost the rows that teach nothing: those
// without an example that are built like many before them. A rule that is found on it
// counts only once it is proven on the whole pages.
type abridgement struct {
	whole, short recipe.Goal
	// standsFor counts the rows that were left out in favour of one that stayed.
	standsFor map[*html.Node]int
	proven    map[recipe.Rule]bool
}

// abridge returns nil unless the goal is a list's, and the search would be much shorter.
func abridge(goal recipe.Goal) *abridgement {
	if !goal.Many() || goal.Count > 0 || len(goal.Not) > 0 {
		return nil
	}
	a := &abridgement{whole: goal, short: goal, standsFor: map[*html.Node]int{}, proven: map[recipe.Rule]bool{}}
	a.short.Samples = slices.Clone(goal.Samples)
	var before, after int
	for _, sample := range goal.Samples {
		if before += countElements(sample.Page.Root()); len(sample.Pointed) > 0 {
			return nil
		}
	}
	if before <= hugePages {
		return nil
	}
	for i, sample := range goal.Samples {
		c := copier{page: sample.Page, standsFor: a.standsFor, hidden: map[*html.Node]bool{}}
		for _, example := range sample.Examples {
			c.examples = append(c.examples, sought{folded: fold.Append(nil, example)})
		}
		root := c.copy(sample.Page.Root())
		a.short.Samples[i].Page = page.FromCapture(root, page.Capture{URL: sample.Page.URL(), Hidden: c.hidden})
		after += countElements(root)
	}
	if 2*after > before {
		return nil
	}
	return a
}

func countElements(n *html.Node) (count int) {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if child.Type == html.ElementNode {
			count += 1 + countElements(child)
		}
	}
	return count
}

// holds reports whether a rule takes as many values from the rows that were left out as
// from those that stand for them.
func (a *abridgement) holds(rule recipe.Rule) bool {
	if proven, known := a.proven[rule]; known {
		return proven
	}
	a.proven[rule] = false
	for i, sample := range a.short.Samples {
		matches, err := rule.Apply(sample.Page)
		expected := 0
		for _, match := range matches {
			times := 1
			for n := match.Node; n != nil; n = n.Parent {
				times *= 1 + a.standsFor[n]
			}
			expected += times
		}
		if all, wholeErr := rule.Apply(a.whole.Samples[i].Page); err != nil || wholeErr != nil || len(all) != expected {
			return false
		}
	}
	a.proven[rule] = true
	return true
}

// A copier makes the short form of one page.
type copier struct {
	page      *page.Page
	standsFor map[*html.Node]int
	hidden    map[*html.Node]bool
	examples  []sought
	// build, text and values are of the row that is being read.
	build        maphash.Hash
	text, values []byte
	needed       bool
}

// A sought example counts the rows that were kept for having it whole, and as a part.
type sought struct {
	folded         []byte
	whole, partial int
}

func (c *copier) copy(n *html.Node) *html.Node {
	own := &html.Node{Type: n.Type, DataAtom: n.DataAtom, Data: n.Data, Namespace: n.Namespace, Attr: slices.Clone(n.Attr)}
	if c.page.Hides(n) {
		c.hidden[own] = true
	}
	var rows []*html.Node
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode {
			rows = append(rows, child)
		}
	}
	if len(rows) < longList {
		for child := range n.ChildNodes() {
			own.AppendChild(c.copy(child))
		}
		return own
	}
	seen, latest, next := map[uint64]int{}, map[uint64]*html.Node{}, n.FirstChild
	for start := 0; start < len(rows); start += block {
		some := rows[start:min(start+block, len(rows))]
		builds, stays := make([]uint64, len(some)), start+2*block >= len(rows)
		for i, row := range some {
			builds[i] = c.read(row)
			seen[builds[i]]++
			stays = stays || c.needed || seen[builds[i]] <= keptAlike
		}
		for i, row := range some {
			// What follows a row, up to the next, goes with it.
			for ; next != nil && (next == row || next.Type != html.ElementNode); next = next.NextSibling {
				if stays {
					if own.AppendChild(c.copy(next)); next == row {
						latest[builds[i]] = own.LastChild
					}
				}
			}
			if !stays {
				c.standsFor[latest[builds[i]]]++
			}
		}
	}
	return own
}

// read returns what rows of one build share, and notes whether this one has to stay.
func (c *copier) read(row *html.Node) uint64 {
	c.build.Reset()
	c.text, c.values, c.needed = c.text[:0], c.values[:0], false
	c.add(row)
	for n := row.NextSibling; n != nil && n.Type != html.ElementNode; n = n.NextSibling {
		c.add(n)
	}
	for i := range c.examples {
		if x := &c.examples[i]; x.partial < keptAlike && (bytes.Contains(c.text, x.folded) || bytes.Contains(c.values, x.folded)) {
			x.partial, c.needed = x.partial+1, true
		}
	}
	return c.build.Sum64()
}

// add goes by tags, classes, the names of attributes, and whether each text has letters and digits.
func (c *copier) add(n *html.Node) {
	note := func(marks ...bool) {
		for _, mark := range marks {
			if mark {
				_ = c.build.WriteByte('+') // a hash takes everything
			} else {
				_ = c.build.WriteByte('-')
			}
		}
	}
	start := len(c.text)
	switch n.Type {
	case html.TextNode:
		c.text = fold.Append(c.text, n.Data)
		note(strings.ContainsFunc(n.Data, unicode.IsLetter), strings.ContainsFunc(n.Data, unicode.IsDigit))
	case html.ElementNode:
		_, _ = c.build.WriteString(n.Data)
		for _, a := range n.Attr {
			_, _ = c.build.WriteString(a.Key)
			for i := 0; a.Key == "class" && i < len(a.Val); i++ {
				if a.Val[i] < '0' || a.Val[i] > '9' {
					_ = c.build.WriteByte(a.Val[i])
				}
			}
			from := len(c.values)
			c.values = fold.Append(c.values, a.Val)
			c.seek(c.values[from:])
			c.needed = c.needed || a.Key == "rowspan"
		}
		for child := n.FirstChild; child != nil; child = child.NextSibling {
			c.add(child)
		}
		note(c.page.Hides(n))
	default:
	}
	c.seek(c.text[start:])
}

func (c *copier) seek(folded []byte) {
	for i := range c.examples {
		if x := &c.examples[i]; x.whole < keptAlike && bytes.Equal(folded, x.folded) {
			x.whole, c.needed = x.whole+1, true
		}
	}
}

// abridgementOf returns the abridgement on which some candidates were found, or nil.
func abridgementOf(candidates []Candidate) *abridgement {
	for _, c := range candidates {
		if c.matches != nil && c.matches.reading.abridged != nil {
			return c.matches.reading.abridged
		}
	}
	return nil
}
