package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/cssleuth/cssleuth/internal/extract/control/purpose"
	"github.com/cssleuth/cssleuth/internal/score/fit"
)

// A trial is a request put to a model that has not seen the page's site.
type trial struct {
	fold   int
	id     string
	ranked []purpose.Candidate
	right  bool
	// without is what was ruled out, the "control" or its "form", so that any answer is wrong.
	without string
}

func (p *labelledPage) trials(model *purpose.Model) (trials []trial) {
	for _, l := range p.labels {
		request, _ := purpose.Read(l.Role + " of the " + l.Form + " form") // unread words find nothing
		ranked := model.Rank(p.forms, request, nil)
		otherForms := slices.DeleteFunc(slices.Clone(p.forms), func(f *purpose.Form) bool {
			return slices.ContainsFunc(f.Controls, func(c *purpose.Control) bool { return c.Node == l.node })
		})
		trials = append(trials,
			trial{fold: p.fold, id: l.ID, without: "form", ranked: model.Rank(otherForms, request, nil)},
			trial{fold: p.fold, id: l.ID, ranked: ranked, right: len(ranked) > 0 && ranked[0].Node == l.node},
			trial{fold: p.fold, id: l.ID, without: "control", ranked: model.Rank(p.forms, request, func(c *purpose.Control) bool { return c.Node != l.node })})
	}
	return trials
}

type tally struct{ cases, solved, silent, withoutControl, withoutForm float64 }

func (t *tally) add(model *purpose.Model, trial trial) {
	if trial.without == "" {
		t.cases++
	}
	switch {
	case !model.Sure(trial.ranked):
	case trial.without == "control":
		t.withoutControl++
	case trial.without == "form":
		t.withoutForm++
	case trial.right:
		t.solved++
	default:
		t.silent++
	}
}

// thresholds returns those that solve most, where a wrong answer costs several right ones.
func thresholds(trials []trial) (best *purpose.Model) {
	const silentCost, inventedCost = 5, 1
	var highest float64
	for floor := 2.0; floor <= 50; floor += 2 {
		for lead := 60.0; lead <= 95; lead += 5 {
			model := &purpose.Model{Floor: floor / 100, Lead: lead / 100}
			var t tally
			for _, trial := range trials {
				t.add(model, trial)
			}
			if gain := t.solved - silentCost*t.silent - inventedCost*(t.withoutControl+t.withoutForm); best == nil || gain >= highest {
				best, highest = model, gain
			}
		}
	}
	return best
}

// report judges each fold by thresholds that were chosen on the others.
func report(out io.Writer, trials []trial, verbose bool) {
	var t tally
	for fold := range fit.Folds {
		model := thresholds(slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return t.fold == fold }))
		for _, trial := range trials {
			if trial.fold != fold {
				continue
			}
			t.add(model, trial)
			if sure := model.Sure(trial.ranked); verbose && (sure && !trial.right || !sure && trial.without == "") {
				fmt.Fprintf(out, "%s without=%q answered=%t first right=%t\n", trial.id, trial.without, sure, trial.right)
				for _, c := range trial.ranked[:min(len(trial.ranked), 2)] {
					fmt.Fprintf(out, "  %.2f %s\n", c.Likelihood, c)
				}
			}
		}
	}
	fmt.Fprintf(out, "%.0f cases, cross-validated by site: %.1f%% solved, %.1f%% silent.\nAnother control is given in %.1f%% with the right one ruled out, and in %.1f%% with its form ruled out.\n",
		t.cases, 100*t.solved/t.cases, 100*t.silent/t.cases, 100*t.withoutControl/t.cases, 100*t.withoutForm/t.cases)
}
