package learn

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/score/mutate"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// An Appraisal is how a selector fared under simulated changes to its page.
type Appraisal struct {
	Selector    string
	Matches     int
	Brittleness float64
	Trials      []mutate.Trial
	Sturdier    *Appraisal
}

// Audit tries a selector on changed copies of a page, and looks for a sturdier one.
func Audit(p *page.Page, pageName, css string, standard bool) (*Appraisal, error) {
	nodes, err := p.Select(css)
	if err != nil {
		return nil, fault.Wrap(fault.ErrInput, err)
	}
	if len(nodes) == 0 {
		return nil, fault.Errorf(fault.ErrNoSelector, "%s matches nothing on %s; audit it on a page where it works", css, pageName)
	}
	own, err := appraise(p, css, len(nodes))
	if err == nil && own.Brittleness > 0 {
		own.Sturdier = sturdier(p, nodes, own.Brittleness, standard)
	}
	return own, err
}

func appraise(p *page.Page, css string, matches int) (*Appraisal, error) {
	trials, err := mutate.Try(p, recipe.Rule{Selector: css})
	if err != nil {
		return nil, fault.Wrap(fault.ErrInput, err)
	}
	a, broken := &Appraisal{Selector: css, Matches: matches, Trials: trials}, 0
	for _, trial := range trials {
		if !trial.Survived {
			broken++
		}
	}
	a.Brittleness = float64(100*broken/len(trials)) / 100
	return a, nil
}

// sturdier returns the least brittle selector for the same elements, if it is below the limit.
func sturdier(p *page.Page, nodes []*html.Node, limit float64, standard bool) (best *Appraisal) {
	const examples, tried = 3, 12
	sample := recipe.Sample{Page: p}
	for _, n := range nodes[:min(len(nodes), examples)] {
		if text := page.Text(n); text != "" {
			sample.Examples = append(sample.Examples, text)
		}
	}
	candidates := synth.Pin(recipe.Goal{Samples: []recipe.Sample{sample}, StandardCSS: standard}, recipe.Rule{}, nodes)
	for _, c := range candidates[:min(len(candidates), tried)] {
		if theirs, err := p.Select(c.Rule.Selector); err != nil || !slices.Equal(theirs, nodes) || c.LeansOnText() {
			continue
		}
		if a, err := appraise(p, c.Rule.Selector, len(nodes)); err == nil && a.Brittleness < limit {
			best, limit = a, a.Brittleness
		}
	}
	return best
}
