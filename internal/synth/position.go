package synth

import (
	"fmt"
	"slices"

	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/internal/score"
)

// positionPredicates returns tests for an element's place among its siblings.
func (f *forest) positionPredicates(e element) []predicate {
	tag := f.tag(e)
	if f.parent(e) == none || isRoot(tag) || f.tagPredicate(e).css == "*" {
		return nil
	}
	var nth, nthOfType, siblings, ofType int
	for sibling := range f.children(f.parent(e)) {
		siblings++
		if f.tag(sibling) == tag {
			ofType++
		}
		if sibling == e {
			nth, nthOfType = siblings, ofType
		}
	}
	var predicates []predicate
	add := func(css string, why score.Feature, place int, sameTag bool) {
		predicates = append(predicates, predicate{css: css, Predicate: score.Plain(why), needsTag: true, passing: f.atPlace(tag, css, place, sameTag)})
	}
	if tag != "td" && tag != "th" && grid.IsCell(f.node(e)) {
		return []predicate{f.ariaColumnPredicate(e, nth)}
	}
	switch {
	case tag == "td" || tag == "th":
		add(fmt.Sprintf(":nth-child(%d)", nth), score.ByColumn, nth, false)
	case nthOfType == 1:
		add(":first-of-type", score.ByEdge, 1, true)
	default:
		add(fmt.Sprintf(":nth-of-type(%d)", nthOfType), score.ByPosition, nthOfType, true)
	}
	if nth == 1 {
		add(":first-child", score.ByEdge, 1, false)
	}
	if nth == siblings {
		add(":last-child", score.ByEdge, -1, false)
	} else if nthOfType == ofType && ofType > 1 {
		add(":last-of-type", score.ByEdge, -1, true)
	}
	if tag == "tr" && nth > 1 {
		// A table's header is often an ordinary first row.
		css := ":not(:first-child)"
		rows := f.passing(tag+css, among(f.byTag[tag], func(row element) bool { return f.entries[row].previous != none }))
		predicates = append(predicates, predicate{css: css, Predicate: score.Plain(score.ByEdge), needsTag: true, passing: rows})
	}
	return predicates
}

// atPlace returns the elements of a tag that stand at a place, counted from 1,
// or last for -1, among all their siblings or those of the same tag.
func (f *forest) atPlace(tag, css string, place int, sameTag bool) set {
	return f.passing(tag+css, func(s set) {
		parents := f.newSet()
		for _, e := range f.byTag[tag] {
			if f.parent(e) != none {
				parents.add(f.parent(e))
			}
		}
		var siblings []element
		for parent := range parents.all() {
			siblings = slices.AppendSeq(siblings[:0], f.children(parent))
			if sameTag {
				siblings = slices.DeleteFunc(siblings, func(e element) bool { return f.tag(e) != tag })
			}
			at := place - 1
			if place < 0 {
				at = len(siblings) - 1
			}
			if at < len(siblings) && f.tag(siblings[at]) == tag {
				s.add(siblings[at])
			}
		}
	})
}
