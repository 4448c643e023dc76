package relocate

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/recipe"
)

// A feature is one way in which an element may resemble the remembered one.
type feature uint8

const (
	oldValue feature = iota
	oldValueElsewhere
	statedValue
	partlyStated
	witnessedValue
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
	featureCount
)

type features [featureCount]float64

// weights make a score of the features, in the manner of Similo (Nass et al., 2023).
var weights = features{
	oldValue:          5.00,
	oldValueElsewhere: 2.00,
	statedValue:       4.60,
	partlyStated:      2.00,
	witnessedValue:    4.00,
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

func (f *features) score() (total float64) {
	for t, amount := range f {
		total += amount * weights[t]
	}
	return total
}

// reasons names what speaks most for a candidate.
func (f *features) reasons() (reasons []string) {
	for _, told := range []struct {
		amount float64
		reason string
	}{
		{f[oldValue] + f[oldValueElsewhere], "it has the old values"},
		{f[statedValue] + f[partlyStated], "the page's structured data states its value"},
		{f[witnessedValue], "the field's witnesses give its value"},
		{f[sameLabel] - 0.1, "it has the old label"},
		{f[ownNames] + f[sameRole], "it is named much as before"},
		{(f[outerNames] + f[samePath]) / 2, "its surroundings are much as before"},
		{f[nearPosition], "it stands about where it did"},
		{f[sameOutline], "its values have the old form"},
	} {
		if told.amount >= 0.5 {
			reasons = append(reasons, told.reason)
		}
	}
	return reasons
}

// A snapshot is a memory taken apart for comparing.
type snapshot struct {
	*recipe.Memory
	path       similarity.Path
	column     string
	own, outer []string // words
	role       string
}

func newSnapshot(m *recipe.Memory) snapshot {
	p := snapshot{Memory: m, own: strings.Fields(m.Attributes)}
	for _, step := range slices.Backward(strings.Split(m.Path, " > ")) {
		step, column, _ := strings.Cut(step, ":")
		parts := strings.Split(step, ".")
		if p.path = append(p.path, similarity.Markup{Tag: parts[0], Names: parts[1:]}); p.column == "" {
			p.column = column
		}
	}
	// The nearest names stand for the element's own, since a bare span has none.
	named := slices.IndexFunc(p.path, isNamed)
	for level, step := range p.path {
		words := names.Words(strings.Join(step.Names, " "))
		if level == named && level <= 2 {
			p.own = append(p.own, words...)
		} else {
			p.outer = append(p.outer, words...)
		}
		if p.role == "" && level <= 2 {
			p.role = roleOf(strings.Join(step.Names, " ") + " " + m.Attributes)
		}
	}
	if hasTag(p.path[:min(len(p.path), 2)], "h1") {
		p.role = "title"
	}
	return p
}

func isNamed(m similarity.Markup) bool { return len(m.Names) > 0 }

func hasTag(path similarity.Path, tag string) bool {
	return slices.ContainsFunc(path, func(m similarity.Markup) bool { return m.Tag == tag })
}

// compareMarkup fills in the features that two snapshots alone decide.
func (f *features) compareMarkup(old, now snapshot) {
	f[ownNames], f[outerNames] = shape.Overlap(old.own, now.own), shape.Overlap(old.outer, now.outer)
	if old.role != "" && now.role != "" {
		f[sameRole], f[otherRole] = one(old.role == now.role), one(old.role != now.role)
	}
	f[otherMeaning] = one(old.meansOther(now.own))
	own := old.path[0].Compare(now.path[0])
	f[sameTag], f[samePath] = one(!own.OtherTag), old.path.Agreement(now.path)
	if before, after := shape.Words(old.Label), shape.Words(now.Label); len(before) > 0 {
		if f[sameLabel] = shape.Overlap(before, after); !old.labelled() {
			f[sameLabel] /= 2 // whatever moves up into a gap has the same words before it
		}
		f[otherLabel] = one(old.labelled() && now.labelled() && len(after) > 0 && (f[sameLabel] == 0 || len(after) > len(before)))
	}
	// The old rule saw elements just like this one, and left them out.
	f[passedOver] = one(old.path.Same(now.path, 0, 3) && (f[sameLabel] < 1 || old.column != "" && old.column == now.column))
	// A bare element of another tag, in markup that is otherwise unchanged, was there before.
	f[wasNeighbour] = one(old.path.Same(now.path, 1, 4) && own == similarity.Difference{OtherTag: true})
	f[sameColumn] = one(old.column != "" && old.column == now.column)
	f[nearPosition] = math.Exp(-math.Abs(math.Asinh(float64(old.Position)) - math.Asinh(float64(now.Position))))
	others := strings.Fields(old.Neighbours)
	for _, step := range now.path[:min(len(now.path), 3)] {
		if slices.ContainsFunc(step.Names, func(name string) bool { return slices.Contains(others, name) }) {
			f[wasNeighbour] = 1
		}
	}
}

// meansOther reports whether some names have a word that sets a value apart, and is new.
func (p snapshot) meansOther(others []string) bool {
	return slices.ContainsFunc(names.Words(strings.Join(others, " ")), func(word string) bool {
		return setsApart(word) && !slices.Contains(p.own, word) && !slices.Contains(p.outer, word) && !slices.Contains(shape.Words(p.Label), word)
	})
}

func (p snapshot) labelled() bool {
	return strings.HasSuffix(p.Label, ":") || p.column != "" || hasTag(p.path, "dd")
}

// compareValues fills in the features of a candidate's values.
func (f *features) compareValues(w *wanted, values []string) {
	looks, length := w.looks, 0
	sample := values[:min(len(values), 20)]
	for _, value := range sample {
		share := 1 / float64(len(sample))
		f[sameOutline] += share * one(looks.Echoes(shape.Excerpt(value)))
		f[sameUnit] += share * one(w.many && w.signs != "" && w.signs == signsOf(value))
		f[otherShape] += share * one(looks.Oddness(shape.Excerpt(value)) >= shape.Unlike || strings.HasSuffix(value, ":") || w.signs != signsOf(value) && w.signs != "" && signsOf(value) != "")
		length += utf8.RuneCountInString(value)
	}
	mean := float64(length)/float64(len(sample)) + 5
	f[otherLength] = max(math.Log(float64(w.length[0]+5)/mean), math.Log(mean/float64(w.length[1]+5)), 0)
	if w.many {
		f[alone] = one(len(values) == 1)
		f[otherCount] = math.Abs(math.Log(float64(len(values)) / float64(w.count)))
	}
	found := map[string]bool{}
	for _, value := range values {
		if key := keyOf(value); w.keys[key] {
			found[key] = true
		}
	}
	kept := oldValueElsewhere
	if w.sameRecord {
		kept = oldValue
	}
	f[kept] = float64(len(found)) / float64(max(len(w.keys), 1))
	// A lone witness may have slid onto a neighbour, so it counts half.
	if w.witnesses > 0 && f[otherShape] < 0.5 && slices.Equal(slices.Compact(slices.Clone(values)), slices.Compact(slices.Clone(w.witnessed))) {
		f[witnessedValue] = min(float64(w.witnesses)/2, 1)
	}
	for _, stated := range w.stated {
		if slices.ContainsFunc(values, func(v string) bool { return shape.Gist(v) == shape.Gist(stated) || shape.SameAmount(v, stated) }) {
			f[statedValue] += 1 / float64(len(w.stated))
		} else if share := shape.Overlap(shape.Words(values[0]), shape.Words(stated)); share >= 0.6 {
			f[partlyStated] = share
		}
	}
	if !w.many && len(w.stated) > 1 {
		f[statedValue] = one(f[statedValue] > 0)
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

func one(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
