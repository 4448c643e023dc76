package synth

import (
	"math"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/internal/score"
	"github.com/cssleuth/cssleuth/recipe"
)

// describePlace adds what speaks against an element being the one that the user saw.
func (s *search) describePlace(t *score.Features, e element, x *example) {
	r := s.reading
	tree := r.trees[x.tree]
	for _, up := range r.path(e) {
		n := r.node(up)
		switch {
		case n.Data == "head" && r.tag(e) != "meta" && r.rule.JSON == "":
			t[score.InHead] = 1
		case n.Data == "meta":
			t[score.ReadMetadata] = 1
		case n.Data == "option" || n.Data == "datalist":
			t[score.InOption] = 1
		case n.Data == "blockquote" || n.Data == "q":
			t[score.InQuotation] = 1
		case r.traits.Aside(n) && !r.holdsMain(up):
			t[score.InAside] = 1
		case tree.page.Hides(n) && !isRoot(n.Data):
			// A browser knows what is hidden. In markup alone, a script may yet show it.
			if t[score.InHidden] = 1; tree.rendered {
				t[score.InHidden] = 5
			}
		}
	}
	for inner := e + 1; inner < min(r.entries[e].end, e+8); inner++ {
		if len(r.folded(inner)) == len(r.folded(e)) && r.rule.Attribute == "" && r.rule.Read != recipe.FollowingText && !readsState(r.rule) && !readsImage(r.rule) {
			t[score.WrapsValue] = 1
		}
		if r.tag(inner) == "li" && len(r.folded(inner)) == len(r.folded(e)) {
			t[score.WholeList] = 1
		}
		if r.tag(inner) == "a" && len(r.folded(inner)) == len(r.folded(e)) && isPlain(r.rule) && !isHeading(r.tag(e)) && !s.goal.Many() {
			t[score.WrapsLink] = 1
		}
	}
	t[score.LateOnPage] = float64(e-tree.start) / float64(tree.end-tree.start)
	if !slices.ContainsFunc(r.values(e), func(value string) bool { return fold.Exact(value, x.typed) }) {
		t[score.ReadInexact] = 1
	}
	r.describeCut(t, e, x)
	s.describeState(t, e, x)
	switch {
	case r.rule.JSON == "" && r.tag(e) != "meta":
		t[score.FarFromHeading] = s.farFromHeading(e)
		s.describeSetting(t, e)
		t[score.CellOfLinks] = t[score.WrapsLink] * (1 - t[score.Uncaptioned])
	case s.goal.Many():
		t[score.ListFromData] = 1
	case t[score.ReadCut] == 0:
		const sentence = 10 // words
		sort := shape.SortOf(x.typed)
		t[score.FigureFromData] = score.If(sort == shape.Number || sort == shape.Figure)
		t[score.ProseFromData] = score.If(strings.Count(x.typed, " ") >= sentence)
	}
}

// holdsMain reports whether an element is or holds its page's main part, by its tag or by
// having most of the text. A name such as "with-sidebar" then tells of the layout.
func (f *forest) holdsMain(e element) bool {
	if tag := f.tag(e); tag == "nav" || tag == "aside" || tag == "footer" {
		return false
	}
	const most = 0.75
	isInside := func(inner element) bool { return e <= inner && inner < f.entries[e].end }
	page := slices.IndexFunc(f.byTag["body"], func(body element) bool { return f.treeOf(body) == f.treeOf(e) })
	return slices.ContainsFunc(f.byTag["main"], isInside) ||
		page >= 0 && float64(len(f.folded(e))) > most*float64(len(f.folded(f.byTag["body"][page])))
}

func isHeading(tag string) bool {
	return len(tag) == 2 && tag[0] == 'h' && '1' <= tag[1] && tag[1] <= '6'
}

// describeSetting adds what the neighbours of a value say of it.
func (s *search) describeSetting(t *score.Features, e element) {
	outer := slices.Min(s.wrappers(e))
	for _, sibling := range []element{s.entries[outer].previous, s.entries[outer].next} {
		if sibling != none && !s.goal.Many() && s.tag(outer) != "td" && s.folded(sibling) != "" && s.compare(outer, sibling).Same() {
			t[score.AmongItsLike] = 1
		}
	}
	t[score.Uncaptioned] = score.If(!s.isCaptioned(e) && !label.HasColon(s.reading.rule.After))
}

// isCaptioned reports whether words that are surely a label stand close before a value.
func (s *search) isCaptioned(e element) bool {
	const reach = 3 // levels between a value and what holds its caption too
	words, text, owner := s.captionOf(e)
	return text != nil && s.stepsToShare(slices.Min(s.wrappers(e)), owner) <= reach && score.Label(words, text, s.setting.Pages).Feature != score.ByWeakLabel
}

// farFromHeading grows from 0 towards 1 with the texts between an element and the
// nearest main heading of its page.
func (f *forest) farFromHeading(e element) float64 {
	const farthest = 255
	between := farthest
	for _, heading := range f.byTag["h1"][:min(len(f.byTag["h1"]), maxInspected)] {
		if f.treeOf(heading) == f.treeOf(e) {
			ours, theirs := f.runAt(f.entries[e].textStart), f.runAt(f.entries[heading].textStart)
			between = min(between, max(ours-theirs, theirs-ours))
		}
	}
	return math.Log2(1+float64(between)) / math.Log2(1+farthest)
}
