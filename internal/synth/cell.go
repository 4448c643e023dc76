package synth

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/score"
	"github.com/cssleuth/cssleuth/page"
)

// A cell is one of a row's like facts, a value and what names it: "4 rooms" beside "80 m²".
type cell struct {
	element element
	// name is the folded words beside the value, or else the classes of its icon.
	name string
	// text is the node of those words.
	text *html.Node
}

// cellOf returns the cell that an element is the value of. Its name is "" if there is none.
func (f *forest) cellOf(e element) cell {
	const deepest = 3
	own := f.entries[e]
	for level, around := 0, f.parent(e); level < deepest && around != none; level, around = level+1, f.parent(around) {
		whole := f.entries[around]
		if name := f.text[whole.textStart:own.textStart] + f.text[own.textEnd:whole.textEnd]; name != "" {
			at := whole.textStart
			if at == own.textStart {
				at = own.textEnd
			}
			if len(name) > maxLabel || strings.ContainsFunc(name, unicode.IsDigit) {
				break
			}
			return cell{around, strings.TrimSuffix(name, "s"), f.runs[f.runAt(at)].node}
		}
		if icon := around + 1; !f.contains(icon, e) && f.attr(icon, "class") != "" {
			return cell{element: around, name: f.attr(icon, "class")}
		}
	}
	return cell{element: none}
}

// settleByName takes, where each example is one of its row's named facts and all have
// one name, the facts of that name, whatever their place. Rows that lack a fact shift the rest.
func (s *search) settleByName(a *targetSet, members []member) {
	// A value may be cut out of its whole cell.
	cellOf := func(e element) cell {
		value := fold.String(a.reading.values(e)[0])
		for inner := e; inner < min(s.entries[e].end, e+maxContents); inner++ {
			if s.folded(inner) == value {
				return s.cellOf(inner)
			}
		}
		return s.cellOf(e)
	}
	own, rows := cellOf(a.target), map[element][]string{}
	for _, need := range a.needs {
		c := cellOf(need[0])
		if c.name == "" || c.name != own.name || rows[s.parent(c.element)] != nil {
			return
		}
		rows[s.parent(c.element)] = []string{c.name}
	}
	cells := make([]cell, len(members))
	for i, m := range members {
		if cells[i] = cellOf(m.element); cells[i].name == "" || !s.compare(m.element, a.target).Same() {
			continue
		}
		if row := s.parent(cells[i].element); slices.Contains(rows[row], cells[i].name) {
			return // a name that a row has twice is a state, such as "In stock"
		} else if rows[row] != nil {
			rows[row] = append(rows[row], cells[i].name)
		}
	}
	for _, names := range rows {
		if len(names) < 2 || len(rows) <= s.setting.Pages {
			return
		}
	}
	a.named = true
	for i := range members {
		switch m := &members[i]; {
		case cells[i].name != own.name:
			m.distance = max(m.distance, likelySimilar)
		case !m.barred && s.traits.Parallel(s.node(m.element), s.node(a.target)):
			m.distance = 0
		}
	}
	if own.text != nil && s.contains(own.element, a.target) && !s.goal.StandardCSS {
		words := strings.TrimSuffix(page.Collapse(own.text.Data), "s")
		if fold.String(words) != "" {
			a.ownMoves = []move{{predicate: s.containsPredicate(words, score.Plain(score.ByPairedLabel)), level: slices.Index(s.path(a.target), own.element)}}
		}
	}
}
