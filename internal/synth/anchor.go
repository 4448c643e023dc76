package synth

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/score"
)

var (
	lastingNames  = []score.Feature{score.ByPreferred, score.ByRoleName, score.ByTestID, score.ByItemprop, score.ByID, score.ByClass, score.ByLayoutName, score.ByStem, score.ByVocabulary}
	fleetingNames = []score.Feature{score.ByUtilityClass, score.ByOpaqueName, score.ByStateClass, score.ByRecordName, score.ByNumberedName}
	circumstances = []score.Feature{score.ByPosition, score.ByEdge, score.ByExclusion, score.ByContent}
)

// anchored replaces the cheapest selectors for rows where those lack a lasting name.
// All fields fail with their rows, and "table tr" takes any table of a later page,
// so a name on the rows or just above them wins whatever it costs.
func (x *Index) anchored(choice Choice, cheapest []Candidate) []Candidate {
	uses := cheapest[0].uses
	if slices.ContainsFunc(lastingNames, uses) && !slices.ContainsFunc(fleetingNames, uses) {
		return cheapest
	}
	near := 2 // the list, and its wrapper
	if choice.Required[0].DataAtom == atom.Tr {
		near++ // the tbody
	}
	named := x.pin(choice, func(m move) bool {
		if slices.Contains(lastingNames, m.Feature) {
			return m.level > near || m.relation >= nextSibling
		}
		return m.level > 0 || m.relation != itself || m.Feature != score.ByTag && m.css != hasCell
	})
	// To rule other elements out names nothing, and is no gain where it was not needed.
	named = slices.DeleteFunc(named, func(c Candidate) bool {
		return !slices.ContainsFunc(lastingNames, c.uses) || c.uses(score.ByExclusion) && !uses(score.ByExclusion) || c.uses(score.ByContent) && !uses(score.ByContent)
	})
	if len(named) > 0 {
		return named
	}
	// A name that the next build changes stays only where the alternative is to count.
	if uses(score.ByOpaqueName) {
		lasting := x.pin(choice, func(m move) bool {
			return m.Feature == score.ByOpaqueName || m.Feature == score.ByPosition || m.Feature == score.ByEdge
		})
		if len(lasting) > 0 {
			return lasting
		}
	}
	return cheapest
}

// withoutSiblingTag replaces selectors such as "h1 + table tr", which fail once anything
// comes between the two, where one that neither counts nor excludes more does as well.
func (x *Index) withoutSiblingTag(choice Choice, cheapest []Candidate) []Candidate {
	if !strings.Contains(cheapest[0].Rule.Selector, " + ") {
		return cheapest
	}
	plain := x.pin(choice, func(m move) bool { return m.isTag() && m.relation >= nextSibling })
	plain = slices.DeleteFunc(plain, func(c Candidate) bool {
		return slices.ContainsFunc(slices.Concat(fleetingNames, circumstances), func(f score.Feature) bool { return c.uses(f) && !cheapest[0].uses(f) })
	})
	if len(plain) == 0 {
		return cheapest
	}
	return plain
}

func (c Candidate) uses(f score.Feature) bool { return c.Features[f] > 0 }
