package learn

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// Examples holds, for each field, some of the texts wanted from a page.
type Examples map[string][]string

func (e Examples) texts() []string { return slices.Concat(slices.Collect(maps.Values(e))...) }

// A TrainingPage is a page to learn from.
type TrainingPage struct {
	Source   load.Source
	Examples Examples
	Records  []recipe.Record
	Places   map[string][]int

	// lists names the fields of which a record gave several values, and items has those after the first.
	lists []string
	items Examples
}

// splitLists takes a record's value for a list, as in "green, loose leaf", if the page shows only its parts.
func (s *search) splitLists() {
	s.Pages = slices.Clone(s.Pages)
	for i, d := range s.documents {
		p := &s.Pages[i]
		p.Records = slices.Clone(p.Records)
		for at, record := range p.Records {
			for name, value := range record {
				if value == nil || !strings.Contains(*value, listSeparator) || present(d.Page, []string{*value}) {
					continue
				}
				if parts := strings.Split(*value, listSeparator); !slices.Contains(parts, "") && present(d.Page, parts) {
					if p.items == nil {
						p.items = Examples{}
					}
					p.Records[at] = maps.Clone(p.Records[at])
					p.Records[at][name], p.items[name], p.lists = &parts[0], append(p.items[name], parts[1:]...), append(p.lists, name)
				}
			}
		}
	}
}

// wanted returns a page's examples, with those in its records.
func (p TrainingPage) wanted() Examples {
	all := Examples{}
	for name, examples := range p.Examples {
		all[name] = slices.Clone(examples)
	}
	for _, record := range p.Records {
		for name, value := range record {
			if value != nil {
				all[name] = append(all[name], *value)
			}
		}
	}
	for name, items := range p.items {
		all[name] = append(all[name], items...)
	}
	return all
}

// records returns the examples that belong together: the given records, or else
// the first examples, the second, and so on, of the fields that have the most.
func (p TrainingPage) records() []recipe.Record {
	if len(p.Records) > 0 {
		return p.Records
	}
	longest := 0
	for _, examples := range p.Examples {
		longest = max(longest, len(examples))
	}
	records, full := make([]recipe.Record, longest), 0
	for i := range records {
		records[i] = recipe.Record{}
	}
	for name, examples := range p.Examples {
		if len(examples) == longest {
			full++
			for i := range examples {
				records[i][name] = &examples[i]
			}
		}
	}
	if full < 2 {
		return nil
	}
	return records
}

// without reports whether an empty list of examples says that the page lacks a field.
func (p TrainingPage) without(field string) bool {
	examples, said := p.wanted()[field]
	return said && len(examples) == 0
}

// examplesFirst moves the pages that only lack fields to the end, since results are
// those of the first page.
func examplesFirst(pages []TrainingPage) []TrainingPage {
	var having, lacking []TrainingPage
	for _, p := range pages {
		if len(p.wanted().texts()) > 0 {
			having = append(having, p)
		} else {
			lacking = append(lacking, p)
		}
	}
	return append(having, lacking...)
}

// lacks reports whether an example record says that it has no value for a field.
func (p TrainingPage) lacks(field string) bool {
	return slices.ContainsFunc(p.Records, func(r recipe.Record) bool {
		value, said := r[field]
		return said && value == nil
	})
}

func pointed(p *page.Page, places []int) (nodes []*html.Node) {
	if len(places) == 0 {
		return nil
	}
	elements := p.Elements()
	for _, place := range places {
		if 0 <= place && place < len(elements) {
			nodes = append(nodes, elements[place])
		}
	}
	return nodes
}

// Wanted returns examples as texts for a loader to wait for.
func Wanted(examples []string) load.Wanted { return load.Wanted{Texts: examples, Present: present} }

// present reports whether every example can be read from the page. It indexes the
// page only for one that is not all the text of an element, as most are.
func present(p *page.Page, examples []string) bool {
	unclear := slices.DeleteFunc(slices.Clone(examples), func(example string) bool {
		folded := fold.String(example)
		return folded != "" && hasWholeText(p.Root(), folded)
	})
	return len(unclear) == 0 || len(synth.Unreadable(p, unclear, false)) == 0
}

func hasWholeText(n *html.Node, folded string) bool {
	if only := n.FirstChild; only != nil && only == n.LastChild && only.Type == html.TextNode {
		var room [256]byte
		return len(only.Data) >= len(folded) && !page.Unread(n) && string(fold.Append(room[:0], only.Data)) == folded
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if hasWholeText(child, folded) {
			return true
		}
	}
	return false
}

// asWholePages returns the pages with their records as plain examples. It reports false
// unless none has more than one record, and some record lacks a field.
func asWholePages(pages []TrainingPage) (whole []TrainingPage, hasGap bool) {
	for _, p := range pages {
		if len(p.Records) > 1 {
			return nil, false
		}
		examples := p.wanted()
		for _, record := range p.Records {
			for name := range record {
				if len(examples[name]) == 0 {
					examples[name], hasGap = []string{}, true
				}
			}
		}
		whole = append(whole, TrainingPage{Source: p.Source, Examples: examples, Places: p.Places})
	}
	return whole, hasGap
}
