package views

import (
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/tokens"
	"github.com/cssleuth/cssleuth/page"
)

// A SelectView is one page of the list of a selector's matches.
type SelectView struct {
	// Count is the number of matches on all pages.
	Count int `json:"count"`
	// Page is the number of this page, from 1.
	Page int `json:"page"`
	// Pages is the number of pages, at least 1.
	Pages int `json:"pages"`
	// View is the numbered list, for a person or a model to read.
	View string `json:"view"`
	// Tokens is the size of View.
	Tokens int `json:"tokens"`
}

// Sizes in tokens.
const (
	headingRoom = 50 // for the heading and the first match's place
	leastShare  = 24 // of one match
	mostShare   = 100
)

// A match is shown in stages: bare, brief, full, then one more level inside each time.
const (
	usualStage = 2
	fullStage  = 3
	lastStage  = 9
)

// Select lists the elements that match a selector, in document order. Pages
// count from 1, and for one budget every match is on exactly one of them. A
// bad selector, a page that does not exist and a budget below MinBudget are errors.
func Select(p *page.Page, css string, pageNumber, budget int) (SelectView, error) {
	if budget = spendable(budget); budget < MinBudget {
		return SelectView{}, fmt.Errorf("a budget of %d tokens is too small for a view; give at least %d", budget, MinBudget)
	}
	selection, err := p.Query(css)
	if err != nil {
		return SelectView{}, err
	}
	matches := selection.Nodes
	l := listing{newSurvey(p), matches}
	perPage := max(1, (budget-headingRoom)/l.share())
	view := SelectView{Count: len(matches), Page: pageNumber, Pages: max(1, (len(matches)+perPage-1)/perPage)}
	if pageNumber < 1 || pageNumber > view.Pages {
		return SelectView{}, fmt.Errorf("there is no page %d: the list of %s has %s; ask for one from 1 to %d",
			pageNumber, amount(view.Count, "match", "matches"), amount(view.Pages, "page", "pages"), view.Pages)
	}
	from := (pageNumber - 1) * perPage
	to := min(from+perPage, len(matches))
	heading := amount(view.Count, "match", "matches") + ".\n"
	if view.Count == 0 {
		heading += innerMatches(p, css)
	} else if view.Pages > 1 {
		heading = fmt.Sprintf("%d matches. Page %d of %d shows %d to %d.\n", view.Count, view.Page, view.Pages, from+1, to)
	}
	// One token is kept back, as the last line may count differently without its newline.
	list := l.entries(from, to, budget-tokens.Count(heading)-1)
	view.View = tokens.Truncate(strings.TrimSuffix(heading+list, "\n"), budget)
	view.Tokens = tokens.Count(view.View)
	return view, nil
}

// innerMatches points to the first frame or shadow root in which css does match.
func innerMatches(p *page.Page, css string) string {
	for host, inner := range p.Inner() {
		if found, err := inner.Query(css); err == nil && len(found.Nodes) > 0 {
			return fmt.Sprintf("It has %s in a %s (%s).\n",
				amount(len(found.Nodes), "match", "matches"), scopeKind(host), cmp.Or(idSelector(host), kindOf(host)))
		}
	}
	return ""
}

// A listing renders a selector's matches.
type listing struct {
	survey
	matches []*html.Node
}

// share returns the tokens to allow for one match. It judges by a sample, so
// that pages are cut without rendering them all.
func (l listing) share() int {
	const samples = 16
	count := min(samples, len(l.matches))
	total := 0
	for i := range count {
		at := i * len(l.matches) / count
		total += min(mostShare, tokens.Count(l.place(at, at > 0)+l.entry(at, mostShare)(usualStage)))
	}
	return max(leastShare, total/max(count, 1)*5/4)
}

// entries renders matches[from:to] in room tokens. Every line that starts an
// entry starts with a letter or digit, so no token spans two and counts add up.
func (l listing) entries(from, to, room int) string {
	var list strings.Builder
	placed := false // whether the list so far names the place of its last match
	for at := from; at < to; at++ {
		later := to - at - 1
		place := l.place(at, placed)
		spare := room - later*leastShare
		placeCost := tokens.Count(place)
		if placed = placeCost+leastShare <= spare; !placed {
			place, placeCost = "", 0
			if at > from { // the last place named does not hold for this match
				place, placeCost = "elsewhere:\n", tokens.Count("elsewhere:\n")
			}
		}
		share := min(spare-placeCost, max(leastShare, (room-placeCost)/(later+1)))
		entry := place + l.fitted(at, share)
		list.WriteString(entry)
		room -= tokens.Count(entry)
	}
	return list.String()
}

// place returns a line that says where a match is, or "" if it may and can
// go by the previous match's.
func (l listing) place(at int, mayRepeat bool) string {
	where := trail(l.matches[at], 3)
	switch {
	case mayRepeat && where == trail(l.matches[at-1], 3):
		return ""
	case where == "":
		return "at the top:\n"
	}
	return "in " + where + ":\n"
}

func (l listing) fitted(at, share int) string {
	render := l.entry(at, share)
	if stage := tokens.Most(lastStage, share, render); stage > 0 {
		return render(stage)
	}
	const cut = " " + ellipsis + "\n"
	return strings.TrimSpace(tokens.Truncate(render(1), share-tokens.Count(cut)-1)) + cut
}

// entry returns a function that renders a match at a stage. Levels open whole,
// because one half open shows less of the text than one that is closed.
func (l listing) entry(at, share int) func(stage int) string {
	match := l.matches[at]
	o := newOutline(l.survey, match, 2*share)
	stops := []int{0}
	for _, d := range []detail{bare, brief, full} {
		o.show(d, match)
		stops = append(stops, len(o.steps))
	}
	return func(stage int) string {
		for len(stops) <= stage {
			o.unfold(len(stops)-fullStage, match)
			stops = append(stops, len(o.steps))
		}
		return fmt.Sprintf("%d. %s", at+1, o.draw(stops[stage]))
	}
}
