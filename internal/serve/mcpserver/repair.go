package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/fixtures"
)

const (
	repairHelp = `Find the broken fields of a recipe or a recipe_file again on a changed page. Gives a new recipe, or declines. A suggestion is a change that nothing corroborates: look at its values, and only then call again with accept.`
	checkHelp  = `Check a recipe_file against its stored pages or, given a page, a recipe against that: its values must look as learned, and fixed fields must be unchanged.`
)

// shownValues is how many of a field's values a repair or a check shows.
const shownValues = 5

type recipeInput struct {
	Recipe     string `json:"recipe,omitempty" jsonschema:"handle of a recipe"`
	RecipeFile string `json:"recipe_file,omitempty"`
	parameterInput
}

type parameterInput struct {
	Parameters map[string]string `json:"parameters,omitempty" jsonschema:"a value for each {{name}}"`
}

func (in parameterInput) with(options cssleuth.LoadOptions) cssleuth.LoadOptions {
	options.Parameters = in.Parameters
	return options
}

type repairInput struct {
	Page string `json:"page" jsonschema:"handle from open"`
	recipeInput
	Accept      bool `json:"accept,omitempty"`
	StandardCSS bool `json:"standard_css,omitempty"`
}

type repaired struct {
	Status      cssleuth.RepairStatus `json:"status" jsonschema:"healthy, repaired or declined"`
	Recipe      string                `json:"recipe,omitempty"`
	YAML        string                `json:"yaml,omitempty" jsonschema:"the repaired recipe, to save"`
	Changes     []changed             `json:"changes,omitempty"`
	Suggestions []changed             `json:"suggestions,omitempty"`
	Notices     []string              `json:"notices,omitempty"`
}

type changed struct {
	Field    string   `json:"field"`
	Selector string   `json:"selector,omitempty"`
	Old      []string `json:"old,omitempty"`
	New      []string `json:"new,omitempty"`
	Count    int      `json:"count"`
}

func (s *server) repair(ctx context.Context, in repairInput) (repaired, error) {
	r, recipeErr := s.recipe(in.recipeInput, nil)
	source, err := s.snapshot(in.Page)
	if err := cmp.Or(err, recipeErr); err != nil {
		return repaired{}, err
	}
	m, err := cssleuth.Repair(ctx, cssleuth.RepairRequest{
		Recipe: r, RecipePath: in.RecipeFile, Source: source, Accept: in.Accept, StandardCSS: in.StandardCSS, LoadOptions: in.with(s.Load),
	})
	if err != nil {
		return repaired{}, err
	}
	answer := repaired{Status: m.Status, Changes: briefly(m.Changes), Suggestions: briefly(m.Suggestions), Notices: slices.Concat(m.Problems, m.Notices)}
	if m.Status != cssleuth.RepairDone {
		return answer, nil
	}
	text, err := m.Recipe.Marshal()
	answer.Recipe, answer.YAML = s.recipes.put(m.Recipe), string(text)
	return answer, err
}

func briefly(changes []cssleuth.Change) (brief []changed) {
	for _, c := range changes {
		brief = append(brief, changed{c.Field, c.New.Selector, c.Learned, window(c.After, 0, shownValues), len(c.After)})
	}
	return brief
}

type checkInput struct {
	recipeInput
	Page string `json:"page,omitempty" jsonschema:"handle from open"`
}

type checked struct {
	OK      bool          `json:"ok"`
	Results []checkedPage `json:"results"`
}

type checkedPage struct {
	Page    string          `json:"page,omitempty"`
	Status  fixtures.Status `json:"status"`
	Details []string        `json:"details,omitempty"`
}

func (s *server) check(ctx context.Context, in checkInput) (checked, error) {
	r, err := s.recipe(in.recipeInput, nil)
	if err != nil {
		return checked{}, err
	}
	request := cssleuth.CheckRequest{Paths: []string{in.RecipeFile}, LoadOptions: in.with(s.Load)}
	if in.Page != "" {
		source, err := s.snapshot(in.Page)
		if err != nil {
			return checked{}, err
		}
		request.Paths, request.Recipe, request.Pages = nil, r, []cssleuth.CheckPage{{Source: source}}
	} else if in.RecipeFile == "" {
		return checked{}, nextMove(errors.New("a handle has no stored pages"), "give a page too, or a recipe_file")
	}
	report, err := cssleuth.Check(ctx, request)
	if err != nil {
		return checked{}, err
	}
	answer := checked{OK: report.OK}
	for _, result := range report.Results {
		answer.Results = append(answer.Results, checkedPage{result.Page, result.Status, result.Details()})
	}
	return answer, nil
}
