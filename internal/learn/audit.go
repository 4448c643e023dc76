package learn

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/dom/dialect"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/learn/memory"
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
	l, err := dialect.Parse(css)
	if err != nil {
		return nil, fault.Wrap(fault.ErrInput, err)
	}
	nodes, err := elementsOf(p, l)
	if err != nil {
		return nil, fault.Wrap(fault.ErrInput, err)
	}
	if len(nodes) == 0 {
		return nil, fault.Errorf(fault.ErrNoSelector, "%s matches nothing on %s; audit it on a page where it works", css, pageName)
	}
	whole := p
	for scope := range memory.Scopes(p) { // Playwright's selectors reach into shadow roots
		if similarity.Contains(scope.Root(), nodes[0]) {
			p = scope
			break
		}
	}
	own, err := appraise(p, css, len(nodes))
	if err != nil || own.Brittleness == 0 || p != whole {
		return own, err
	}
	// No other tool has cascadia's extensions.
	own.Sturdier = sturdier(p, nodes, own.Brittleness, standard || l.Dialect != dialect.CSS)
	if own.Sturdier != nil && l.Dialect != dialect.CSS && !readAlike(p, own.Sturdier, css) {
		own.Sturdier = nil
	}
	return own, nil
}

func elementsOf(p *page.Page, l *dialect.Locator) ([]*html.Node, error) {
	if l.Dialect == dialect.CSS {
		return p.Select(l.CSS[0].String())
	}
	return l.Select(dialect.In(p))
}

// readAlike makes an offer read the texts or attributes that a selector reads, if it
// reads any, in Scrapy's way. It reports whether their values are then the same.
func readAlike(p *page.Page, offer *Appraisal, written string) bool {
	l, _ := dialect.Parse(written) // it has been applied
	if hits, _ := l.Find(dialect.In(p)); hits[0].Attribute != "" {
		offer.Selector += "::attr(" + hits[0].Attribute + ")"
	} else if hits[0].IsText {
		offer.Selector += "::text"
	}
	return slices.Equal(ValuesOn(p, recipe.Rule{Selector: offer.Selector}), ValuesOn(p, recipe.Rule{Selector: written}))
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
