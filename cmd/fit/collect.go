package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/cssleuth/cssleuth/internal/score"
	"github.com/cssleuth/cssleuth/internal/score/fit"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/internal/testkit/corpus"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A task is a case of the corpus, or one made from it.
type task struct {
	corpus.Case
	suite  string
	origin fit.Origin
}

// redesigned is the suite whose test pages are from another time.
const redesigned = "drift"

// tasksOf returns the corpus's cases, and more that code makes from them.
func tasksOf(suites []suite) (tasks []task, err error) {
	const mostDerived = 300
	for _, s := range suites {
		for _, c := range s.cases {
			t := task{c, s.name, fit.Given}
			tasks = append(append(tasks, t), resplit(t)...)
		}
		derived, err := corpus.Derive(s.name, s.cases)
		if err != nil {
			return nil, err
		}
		for i := 0; i < len(derived); i += 1 + len(derived)/mostDerived {
			t := task{derived[i], s.name, fit.Derived}
			others := resplit(t)
			tasks = append(append(tasks, t), others[:min(len(others), 1)]...)
		}
	}
	return tasks, nil
}

// resplit returns a case with other pages in the place of its training pages.
func resplit(t task) (made []task) {
	const mostTests = 8
	if corpus.Ordered(t.suite) {
		return otherPair(t)
	}
	pages := slices.Clone(t.Test)
	// Two examples stand for a list. Any other number is all the page's values.
	for _, p := range t.Train {
		if len(p.Examples) != 2 {
			pages = append(pages, corpus.Page{Path: p.Path, Expected: p.Examples})
		}
	}
	slices.SortStableFunc(pages, func(a, b corpus.Page) int { return min(len(b.Expected), 1) - min(len(a.Expected), 1) })
	for _, span := range [][2]int{{0, 1}, {2, 3}, {3, 6}} {
		if len(pages) <= max(span[1]-1, span[1]-span[0]) || len(pages[span[1]-1].Expected) == 0 {
			continue
		}
		other := task{corpus.Case{ID: fmt.Sprint(t.ID, span)}, t.suite, max(t.origin, fit.Resplit)}
		for _, p := range pages[span[0]:span[1]] {
			other.Train = append(other.Train, corpus.Page{Path: p.Path, Examples: p.Expected})
		}
		other.Test = slices.Concat(pages[span[1]:], pages[:span[0]])
		other.Test = other.Test[:min(len(other.Test), mostTests)]
		made = append(made, other)
	}
	return made
}

// otherPair returns a list's case with two other examples, from its last page.
func otherPair(t task) []task {
	last := t.Test[len(t.Test)-1]
	values := slices.Compact(slices.Clone(last.Expected))
	if t.suite == "traps" || len(values) < 4 {
		return nil
	}
	train := corpus.Page{Path: last.Path, Examples: []string{values[1], values[len(values)/2]}}
	return []task{{corpus.Case{ID: t.ID + " other pair", Train: []corpus.Page{train}, Test: t.Test}, t.suite, fit.Resplit}}
}

// collect runs the search on every task, steered by the priors so that the result
// does not depend on an earlier fit.
func collect(ctx context.Context, tasks []task) ([]*fit.Case, error) {
	score.Try(score.Prior())
	defer score.Try(nil)
	var sites [][]task
	for _, t := range tasks {
		at := slices.IndexFunc(sites, func(site []task) bool { return site[0].suite == t.suite && site[0].Site() == t.Site() })
		if at < 0 {
			at, sites = len(sites), append(sites, nil)
		}
		sites[at] = append(sites[at], t)
	}
	found, failures := make([][]*fit.Case, len(sites)), make([]error, len(sites))
	var running sync.WaitGroup
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, site := range sites {
		cores <- struct{}{}
		running.Go(func() {
			defer func() { <-cores }()
			pages := pageCache{}
			for _, t := range site {
				cases, err := search(ctx, t, pages)
				found[i], failures[i] = append(found[i], cases...), errors.Join(failures[i], err)
			}
		})
	}
	running.Wait()
	return slices.Concat(found...), errors.Join(failures...)
}

type pageCache map[string]*page.Page

func (cache pageCache) samples(pages []corpus.Page) (samples []recipe.Sample, err error) {
	for _, p := range pages {
		if cache[p.Path] == nil {
			data, err := os.ReadFile(p.Path)
			if err != nil {
				return nil, err
			}
			if cache[p.Path], err = page.Parse(data, page.Origin{}); err != nil {
				return nil, fmt.Errorf("%s: %w", p.Path, err)
			}
		}
		samples = append(samples, recipe.Sample{Page: cache[p.Path], Examples: p.Examples})
	}
	return samples, nil
}

// search returns a task's rules twice: as they score alone, and with the test pages as samples.
func search(ctx context.Context, t task, pages pageCache) (_ []*fit.Case, err error) {
	var goal recipe.Goal
	if goal.Samples, err = pages.samples(t.Train); err != nil {
		return nil, err
	}
	if goal.Unlabelled, err = pages.samples(t.Test); err != nil {
		return nil, err
	}
	candidates, err := synth.Rank(ctx, goal)
	if err != nil {
		return nil, err
	}
	alone := &fit.Case{Suite: t.suite, Site: t.Site(), Origin: t.origin, Trap: t.suite == "traps", Redesigned: t.suite == redesigned}
	var withSamples []*score.Entry
	for _, c := range candidates {
		right := true
		for i, p := range t.Test {
			right = right && corpus.Right(t.suite, c.Answers[i], p.Expected)
		}
		withSamples = append(withSamples, new(c.Entry))
		c.Features = c.Features.WithoutSamples()
		alone.Entries, alone.Right = append(alone.Entries, new(c.Entry)), append(alone.Right, right)
	}
	if at, _ := alone.Winner(score.Current()); at >= 0 && strings.ContainsAny(candidates[at].Rule.Selector, ".#") {
		alone.Template = candidates[at].Rule.Selector
	}
	seen := slices.ContainsFunc(t.Test, func(p corpus.Page) bool { return p.Path == t.Train[0].Path })
	if alone.Redesigned || seen {
		return []*fit.Case{alone}, nil
	}
	sampled := *alone
	sampled.Entries = withSamples
	return []*fit.Case{alone, &sampled}, nil
}
