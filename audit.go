package cssleuth

import (
	"context"
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/score/mutate"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// An AuditRequest asks how well a selector would stand changes to its page.
type AuditRequest struct {
	Source   Source `json:"source"`
	Selector string `json:"selector"`
	// StandardCSS forbids a suggestion that a browser would reject.
	StandardCSS bool `json:"standard_css,omitempty"`
	LoadOptions
}

// An Appraisal is how a selector fared under simulated changes to its page.
type Appraisal struct {
	Selector string `json:"selector"`
	Matches  int    `json:"matches"`
	// Brittleness is the share of the changes that break it, from 0 to 1.
	Brittleness float64 `json:"brittleness"`
	Trials      []Trial `json:"trials"`
	// Sturdier, if set, matches the same elements and survives more.
	Sturdier *Appraisal `json:"sturdier,omitempty"`
	Notices  []string   `json:"notices,omitempty"`
}

// A Trial is the outcome of one simulated change.
type Trial struct {
	// Change completes "when ...", as in "rows are reordered".
	Change string `json:"change"`
	// Survived is true if the selector still matched the same elements.
	Survived bool `json:"survived"`
	Matches  int  `json:"matches"`
	// Why names the parts of the selector that failed.
	Why string `json:"why,omitempty"`
}

// Audit tries a selector on changed copies of a page, and looks for a sturdier
// one. A selector that matches nothing is an [ErrNoSelector].
func Audit(ctx context.Context, request AuditRequest) (*Appraisal, error) {
	if request.Selector == "" {
		return nil, failf(ErrInput, "there is no selector to audit")
	}
	opened, err := Open(ctx, OpenRequest{Source: request.Source, Selector: request.Selector, LoadOptions: request.LoadOptions})
	if err != nil {
		return nil, err
	}
	p := opened.Page
	nodes, err := p.Select(request.Selector)
	if err != nil {
		return nil, kindError{ErrInput, err}
	}
	if len(nodes) == 0 {
		return nil, failf(ErrNoSelector, "%s matches nothing on %s; audit it on a page where it works", request.Selector, request.Source.String())
	}
	own, err := appraise(p, request.Selector, len(nodes))
	if err != nil {
		return nil, err
	}
	if own.Notices = opened.Notices; own.Brittleness > 0 {
		own.Sturdier = sturdier(p, nodes, own.Brittleness, request.StandardCSS)
	}
	return own, ctx.Err()
}

func appraise(p *page.Page, css string, matches int) (*Appraisal, error) {
	trials, err := mutate.Try(p, recipe.Rule{Selector: css})
	if err != nil {
		return nil, kindError{ErrInput, err}
	}
	a, broken := &Appraisal{Selector: css, Matches: matches}, 0
	for _, trial := range trials {
		if a.Trials = append(a.Trials, Trial(trial)); !trial.Survived {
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
