package fit

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/cssleuth/cssleuth/internal/score"
)

// invented returns cases of two rules: one by an id, which the priors prefer, and one
// by a label. On short values the first holds only if idsHold.
func invented(idsHold func(short bool) bool) (cases []*Case) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 200 {
		short := random.IntN(2) == 0
		entry := func(f score.Feature) *score.Entry {
			e := new(score.Entry)
			e.Features[score.Always], e.Features[f], e.Features[score.ShortValue] = 1, 1, score.If(short)
			return e
		}
		cases = append(cases, &Case{
			Suite: "invented", Site: fmt.Sprint("site", i/2),
			Entries: []*score.Entry{entry(score.ByID), entry(score.ByLabel)}, Right: []bool{idsHold(short), !idsHold(short)},
		})
	}
	Weigh(cases)
	return cases
}

func TestTheFitOverturnsAWrongPrior(t *testing.T) {
	cases := invented(func(bool) bool { return false })
	if before, after := Unfitted(cases).Solved(), Validate(cases, Family{}).Solved(); before != 0 || after < 0.99 {
		t.Errorf("solved goes from %v to %v, want from none to all", before, after)
	}
	model := Fit(cases, Family{})
	if !reflect.DeepEqual(model, Fit(cases, Family{})) {
		t.Error("two fits differ")
	}
	if got, prior := model.Rank.Weights[score.ByPosition], score.Prior().Rank.Weights[score.ByPosition]; got != prior {
		t.Errorf("a feature that no case has went from %v to %v", prior, got)
	}
}

func TestTreesLearnWhatWeightsCannot(t *testing.T) {
	cases := invented(func(short bool) bool { return !short })
	if linear, trees := Validate(cases, Family{}).Solved(), Validate(cases, Family{RankTrees: true}).Solved(); linear > 0.7 || trees < 0.99 {
		t.Errorf("weights solve %v and trees %v, want about half and all", linear, trees)
	}
}

func TestASiteIsNeverJudgedByAModelThatSawIt(t *testing.T) {
	cases := invented(func(bool) bool { return true })
	for _, c := range cases {
		if Fold(c.Site) == 0 {
			c.Entries[0].Features[score.InOption], c.Right = 0.1, []bool{false, true}
		}
	}
	v, prior := Validate(cases, Family{}), score.Prior().Rank.Weights[score.InOption]
	if own, other := v.Models[0].Rank.Weights[score.InOption], v.Models[1].Rank.Weights[score.InOption]; own != prior || other <= prior {
		t.Errorf("what only the first fold shows gives %v in its own model and %v in another, from %v", own, other, prior)
	}
}

func TestOneTemplateOnManySitesHasLessSay(t *testing.T) {
	cases := []*Case{{Site: "a", Template: ".plugin"}, {Site: "b", Template: ".plugin"}, {Site: "c", Template: ".own"}, {Site: "d"}, {Site: "d"}}
	if Weigh(cases); cases[0].weight >= cases[2].weight || cases[3].weight+cases[4].weight != cases[2].weight {
		t.Errorf("the weights are %v, %v and %v", cases[0].weight, cases[2].weight, cases[3].weight)
	}
}
