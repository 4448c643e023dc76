package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/atomicfile"
	"github.com/cssleuth/cssleuth/internal/learn/describe"
	"github.com/cssleuth/cssleuth/internal/score/fit"
	"github.com/cssleuth/cssleuth/internal/testkit/corpus"
	"github.com/cssleuth/cssleuth/page"
)

// absent stands in for the suite of descriptions that no value of their page fits.
const absent = "absent"

// A described is a description, its candidates on a page, and the values that it means.
type described struct {
	suite, id, site, words string
	candidates             []*describe.Candidate
	expected               []string
}

func (d described) right(c *describe.Candidate) bool {
	return d.suite != absent && corpus.Right(d.suite, c.Values, d.expected)
}

// picks returns the case as it is, and as if its word were one that the corpus lacks.
func (d described) picks() []fit.Pick {
	const recipeSay, unreachedSay, unknownSay = 0.5, 0.3, 0.3
	known := fit.Pick{Site: d.site, Weight: 1}
	var general [][]string
	for _, c := range d.candidates {
		features := slices.Concat(c.Features, []string{describe.Bias})
		known.Options, known.Right = append(known.Options, features), append(known.Right, d.right(c))
		general = append(general, slices.DeleteFunc(slices.Clone(features), func(f string) bool { return strings.Contains(f, describe.OfWord) }))
	}
	if d.suite == "recipes" {
		known.Weight *= recipeSay // most share a plugin
	}
	if d.suite != absent && !slices.Contains(known.Right, true) {
		known.Weight *= unreachedSay // often the label only cuts the text otherwise
	}
	return []fit.Pick{known, {Site: d.site, Weight: unknownSay * known.Weight, Options: general, Right: known.Right}}
}

// fitDescriptions fits the weights of package describe. A case's field name is its description.
func fitDescriptions(out io.Writer, suites []suite, file string) error {
	cases, err := describedCases(suites)
	if err != nil {
		return err
	}
	var picks []fit.Pick
	for _, d := range cases {
		picks = append(picks, d.picks()...)
	}
	numbered := fit.NewPicks(picks)
	var folds [fit.Folds]describe.Weights
	for fold := range folds {
		folds[fold] = numbered.Fit(describe.Priors(), describe.Held(), fold)
	}
	reportDescriptions(out, cases, folds)
	weights, err := json.MarshalIndent(numbered.Fit(describe.Priors(), describe.Held(), -1), "", "")
	if err != nil {
		return err
	}
	return atomicfile.Write(file, append(weights, '\n'))
}

func describedCases(suites []suite) (cases []described, err error) {
	const mostRecipeSites = 60
	for _, s := range suites {
		if s.name == "traps" || s.name == "drift" {
			continue // their ids name no fields
		}
		var index *describe.Index
		indexed, sites := "", map[string]bool{}
		for _, c := range s.cases {
			at := slices.IndexFunc(c.Test, func(p corpus.Page) bool { return len(p.Expected) > 0 })
			if at < 0 || s.name == "recipes" && len(sites) == mostRecipeSites && !sites[c.Site()] {
				continue
			}
			if indexed != c.Test[at].Path {
				if index, err = indexOf(c.Test[at].Path); err != nil {
					return nil, err
				}
				indexed = c.Test[at].Path
			}
			words := strings.NewReplacer("_", " ", "-", " ").Replace(path.Base(c.ID))
			if corpus.Ordered(s.name) {
				words = "each " + words
			}
			cases = append(cases, described{s.name, c.ID, c.Site(), words, index.Candidates(words), c.Test[at].Expected})
			if !sites[c.Site()] {
				words = foreignField(s.name, len(sites))
				cases = append(cases, described{absent, c.ID, c.Site(), words, index.Candidates(words), nil})
			}
			sites[c.Site()] = true
		}
	}
	return cases, nil
}

// foreignField returns a field that the pages of a suite are taken not to have.
func foreignField(suite string, turn int) string {
	fields := []string{"docket", "fuel economy", "supplier", "each judge", "isbn", "engine"}
	switch suite {
	case "recipes":
		fields = append(fields, "sku", "price", "each price", "phone")
	case "lists", "swde":
		fields = []string{"ingredients", "supplier", "yield", "each instruction"}
	}
	return fields[turn%len(fields)]
}

func indexOf(file string) (*describe.Index, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	p, err := page.Parse(data, page.Origin{})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return describe.NewIndex(p), nil
}

func reportDescriptions(out io.Writer, cases []described, folds [fit.Folds]describe.Weights) {
	const listed = 5
	type counts struct{ cases, solved, silent, offered float64 }
	var order []string
	bySuite := map[string]*counts{}
	for _, d := range cases {
		if bySuite[d.suite] == nil {
			bySuite[d.suite], order = new(counts), append(order, d.suite)
		}
		n := bySuite[d.suite]
		n.cases++
		switch doubt := folds[fit.Fold(d.site)].Choose(d.words, d.candidates); {
		case doubt == "" && d.right(d.candidates[0]):
			n.solved++
		case doubt == "":
			n.silent++
			fmt.Fprintf(out, "wrong: %s, %q: %.40q, not %.40q\n", d.id, d.words, firstOf(d.candidates[0].Values), firstOf(d.expected))
		case slices.ContainsFunc(d.candidates[:min(len(d.candidates), listed)], d.right):
			n.offered++
		}
	}
	fmt.Fprintln(out, "\n| Suite | Cases | Solved | Silent | Unsure, and among the first five |\n| --- | --- | --- | --- | --- |")
	for _, name := range order {
		n := bySuite[name]
		fmt.Fprintf(out, "| `%s` | %.0f | %.0f%% | %.1f%% | %.0f%% |\n", name, n.cases, 100*n.solved/n.cases, 100*n.silent/n.cases, 100*n.offered/n.cases)
	}
}

func firstOf(values []string) []string { return values[:min(len(values), 2)] }
