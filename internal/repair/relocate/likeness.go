package relocate

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/recipe"
)

// A trait is one way in which an element may resemble the remembered one.
type trait uint8

const (
	oldValue trait = iota
	oldValueElsewhere
	statedValue
	partlyStated
	ownNames
	sameRole
	otherRole
	otherMeaning
	byChance
	alone
	outerNames
	sameTag
	samePath
	sameLabel
	otherLabel
	sameColumn
	nearPosition
	sameOutline
	sameUnit
	otherShape
	otherLength
	otherCount
	setAside
	notShown
	wasNeighbour
	leftItsPlace
	passedOver
	traits
)

type likeness [traits]float64

// weights make a score of a likeness, in the manner of Similo (Nass et al., 2023).
var weights = likeness{
	oldValue:          5.00,
	oldValueElsewhere: 2.00,
	statedValue:       4.60,
	partlyStated:      2.00,
	ownNames:          1.60,
	sameRole:          2.00,
	otherMeaning:      -8.00,
	byChance:          -9.00,
	alone:             -2.50,
	otherRole:         -1.00,
	outerNames:        0.70,
	sameTag:           0.90,
	samePath:          0.70,
	sameLabel:         2.00,
	otherLabel:        -2.00,
	sameColumn:        0.50,
	nearPosition:      2.00,
	sameOutline:       1.00,
	sameUnit:          0.80,
	otherShape:        -3.00,
	otherLength:       -1.50,
	otherCount:        -0.30,
	setAside:          -1.50,
	notShown:          -1.50,
	wasNeighbour:      -3.50,
	passedOver:        -4.00,
	leftItsPlace:      -2.00,
}

func (l *likeness) score() (total float64) {
	for t, amount := range l {
		total += amount * weights[t]
	}
	return total
}

// reasons names what speaks most for a candidate.
func (l *likeness) reasons() (reasons []string) {
	for _, told := range []struct {
		amount float64
		reason string
	}{
		{l[oldValue] + l[oldValueElsewhere], "it has the old values"},
		{l[statedValue] + l[partlyStated], "the page's structured data states its value"},
		{l[sameLabel] - 0.1, "it has the old label"},
		{l[ownNames] + l[sameRole], "it is named much as before"},
		{(l[outerNames] + l[samePath]) / 2, "its surroundings are much as before"},
		{l[nearPosition], "it stands about where it did"},
		{l[sameOutline], "its values have the old form"},
	} {
		if told.amount >= 0.5 {
			reasons = append(reasons, told.reason)
		}
	}
	return reasons
}

// A portrait is a memory taken apart for comparing.
type portrait struct {
	*recipe.Memory
	// tags and names go from the element outwards.
	tags       []string
	names      [][]string
	column     string
	own, outer []string // words
	role       string
}

func newPortrait(m *recipe.Memory) portrait {
	p := portrait{Memory: m, own: strings.Fields(m.Attributes)}
	for _, step := range slices.Backward(strings.Split(m.Path, " > ")) {
		step, column, _ := strings.Cut(step, ":")
		parts := strings.Split(step, ".")
		if p.tags, p.names = append(p.tags, parts[0]), append(p.names, parts[1:]); p.column == "" {
			p.column = column
		}
	}
	// The nearest names stand for the element's own, since a bare span has none.
	named := slices.IndexFunc(p.names, func(n []string) bool { return len(n) > 0 })
	for level, classes := range p.names {
		words := names.Words(strings.Join(classes, " "))
		if level == named && level <= 2 {
			p.own = append(p.own, words...)
		} else {
			p.outer = append(p.outer, words...)
		}
		if p.role == "" && level <= 2 {
			p.role = roleOf(strings.Join(classes, " ") + " " + m.Attributes)
		}
	}
	if slices.Contains(p.tags[:min(len(p.tags), 2)], "h1") {
		p.role = "title"
	}
	return p
}

