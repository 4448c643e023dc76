package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
	"github.com/cssleuth/cssleuth/recipe"
)

const extractHelp = `Read values from a page with one of: a recipe from discover, a recipe_file, or a rule such as {"selector": "h2"}, with the keys that validate takes. Trust them only if status is ok. If next_offset is given, there are more.`

// mostShown bounds the search for how many values fit a budget.
const mostShown = 5000

type extractInput struct {
	viewInput
	recipeInput
	Rule     *recipe.Rule `json:"rule,omitempty"`
	AllPages bool         `json:"all_pages,omitempty" jsonschema:"load the page's URL anew and read its list to the end"`
	Offset   uint32       `json:"offset,omitempty" jsonschema:"how many values or records to skip"`
}

type extracted struct {
	Status       cssleuth.Status     `json:"status" jsonschema:"ok, missing, suspect or blocked"`
	Count        int                 `json:"count" jsonschema:"of records, or of the values of the longest field"`
	Fields       map[string][]string `json:"fields,omitempty"`
	Records      []recipe.Record     `json:"records,omitempty"`
	Typed        map[string][]any    `json:"typed,omitempty"`
	TypedRecords []map[string]any    `json:"typed_records,omitempty"`
	RecordStatus []string            `json:"record_status,omitempty"`
	NextOffset   int                 `json:"next_offset,omitempty"`
	Notices      []string            `json:"notices,omitempty"`
}

func (s *server) extract(ctx context.Context, in extractInput) (extracted, error) {
	r, recipeErr := s.recipe(in.recipeInput, in.Rule)
	source, err := s.snapshot(in.Page)
	if err == nil && in.AllPages {
		source, err = s.address(in.Page)
	}
	if err := cmp.Or(err, recipeErr, in.check()); err != nil {
		return extracted{}, err
	}
	result, err := cssleuth.Extract(ctx, cssleuth.ExtractRequest{Recipe: r, Source: source, AllPages: in.AllPages, LoadOptions: in.with(s.Load)})
	if err != nil {
		return extracted{}, nextMove(err, "correct the rule or recipe and call extract again")
	}
	return fitted(result, int(in.Offset), in.tokens())
}

func (s *server) recipe(in recipeInput, written *recipe.Rule) (*recipe.Recipe, error) {
	switch handle, file, rule := in.Recipe != "", in.RecipeFile != "", written != nil; {
	case handle && !file && !rule:
		return s.recipes.get(in.Recipe)
	case file && !handle && !rule:
		if err := s.checkFile(in.RecipeFile); err != nil {
			return nil, err
		}
		return recipe.Load(in.RecipeFile)
	case rule && !handle && !file:
		return &recipe.Recipe{Fields: []recipe.Field{{Name: cssleuth.DefaultField, Rule: *written}}}, nil
	}
	return nil, nextMove(errors.New("the tool takes one recipe"), "give one of recipe, recipe_file and, for extract, rule")
}

// fitted returns as many whole values or records as the budget allows. A value is never cut.
func fitted(result *cssleuth.Extraction, offset, budget int) (extracted, error) {
	var answer extracted
	var err error
	render := func(n int) (text string) {
		answer = excerpt(result, offset, n)
		text, err = asText(answer)
		return text
	}
	render(0)
	left := min(max(answer.Count-offset, 0), mostShown)
	fit := tokens.Most(left, budget, render)
	if fit == 0 && left > 0 {
		err := fmt.Errorf("the answer for offset %d alone takes %d tokens", offset, tokens.Count(render(1)))
		return extracted{}, nextMove(err, fmt.Sprintf("give a larger budget (at most %d), a later offset or a narrower rule", maxBudget))
	}
	render(fit)
	return answer, err
}

func excerpt(result *cssleuth.Extraction, offset, n int) extracted {
	answer := extracted{Status: result.Status, Count: len(result.Records), Records: window(result.Records, offset, n), Notices: result.Notices}
	answer.TypedRecords = window(result.TypedRecords, offset, n)
	answer.RecordStatus = window(result.RecordStatus, offset, n)
	if answer.Count == 0 {
		answer.Fields, answer.Typed = map[string][]string{}, map[string][]any{}
		for name, values := range result.Typed {
			answer.Typed[name] = window(values, offset, n)
		}
		for name, values := range result.Fields {
			answer.Fields[name], answer.Count = window(values, offset, n), max(answer.Count, len(values))
		}
	}
	if offset+n < answer.Count {
		answer.NextOffset = offset + n
	}
	return answer
}

func window[T any](all []T, offset, n int) []T {
	return all[min(offset, len(all)):min(offset+n, len(all))]
}
