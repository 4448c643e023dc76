package relocate

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/page"
)

// likely is the score from which a label or a name will do.
const likely = 4.0

// evidence is what speaks for a candidate besides its likeness, which every neighbour
// of a field that has gone has too.
type evidence struct {
	// oldValues is true if it has the field's values on the same record's page, and
	// vouched if those, the page's structured data or two witnesses say that it is the field.
	oldValues, vouched bool
	// paired is true if it has the field's label, and named if it has that or, being new, its name.
	paired, named bool
}

// HasOldValues reports whether the candidate has the values that the field had on this page.
func (c Candidate) HasOldValues() bool { return c.evidence.oldValues }

// Vouched reports whether the values themselves, and not only the markup, speak for it.
func (c Candidate) Vouched() bool { return c.evidence.vouched }

// Corroborated reports whether more than its likeness says that the candidate is the field.
func (c Candidate) Corroborated() bool { return c.evidence.vouched || c.evidence.named }

// IsStated reports whether the page's structured data states its values.
func (c Candidate) IsStated() bool { return c.features[statedValue] >= 0.9 }

// HasLabel reports whether the markup ties it to the field's label or header.
func (c Candidate) HasLabel() bool { return c.evidence.paired }

func (w *wanted) weigh(c Candidate, now snapshot) (e evidence) {
	f := &c.features
	if f[notShown] > 0 && hasTag(now.path, "head") && !hasTag(w.path, "head") || f[otherMeaning]+f[byChance] > 0 || f[alone] > 0 && f[statedValue] < 1 {
		return e
	}
	// Several old values together are no chance, wherever they stand.
	several := len(w.keys) > 1 && f[oldValue] >= 0.8
	stray := f[wasNeighbour] > 0 && w.intact || f[setAside] > 0 && (f[sameRole] == 0 || f[leftItsPlace] > 0)
	e.oldValues = several || f[oldValue] >= 0.5 && !stray
	if e.vouched = e.oldValues; stray || f[leftItsPlace] > 0 && w.intact {
		return e
	}
	labelled := w.Label != "" && label.Same(w.Label, now.Label)
	alike := f[sameRole] > 0 || f[ownNames] >= 0.6
	e.vouched = e.vouched || c.IsStated() || f[otherLabel] == 0 && (f[witnessedValue] == 1 || f[witnessedValue] > 0 && f[sameLabel] == 1 && alike)
	if f[otherShape] >= 0.5 || f[otherLabel]+f[setAside]+f[notShown] > 0 ||
		w.wasAround(now) || w.isOtherLabel(c.node) || len(w.keys) > 1 && allEqual(c.Values) {
		return e
	}
	e.paired = c.Score >= likely && labelled && w.isPairedWith(now, c.node)
	isNew := w.isNew(now) && f[passedOver] == 0
	// Where it took a label to tell the field from its neighbours, they had its name too.
	byName := !w.byLabel && (isNew && (f[sameRole] > 0 || f[ownNames] == 1 || alike && (labelled || f[witnessedValue] > 0)) ||
		labelled && (alike && f[witnessedValue] > 0 || f[ownNames] >= 0.8 && !w.path.Same(now.path, 1, 3)))
	// When all the names change at once, nothing has been taken out for a neighbour to replace.
	restyled := !w.intact && !w.Twin && w.place == "" && f[nearPosition] >= 0.7 && slices.EqualFunc(w.path, now.path, func(a, b similarity.Markup) bool { return a.Tag == b.Tag })
	e.named = e.paired || byName && c.Score >= likely || restyled && (labelled || f[witnessedValue] > 0 || f[sameOutline] >= 0.5)
	return e
}

// wasAround reports whether an element has the markup of one that held the field.
func (w *wanted) wasAround(now snapshot) bool {
	return len(w.path) > 1 && w.path[1:].Same(now.path, 0, 3) || len(w.path) > 2 && w.path[2:].Same(now.path, 0, 3)
}

// isOtherLabel reports whether an element is or starts with a label, unless the field was one.
func (w *wanted) isOtherLabel(n *html.Node) bool {
	first := label.Holding(n, "")
	return label.IsMarked(n) && w.path[0].Tag != n.Data || !w.many && first != nil && (w.byLabel && label.IsPaired(first) || label.HasColon(strings.TrimSpace(first.Data)))
}

// isNew reports whether an element cannot have stood beside the field. Where the surroundings
// are as before, that is one with the field's own names, or with others in the field's place.
func (w *wanted) isNew(now snapshot) bool {
	if !w.intact {
		return true
	}
	own := w.path[0].Compare(now.path[0])
	renamed := isNamed(now.path[0]) && isNamed(w.path[0]) && !own.OtherTag && w.path.Same(now.path, 1, 3)
	moved := isNamed(w.path[0]) && slices.Equal(w.path[0].Names, now.path[0].Names)
	rewrapped := !isNamed(w.path[0]) && own == similarity.Difference{} && len(now.path) > 2 && isNamed(now.path[1]) && w.path.Same(now.path, 2, 4) && !w.path.Same(now.path, 1, 2)
	return renamed || moved || rewrapped
}

// isPairedWith reports whether the markup ties an element to the label that it follows. The
// next text after a label whose value has gone belongs to something else.
func (w *wanted) isPairedWith(now snapshot, n *html.Node) bool {
	if label.Header(n) != "" {
		return w.isNew(now) || page.Text(grid.CellOf(n)) == page.Text(n)
	}
	_, text := label.Before(n)
	if text == nil || !w.byLabel && !label.HasColon(w.Label) && !hasTag(w.path, "dd") && w.column == "" {
		return false
	}
	own := n
	for !similarity.Contains(own.Parent, text) {
		own = own.Parent
	}
	return w.isNew(now) || own.Data != "tr" && own.Data != "li" && page.Text(own) == page.Text(n)
}

func allEqual(values []string) bool {
	return len(values) > 1 && !slices.ContainsFunc(values, func(value string) bool { return value != values[0] })
}
