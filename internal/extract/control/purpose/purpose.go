// Package purpose finds a form's control by what it is for, as in "password of the login
// form". One fitted model tells the kind of each form, and another the role of each control.
package purpose

import (
	"cmp"
	_ "embed" // for the weights
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// A Model is the weights of features, and how sure it must be to answer.
type Model struct {
	// Floor is the least likelihood of an answer, and Lead its least share among the best candidates.
	Floor   float64            `json:"floor"`
	Lead    float64            `json:"lead"`
	Weights map[string]float64 `json:"weights"`
}

//go:embed weights.json
var weightsFile []byte

// Fitted returns the model that cmd/fit/controls wrote.
var Fitted = sync.OnceValue(func() *Model {
	m := new(Model)
	if err := json.Unmarshal(weightsFile, m); err != nil {
		panic("purpose: weights.json: " + err.Error())
	}
	return m
})

// A Candidate is a control that may be the one asked for.
type Candidate struct {
	*Control
	// Likelihood is that of its having the role and its form's being of the kind.
	// Share is its part in the likelihood of the best candidates.
	Likelihood, Share float64
	form              *Form
	anyKind           bool
}

// Rank returns the controls that may meet a request, the likeliest first.
// A nil filter admits every control.
func (m *Model) Rank(forms []*Form, r Request, admits func(*Control) bool) (ranked []Candidate) {
	const negligible, hiddenShare, rivals = 0.01, 0.5, 3
	for _, f := range forms {
		var kinds Choice
		var ofKind []float64
		for _, c := range f.Controls {
			if !r.suits(c.shape) || admits != nil && !admits(c) || !r.borneOut(c, f) {
				continue
			}
			if kinds == nil {
				kinds = f.Kinds()
				ofKind = m.likelihoods(kinds)
			}
			candidate := Candidate{Control: c, form: f, anyKind: r.Kind == ""}
			for k, kind := range kinds {
				if r.Kind != "" && r.Kind != kind.Name || ofKind[k] < negligible {
					continue
				}
				roles := c.Roles(kind.Name)
				for i, ofRole := range m.likelihoods(roles) {
					candidate.Likelihood += ofKind[k] * ofRole * r.serves(roles[i].Name, kind.Name)
				}
			}
			if candidate.Share = candidate.Likelihood; c.Hidden {
				candidate.Share *= hiddenShare
			}
			if candidate.Likelihood >= negligible {
				ranked = append(ranked, candidate)
			}
		}
	}
	slices.SortStableFunc(ranked, func(a, b Candidate) int { return cmp.Compare(b.Share, a.Share) })
	// A long table's many unlikely fields must not add up to a rival.
	total := 0.0
	for _, c := range ranked[:min(len(ranked), 1+rivals)] {
		total += c.Share
	}
	for i := range ranked {
		ranked[i].Share /= total
	}
	return ranked
}

// Sure reports whether the first of the ranked candidates may be given as the answer.
func (m *Model) Sure(ranked []Candidate) bool {
	if len(ranked) == 0 {
		return false
	}
	// The floor allows for doubt of the form's kind. With no kind asked for, the role must be more likely than not.
	first := ranked[0]
	return first.Likelihood >= m.Floor && first.Share >= m.Lead && (!first.anyKind || first.Likelihood > 0.5)
}

func (m *Model) likelihoods(choice Choice) []float64 {
	scores := make([]float64, len(choice))
	for i, option := range choice {
		for _, feature := range option.Features {
			scores[i] += m.Weights[feature]
		}
	}
	Softmax(scores)
	return scores
}

// Softmax turns scores into likelihoods that add up to 1.
func Softmax(scores []float64) {
	highest, total := slices.Max(scores), 0.0
	for i := range scores {
		scores[i] = math.Exp(scores[i] - highest)
		total += scores[i]
	}
	for i := range scores {
		scores[i] /= total
	}
}

// borneOut reports whether each of a request's details is a word of the control or of what holds it.
func (r Request) borneOut(c *Control, f *Form) bool {
	if len(r.Details) == 0 {
		return true
	}
	texts := slices.Clone(c.Names)
	if !r.vague {
		texts = append(append(texts, c.Nearby, c.heading(f)), attributes(c.Node, "name", "id", "autocomplete")...)
		for up := range c.Node.Ancestors() {
			texts = append(append(texts, up.Data), attributes(up, "id", "name", "aria-label")...)
		}
	}
	words := wordsOf(strings.Join(texts, " "))
	return !slices.ContainsFunc(r.Details, func(detail string) bool { return !slices.Contains(words, detail) })
}

// String gives the evidence that a person can check, with the page's texts quoted.
func (c Candidate) String() string {
	said := []string{"<" + c.Node.Data + ">"}
	for _, name := range []string{"type", "autocomplete", "name"} {
		if value := node.Attr(c.Node, name); value != "" {
			said = append(said, fmt.Sprintf("%s=%.40q", name, value))
		}
	}
	if name := node.Collapse(append(slices.Clone(c.Names), c.Nearby)[0]); name != "" {
		said = append(said, fmt.Sprintf("called %.40q", name))
	}
	if heading := c.heading(c.form); heading != "" {
		said = append(said, fmt.Sprintf("under %.40q", heading))
	}
	for _, o := range c.form.Controls {
		if o != c.Control && o.family() == "submit" && len(o.Names) > 0 {
			said = append(said, fmt.Sprintf("with the button %.40q", node.Collapse(o.Names[0])))
			break
		}
	}
	return strings.Join(said, " ")
}
