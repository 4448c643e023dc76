package relocate

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/learn/memory"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// wanted is all that is known of the field.
type wanted struct {
	snapshot
	many bool
	// count is the most values that it had on a page, and least the fewest.
	count, least int
	length       [2]int
	signs        string
	looks        shape.Looks
	// keys has the distinct old values.
	keys   map[string]bool
	stated []string
	// witnessed are the values on which so many witnesses agree.
	witnessed []string
	witnesses int
	// label is the gist of the label that the old rule relied on.
	label      string
	byLabel    bool
	sameRecord bool
	// place is the name of the element's container, if the page still has that.
	place string
	// intact is true if the names around the element are still on the page.
	intact bool
}

func newWanted(field recipe.Field, s *memory.Survey, stated []string) *wanted {
	w := &wanted{snapshot: newSnapshot(field.Remembered), stated: stated, keys: map[string]bool{}}
	w.count, w.length, w.signs = len(w.Values), [2]int{len(w.Values[0]), len(w.Values[0])}, signsOf(w.Values[0])
	if field.Profile != nil && field.Profile.Length[1] > 0 {
		w.count, w.length = max(field.Profile.Count[1], w.count), field.Profile.Length
		w.least = field.Profile.Count[0]
	}
	for _, value := range w.Values {
		w.keys[keyOf(value)] = true
	}
	delete(w.keys, "")
	w.many, w.looks, w.label = IsList(field), shape.Learn(w.Values), shape.Gist(field.After)
	if field.Profile != nil && field.Profile.Label != "" {
		w.label = shape.Gist(field.Profile.Label)
	}
	w.byLabel = w.label != "" || strings.Contains(field.Selector, ":matches(") || strings.Contains(field.Selector, ":contains(")
	w.sameRecord = field.Fixed || w.Title == "" || SameRecord(w.Title, s.Title)
	present := func(name string) bool {
		return slices.ContainsFunc(s.Spots, func(at *memory.Spot) bool { return hasName(at.Node, name) })
	}
	if at := slices.IndexFunc(w.path[1:], isNamed); at >= 0 && present(w.path[at+1].Names[0]) {
		w.place = w.path[at+1].Names[0]
	}
	neighbours := strings.Fields(w.Neighbours)
	gone := len(slices.DeleteFunc(slices.Clone(neighbours), present))
	w.intact = 3*gone <= len(neighbours) && !slices.ContainsFunc(w.path[1:min(len(w.path), 4)], func(m similarity.Markup) bool {
		return isNamed(m) && !slices.ContainsFunc(s.Spots, func(at *memory.Spot) bool { return at.Node.Data == m.Tag && hasName(at.Node, m.Names[0]) })
	})
	return w
}

// longest is the size of the largest element that is worth reading.
func (w *wanted) longest() int { return 20*w.length[1] + 400 }

// keyOf evens out how a value is written. Between digits, a sign is part of the value.
func keyOf(value string) string {
	value = shape.Excerpt(value)
	if sort := shape.SortOf(value); sort == shape.Number || sort == shape.Figure && len(value) < 8 {
		return strings.Trim(strings.Join(strings.Fields(value), ""), ".,;:")
	}
	return shape.Gist(value)
}

// SameRecord reports whether two pages' titles are of the same thing.
func SameRecord(title, other string) bool {
	return title == other || shape.Overlap(shape.Words(title), shape.Words(other)) >= 0.7
}

// IsList reports whether a field was learned with several values on a page, other than a few copies of one.
func IsList(field recipe.Field) bool {
	const mostCopies = 4
	return field.Remembered != nil && len(slices.Compact(slices.Clone(field.Remembered.Values))) > 1 ||
		field.Profile != nil && field.Profile.Count[0] > mostCopies
}

func hasName(n *html.Node, name string) bool {
	return (strings.Contains(page.Attr(n, "id"), name) || strings.Contains(page.Attr(n, "class"), name)) && slices.Contains(similarity.Lasting(n).Names, name)
}