// compareMarkup fills in the traits that two portraits alone decide.
func (l *likeness) compareMarkup(old, now portrait) {
	l[ownNames], l[outerNames] = overlap(old.own, now.own), overlap(old.outer, now.outer)
	if old.role != "" && now.role != "" {
		l[sameRole], l[otherRole] = one(old.role == now.role), one(old.role != now.role)
	}
	l[otherMeaning] = one(slices.ContainsFunc(now.own, func(word string) bool {
		return setsApart(word) && !slices.Contains(old.own, word) && !slices.Contains(old.outer, word) && !slices.Contains(shape.Words(old.Label), word)
	}))
	l[sameTag] = one(old.tags[0] == now.tags[0])
	for level := range min(len(old.tags), len(now.tags)) {
		l[samePath] += one(old.tags[level] == now.tags[level] && slices.Equal(old.names[level], now.names[level])) / float64(len(old.tags))
	}
	if before, after := shape.Words(old.Label), shape.Words(now.Label); len(before) > 0 {
		if l[sameLabel] = overlap(before, after); !old.labelled() {
			l[sameLabel] /= 2 // whatever moves up into a gap has the same words before it
		}
		l[otherLabel] = one(old.labelled() && now.labelled() && len(after) > 0 && (l[sameLabel] == 0 || len(after) > len(before)))
	}
	// The old rule saw elements just like this one, and left them out.
	l[passedOver] = one(alike(old, now, 0) && (l[sameLabel] < 1 || old.column != "" && old.column == now.column))
	// A bare element of another tag, in markup that is otherwise unchanged, was there before.
	l[wasNeighbour] = one(alike(old, now, 1) && l[sameTag] == 0 && len(now.names[0])+len(old.names[0]) == 0)
	l[sameColumn] = one(old.column != "" && old.column == now.column)
	l[nearPosition] = math.Exp(-math.Abs(math.Asinh(float64(old.Position)) - math.Asinh(float64(now.Position))))
	others := strings.Fields(old.Neighbours)
	for _, classes := range now.names[:min(len(now.names), 3)] {
		if slices.ContainsFunc(classes, func(name string) bool { return slices.Contains(others, name) }) {
			l[wasNeighbour] = 1
		}
	}
}

// alike reports whether two paths agree on three levels, from the given one.
func alike(a, b portrait, from int) bool {
	to := min(from+3, len(a.tags), len(b.tags))
	return from < to && slices.Equal(a.tags[from:to], b.tags[from:to]) && slices.EqualFunc(a.names[from:to], b.names[from:to], slices.Equal)
}

func (p portrait) labelled() bool {
	return strings.HasSuffix(p.Label, ":") || p.column != "" || slices.Contains(p.tags, "dd")
}

// compareValues fills in the traits of a candidate's values.
func (l *likeness) compareValues(w *wanted, values []string) {
	looks, length := shape.Learn(w.Values), 0
	sample := values[:min(len(values), 20)]
	for _, value := range sample {
		share := 1 / float64(len(sample))
		l[sameOutline] += share * one(looks.Echoes(shorten(value)))
		l[sameUnit] += share * one(w.many && w.signs != "" && w.signs == signsOf(value))
		l[otherShape] += share * one(looks.Oddness(shorten(value)) >= shape.Unlike || strings.HasSuffix(value, ":") || w.signs != signsOf(value) && w.signs != "" && signsOf(value) != "")
		length += utf8.RuneCountInString(value)
	}
	mean := float64(length)/float64(len(sample)) + 5
	l[otherLength] = max(math.Log(float64(w.length[0]+5)/mean), math.Log(mean/float64(w.length[1]+5)), 0)
	if w.many {
		l[alone] = one(len(values) == 1)
		l[otherCount] = math.Abs(math.Log(float64(len(values)) / float64(w.count)))
	}
	gists := make([]string, len(values))
	for i, value := range values {
		gists[i] = shape.Gist(shorten(value))
	}
	kept := oldValueElsewhere
	if w.sameRecord {
		kept = oldValue
	}
	for _, value := range w.Values {
		l[kept] += one(shape.Gist(value) != "" && slices.Contains(gists, shape.Gist(value))) / float64(len(w.Values))
	}
	for _, stated := range w.stated {
		if slices.ContainsFunc(values, func(v string) bool { return shape.Gist(v) == shape.Gist(stated) || shape.SameAmount(v, stated) }) {
			l[statedValue] += 1 / float64(len(w.stated))
		} else if share := overlap(shape.Words(values[0]), shape.Words(stated)); share >= 0.6 {
			l[partlyStated] = share
		}
	}
	if !w.many && len(w.stated) > 1 {
		l[statedValue] = one(l[statedValue] > 0)
	}
}

// signsOf returns the unit or currency of a short value with a number in it.
func signsOf(value string) string {
	if sort := shape.SortOf(value); sort != shape.Number && sort != shape.Figure {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("€$£¥₹%²", r) {
			return r
		}
		return -1
	}, value)
}

// overlap is the share of two lists' distinct words that both have.
func overlap(a, b []string) float64 {
	a, b = slices.Compact(slices.Sorted(slices.Values(a))), slices.Compact(slices.Sorted(slices.Values(b)))
	shared := 0
	for _, word := range a {
		if _, found := slices.BinarySearch(b, word); found {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(len(a)+len(b), 1))
}

func one(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
