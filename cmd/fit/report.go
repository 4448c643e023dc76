package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/score"
	"github.com/cssleuth/cssleuth/internal/score/fit"
	"github.com/cssleuth/cssleuth/internal/testkit/corpus"
	"github.com/cssleuth/cssleuth/internal/testkit/trial"
)

// compareFamilies keeps trees for each model where they win on sites left out.
func compareFamilies(out io.Writer, cases []*fit.Case) (fit.Family, *fit.Validation) {
	// A smaller gain is within the noise of a few hundred sites, and trees are harder to read.
	const clearly = 0.95 // of the loss
	fmt.Fprintln(out, "\n| Model | Solved, weighted | Loss of ranking | Loss of confidence |\n| --- | --- | --- | --- |")
	row := func(name string, v *fit.Validation) fit.Losses {
		losses, _ := v.Losses()
		fmt.Fprintf(out, "| %s | %.1f | %.4f | %.4f |\n", name, 100*v.Solved(), losses.Rank, losses.Confidence)
		return losses
	}
	row("the priors", fit.Unfitted(cases))
	family, best := fit.Family{}, fit.Validate(cases, fit.Family{})
	losses := row("linear", best)
	trees := fit.Validate(cases, fit.Family{RankTrees: true})
	if theirs := row("trees for ranking", trees); theirs.Rank < clearly*losses.Rank && trees.Solved() > best.Solved() {
		family.RankTrees, best, losses = true, trees, theirs
	}
	trees = fit.Validate(cases, fit.Family{RankTrees: family.RankTrees, ConfidenceTrees: true})
	if theirs := row("trees for confidence", trees); theirs.Confidence < clearly*losses.Confidence {
		family.ConfidenceTrees, best = true, trees
	}
	fmt.Fprintf(out, "\nKept: %+v\n", family)
	return family, best
}

// reportFeatures says what each weight is worth: how much the loss on sites left out rises without it.
func reportFeatures(out io.Writer, model *score.Model, v *fit.Validation) {
	fmt.Fprintln(out, "\n| Feature | Cost | Gain, in thousandths | Doubt | Gain, in thousandths |\n| --- | --- | --- | --- | --- |")
	_, gains := v.Losses()
	for f, gain := range gains {
		fmt.Fprintf(out, "| %v | %.2f | %.2f | %.2f | %.2f |\n", score.Feature(f),
			model.Rank.Weights[f], 1000*gain.Rank, model.Confidence.Weights[f], 1000*gain.Confidence)
	}
}

// reportScores runs each suite through the product, every site under the model that
// has not seen it. It returns the outcomes that confidence speaks of.
func reportScores(ctx context.Context, out io.Writer, suites []suite, v *fit.Validation) (today []trial.Outcome) {
	defer score.Try(nil)
	fmt.Fprintln(out, "\n| Suite | Cases | Solved | Silent | False alarms | Sure | Sure and solved | Standard CSS | Asked |\n| --- | --- | --- | --- | --- | --- | --- | --- | --- |")
	for _, s := range suites {
		for i, run := range runsOf(s.name) {
			run.Suite, run.Load = s.name, cssleuth.LoadOptions{Static: true}
			var outcomes []trial.Outcome
			for fold, model := range v.Models {
				score.Try(model)
				leftOut := slices.DeleteFunc(slices.Clone(s.cases), func(c corpus.Case) bool { return fit.Fold(c.Site()) != fold })
				outcomes = append(outcomes, run.All(ctx, leftOut)...)
			}
			f := trial.Score(outcomes)
			fmt.Fprintf(out, "| %s | %d | %.1f | %.1f | %.1f | %.0f | %.1f | %.0f | %.0f |\n",
				s.name+run.name, len(outcomes), f.Solved, f.Silent, f.FalseAlarm, f.Sure, f.SureSolved, f.Standard, f.Asked)
			if i == 0 && s.name != redesigned {
				today = append(today, outcomes...)
			}
		}
	}
	return today
}

type namedMode struct {
	name string
	trial.Mode
}

func runsOf(suite string) []namedMode {
	runs := []namedMode{{}}
	switch suite {
	case "traps":
		return nil // they are tests, and some need a browser
	case redesigned:
		return append(runs, namedMode{", with repair", trial.Mode{Repair: true}})
	case "swde", "sites":
		runs = append(runs, namedMode{", one page", trial.Mode{Train: 1}}, namedMode{", one page and samples", trial.Mode{Train: 1, Samples: true}})
		fallthrough
	case "products":
		runs = append(runs, namedMode{", samples and one answer", trial.Mode{Answer: true}})
	}
	return runs
}

// A bin is the rules whose confidence is in one range.
type bin struct {
	from, to                 float64
	rules, confidence, right float64
}

func reportReliability(out io.Writer, outcomes []trial.Outcome) (bins []bin) {
	fmt.Fprintln(out, "\n| Confidence | Rules | Mean confidence | Held |\n| --- | --- | --- | --- |")
	edges := []float64{0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 1}
	for i, to := range edges[1:] {
		b := bin{from: edges[i], to: to}
		for _, o := range outcomes {
			if o.Finding != nil && b.from <= o.Finding.Confidence && o.Finding.Confidence < b.to {
				b.rules, b.confidence, b.right = b.rules+1, b.confidence+o.Finding.Confidence, b.right+score.If(o.Wrong == 0)
			}
		}
		if b.rules > 0 {
			b.confidence, b.right = b.confidence/b.rules, b.right/b.rules
			fmt.Fprintf(out, "| %.1f to %.1f | %.0f | %.2f | %.2f |\n", b.from, b.to, b.rules, b.confidence, b.right)
			bins = append(bins, b)
		}
	}
	return bins
}
