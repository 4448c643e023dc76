package repair

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/learn/memory"
	"github.com/cssleuth/cssleuth/internal/repair/relocate"
	"github.com/cssleuth/cssleuth/recipe"
)

// objection says why a new rule's matches cannot be taken for a field unasked, or "".
// They are judged by what the field knew before, since a profile learned from them fits them.
func (r *repairer) objection(old recipe.Field, rule recipe.Rule, matches []recipe.Match, found relocate.Candidate, e *examination) string {
	values := recipe.Values(matches)
	if doubts := r.request.Recipe.Doubts(recipe.Field{Element: old.Element, Page: old.Page}, r.page, matches); len(doubts) > 0 {
		return "that " + doubts[0]
	}
	if old.Fixed && !keepsValues(old, values) {
		return "the field is fixed, and these are not its old values"
	}
	if left := e.search.LeftOut(matches); len(left) > 0 {
		return fmt.Sprintf("that leaves out %.60q, in a row among its own", left[0])
	}
	if doubts := judgeLike(old, rule, found).Doubts(r.page, matches); len(doubts) > 0 {
		return "that " + strings.Join(doubts, ", and ")
	}
	if dropped := droppedPeer(e.matches, matches); dropped != "" && !statesNoMore(old.Stated(r.page), values) {
		return fmt.Sprintf("that drops %.60q, which stands in the same kind of place", dropped)
	}
	if p := old.Profile; p != nil && relocate.IsList(old) && (found.HasOldValues() || !found.Vouched() && len(values) > p.Count[1]) && !found.IsStated() &&
		(3*len(values) < 2*p.Count[0] || len(values) >= 2*p.Count[1]) {
		return fmt.Sprintf("that gives %d values, where the page had %d", len(values), p.Count[0])
	}
	// A rule that still finds something is replaced only on the word of the values themselves.
	if found.Vouched() || found.HasLabel() || len(e.matches) == 0 && found.Corroborated() || dropsStrays(old, recipe.Values(e.matches), values) {
		return ""
	}
	return "nothing corroborates that: neither its old values, structured data, two witnesses, its label nor its name"
}

// dropsStrays reports whether new values are the old rule's, less a few that it has come to match.
func dropsStrays(field recipe.Field, before, after []string) bool {
	had := map[string]bool{}
	for _, value := range before {
		had[value] = true
	}
	return !slices.ContainsFunc(after, func(value string) bool { return !had[value] }) && (!relocate.IsList(field) || 3*len(after) >= 2*len(before))
}

// keepsValues reports whether values are all those that a field is known to have had.
func keepsValues(field recipe.Field, values []string) bool {
	old, count := field.Remembered.Values, len(field.Remembered.Values)
	if p := field.Profile; p != nil && p.Count[0] <= len(values) && len(values) <= p.Count[1] && count == memory.KeptValues {
		count = len(values)
	}
	return len(values) == count && slices.EqualFunc(old, values[:min(len(values), len(old))], func(a, b string) bool { return shape.Excerpt(a) == shape.Excerpt(b) })
}

// judgeLike returns a field that judges a new rule's values as the old one judged its own. The
// old values need only keep their shape: in a sale they are still there, but crossed out.
func judgeLike(old recipe.Field, rule recipe.Rule, found relocate.Candidate) recipe.Field {
	judge := recipe.Field{Rule: rule, Remembered: &recipe.Memory{Values: old.Remembered.Values}}
	if old.Profile != nil {
		judge.Profile = &recipe.Profile{Shape: old.Profile.Shape, Count: old.Profile.Count}
	}
	if found.HasOldValues() {
		return judge
	}
	if judge.CrossCheck = old.CrossCheck; old.Profile != nil {
		judge.Profile.Length, judge.Profile.Template = old.Profile.Length, old.Profile.Template
	}
	return judge
}

// droppedPeer returns a value of the old rule that the new one lacks, though it has another
// from the same kind of place: a second author, or the rest of a list.
func droppedPeer(before, after []recipe.Match) string {
	kept := map[string]bool{}
	for _, m := range after {
		kept[m.Value] = true
	}
	at := slices.IndexFunc(before, func(m recipe.Match) bool { return kept[m.Value] })
	if at < 0 {
		return ""
	}
	var traits similarity.Traits
	for _, m := range before {
		if !kept[m.Value] && traits.Parallel(before[at].Node, m.Node) {
			return m.Value
		}
	}
	return ""
}

func statesNoMore(stated, values []string) bool { return len(stated) > 0 && len(stated) == len(values) }
