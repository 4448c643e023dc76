package score

import (
	"math"
	"slices"
)

// An Entry is a rule among the rivals for one field.
type Entry struct {
	Features Features
	// Place is the same for rules that read the same part of the training pages, and
	// Values for those that give the same values there.
	Place, Values uint64
}

// Shares turns costs into the chance of each rule being the one that is meant.
func Shares(costs []float64) []float64 {
	shares, least, total := make([]float64, len(costs)), slices.Min(costs), 0.0
	for i, cost := range costs {
		shares[i] = math.Exp(least - cost)
		total += shares[i]
	}
	for i := range shares {
		shares[i] /= total
	}
	return shares
}

// Nearness falls from 1, for a rival that costs no more than a rule, towards 0.
func Nearness(cost, rival float64) float64 { return math.Exp(min(cost-rival, 0)) }

// Standing returns a rule's features with those that say how it stands among its rivals.
func (m *Model) Standing(own *Entry, rivals []*Entry) *Features {
	f, cost := own.Features, m.Rank.Of(&own.Features)
	f[Cost] = cost
	places := map[uint64]bool{own.Place: true}
	for _, rival := range rivals {
		theirs := m.Rank.Of(&rival.Features)
		f[Behind] = max(f[Behind], cost-theirs)
		places[rival.Place] = true
		if rival.Values != own.Values {
			f[RivalValues] = max(f[RivalValues], Nearness(cost, theirs))
		} else if rival.Place != own.Place {
			f[RivalPlace] = max(f[RivalPlace], Nearness(cost, theirs))
		}
	}
	f[RivalByChance] = f[RivalPlace] * f[ShortValue]
	f[OtherPlaces] = math.Log2(float64(len(places)))
	return &f
}

// Holds returns the chance that a rule of some standing holds on the site's other
// pages, in whole percents from 1 to 99.
func (m *Model) Holds(standing *Features) float64 {
	return min(max(math.Round(100/(1+math.Exp(m.Confidence.Of(standing)+m.Caution))), 1), 99) / 100
}
