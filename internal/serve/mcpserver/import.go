package mcpserver

import (
	"context"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/recipe"
)

const importHelp = `Make a recipe of selectors that you already have, in CSS, Scrapy's CSS, XPath or Playwright's language. Lists them weakest first, with sturdier offers, and the lines that cannot be read or find nothing.`

type importInput struct {
	Page        string `json:"page" jsonschema:"handle from open"`
	Selectors   string `json:"selectors" jsonschema:"lines of a name, a tab and a selector"`
	StandardCSS bool   `json:"standard_css,omitempty"`
	YAML        bool   `json:"yaml,omitempty" jsonschema:"also give the text of the recipe file"`
}

type imported struct {
	Recipe  string                 `json:"recipe"`
	Audit   []audited              `json:"audit"`
	Skipped []cssleuth.SkippedLine `json:"skipped,omitempty"`
	Notices []string               `json:"notices,omitempty"`
	YAML    string                 `json:"yaml,omitempty"`
}

type audited struct {
	Name        string          `json:"name"`
	Count       int             `json:"count"`
	Element     *recipe.Element `json:"element,omitempty"`
	Brittleness float64         `json:"brittleness" jsonschema:"the share of simulated changes that break it"`
	Sturdier    string          `json:"sturdier,omitempty"`
}

func (s *server) importSelectors(ctx context.Context, in importInput) (imported, error) {
	source, err := s.snapshot(in.Page)
	if err != nil {
		return imported{}, err
	}
	result, err := cssleuth.Import(ctx, cssleuth.ImportRequest{Source: source, Selectors: in.Selectors, StandardCSS: in.StandardCSS, LoadOptions: s.Load})
	if err != nil {
		return imported{}, err
	}
	answer := imported{Recipe: s.recipes.put(result.Recipe), Skipped: result.Skipped, Notices: result.Notices}
	for _, f := range result.Fields {
		field := audited{Name: f.Name, Count: len(f.Values), Element: f.Element, Brittleness: f.Brittleness}
		if f.Sturdier != nil {
			field.Sturdier = f.Sturdier.Selector
		}
		answer.Audit = append(answer.Audit, field)
	}
	if in.YAML {
		file, err := result.Recipe.Marshal()
		answer.YAML = string(file)
		return answer, err
	}
	return answer, nil
}
