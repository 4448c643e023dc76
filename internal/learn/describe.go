package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/learn/describe"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A Choice is the examples that were picked on one page.
type Choice struct {
	Source string
	discover.Choice
	Why []string
}

// chooseExamples gives each page the examples that fit the description.
func (s *search) chooseExamples(ctx context.Context) error {
	choose := s.chooseByWeights
	if s.Model != nil {
		choose = func(i int) error { return s.chooseByModel(ctx, i) }
	}
	s.Pages = slices.Clone(s.Pages)
	for i, d := range s.documents {
		if err := choose(i); err != nil {
			err = fmt.Errorf("looking for %.60q on %s: %w", s.Describe, d.Source.String(), withKind(err))
			if errors.Is(err, fault.ErrNoSelector) && !d.Page.Rendered() && load.HasScripts(d.Page) {
				err = fault.Advise(fmt.Errorf("%w\nthe page's scripts did not run; if they make the values, render the page", err), s.Rendering())
			}
			return err
		}
		s.Pages[i].Examples = Examples{DefaultField: s.chosen[i].Examples}
	}
	s.All = s.All || slices.ContainsFunc(s.chosen, func(c Choice) bool { return c.List })
	return nil
}

func (s *search) chooseByModel(ctx context.Context, i int) error {
	d := s.documents[i]
	choice, err := discover.Describe(ctx, d.Page, s.Not, s.options())
	if err != nil {
		return err
	}
	s.chosen = append(s.chosen, Choice{Source: d.Source.String(), Choice: *choice})
	s.notices = append(s.notices, fmt.Sprintf(
		"%s: the examples %.60q were chosen by the model %s; check that they are what you meant",
		d.Source.String(), choice.Examples, choice.By))
	return nil
}

func (s *search) chooseByWeights(i int) error {
	d, words := s.documents[i], s.Describe
	if s.All || s.Count > 1 {
		words = "each " + words
	}
	candidates := slices.DeleteFunc(describe.NewIndex(d.Page).Candidates(words), func(c *describe.Candidate) bool {
		return !slices.ContainsFunc(c.Values, func(text string) bool { return !s.rulesOut(text) })
	})
	if doubt := describe.Fitted().Choose(words, candidates); doubt != "" {
		return fault.Advise(fmt.Errorf("%s%s\ngive the value as an example, use the page's own word for it, or let a model choose", doubt, listed(candidates)), fault.Example, fault.Model)
	}
	best := candidates[0]
	var values []string
	var elements []*html.Node
	for at, text := range best.Values {
		if text != "" && !s.rulesOut(text) {
			if values = append(values, text); len(best.Elements) == len(best.Values) {
				elements = append(elements, best.Elements[at])
			}
		}
	}
	choice := Choice{d.Source.String(), discover.Choice{Examples: Spread(values), List: len(best.Values) > 1, By: string(discover.Builtin)}, reasons(best)}
	s.Pages[i].Places = map[string][]int{DefaultField: placesOf(d.Page, Spread(elements))}
	s.chosen, s.described = append(s.chosen, choice), append(s.described, values)
	s.notices = append(s.notices, fmt.Sprintf("%s: %.60q was taken to mean %s, by %s; check that it is what you meant",
		choice.Source, s.Describe, excerpt(values), strings.Join(choice.Why, ", ")))
	return nil
}

func (s *search) rulesOut(text string) bool {
	return slices.ContainsFunc(s.Not, func(not string) bool { return fold.String(not) == fold.String(text) })
}

// checkDescribed refuses a rule that gives other values than were chosen, since
// nobody has vouched for those.
func (s *search) checkDescribed(field recipe.Field) error {
	distinct := func(texts []string) (folded []string) {
		for _, text := range texts {
			if text != "" {
				folded = append(folded, fold.String(text))
			}
		}
		slices.Sort(folded)
		return slices.Compact(folded)
	}
	for i, chosen := range s.described {
		matches, _ := field.Apply(s.documents[i].Page) // it passed validation on this page
		if got := recipe.Values(matches); !slices.Equal(distinct(got), distinct(chosen)) {
			return fault.Advise(fault.Errorf(fault.ErrNoSelector, "on %s, %.60q seems to mean %s, but the best rule gives %s: give examples instead",
				s.chosen[i].Source, s.Describe, excerpt(chosen), excerpt(got)), fault.Example)
		}
	}
	return nil
}

// Spread returns a list's first two items and its last.
func Spread[T any](items []T) []T {
	if len(items) <= 3 {
		return items
	}
	return []T{items[0], items[1], items[len(items)-1]}
}

func placesOf(p *page.Page, elements []*html.Node) (places []int) {
	all := p.Elements()
	for _, n := range elements {
		places = append(places, slices.Index(all, n))
	}
	return places
}

func reasons(c *describe.Candidate) []string {
	const most = 3
	if len(c.Why) == 0 {
		return []string{"its looks and place"}
	}
	return c.Why[:min(len(c.Why), most)]
}

func excerpt(values []string) string {
	if len(values) == 1 {
		return fmt.Sprintf("%.60q", values[0])
	}
	return fmt.Sprintf("%d values, %.40q", len(values), Spread(values))
}

// listed has a line for each candidate that is worth a look.
func listed(candidates []*describe.Candidate) (lines string) {
	const most, least = 5, 0.01
	for i, c := range candidates[:min(len(candidates), most)] {
		if c.Likelihood >= least || len(c.Why) > 0 && c.Likelihood >= least/10 {
			lines += fmt.Sprintf("\n  %d. %s (%.0f%%), by %s", i+1, excerpt(c.Values), 100*c.Likelihood, strings.Join(reasons(c), ", "))
		}
	}
	return lines
}
