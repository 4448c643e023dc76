package cssleuth

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/recipe"
)

// DefaultField is the name of a field that the user did not name.
const DefaultField = "value"

// Examples holds, for each field, some of the texts wanted from a page. One text
// means that value alone. Two or more mean the whole list they belong to.
type Examples map[string][]string

// A TrainingPage is a page to learn from.
type TrainingPage struct {
	Source   Source   `json:"source"`
	Examples Examples `json:"examples"`
	// Records are examples that belong together, row by row. A nil value says that
	// the row lacks the field. One record on a page that lists its like means them all.
	Records []recipe.Record `json:"records,omitempty"`
	// Places says, for a field whose examples stand in several places, which elements
	// are meant, by their indexes in [page.Page.Elements].
	Places map[string][]int `json:"places,omitempty"`
}

// A DiscoverRequest asks for a rule for each field that has examples.
type DiscoverRequest struct {
	// Pages are the training pages. A rule must hold on all that have examples of
	// its field.
	Pages []TrainingPage `json:"pages"`
	// FieldOrder is the order of the recipe's fields. Those it leaves out follow by name.
	FieldOrder []string `json:"field_order,omitempty"`
	// Optional names the fields that a page may lack.
	Optional []string `json:"optional,omitempty"`
	// Extend, if set, is a recipe to add the fields to. It is not changed: the
	// discovery has a longer copy.
	Extend *recipe.Recipe `json:"extend,omitempty"`
	// Next is the label of, or a selector for, the control that leads to the next
	// page. Without it, a live list's evident one is taken.
	Next string `json:"next,omitempty"`
	// Target takes each example for what a person sees of a button, link or form
	// field, and asks for a standard selector that matches that control alone.
	Target bool `json:"target,omitempty"`
	// All asks for the whole list, even from one example.
	All bool `json:"all,omitempty"`
	// Count, if not 0, is the number of values of each field on each page.
	Count int `json:"count,omitempty"`
	// Not lists texts that must not be among the values.
	Not []string `json:"not,omitempty"`
	// StandardCSS forbids selectors that a browser would reject.
	StandardCSS bool `json:"standard_css,omitempty"`
	// MinConfidence, from 0 to 1, makes a less certain rule an [ErrLowConfidence].
	MinConfidence float64 `json:"min_confidence,omitempty"`
	// Describe stands in for examples: it says in words which values are wanted, and
	// the model picks examples of [DefaultField] on each page.
	Describe string `json:"describe,omitempty"`
	// Policy says who proposes selectors. With a model, the default is [discover.Hybrid].
	Policy discover.Policy `json:"policy,omitempty"`
	// MaxSteps limits each of the model's runs, as [discover.Options.MaxSteps] does.
	MaxSteps int `json:"max_steps,omitempty"`
	// Model, if set, is sent views of the pages. It has no JSON form, so a decoded
	// request never chooses where they go.
	Model *llm.Client `json:"-"`
	// OnEvent, if set, is told of each step of the search, one field after another.
	OnEvent func(agent.Event) `json:"-"`
	LoadOptions
}

func (r DiscoverRequest) check() error {
	switch {
	case len(r.Pages) == 0:
		return errors.New("there is no page to learn from")
	case r.Count < 0:
		return fmt.Errorf("the count is %d: give a positive one", r.Count)
	case !(r.MinConfidence >= 0 && r.MinConfidence <= 1):
		return fmt.Errorf("the minimum confidence is %v: give a number from 0 to 1, such as 0.8", r.MinConfidence)
	case r.Describe != "" && strings.TrimSpace(r.Describe) == "":
		return errors.New("the description is blank: say which values you want")
	}
	if err := r.options().Check(); err != nil {
		return err
	}
	for _, training := range r.Pages {
		if err := r.checkExamples(training.wanted()); err != nil {
			return fmt.Errorf("%s: %w", training.Source.String(), err)
		}
	}
	return cmp.Or(r.checkNames(), r.LoadOptions.check())
}

func (r DiscoverRequest) checkNames() error {
	fields := r.fields()
	if r.Describe != "" {
		fields = []string{DefaultField}
	}
	named := slices.Clone(r.Optional)
	for _, training := range r.Pages {
		for _, record := range training.Records {
			named = append(named, slices.Sorted(maps.Keys(record))...)
		}
	}
	for _, name := range named {
		if !slices.Contains(fields, name) {
			return fmt.Errorf("field %q has no examples: give one, or leave the field out", name)
		}
	}
	if r.Extend == nil {
		return nil
	}
	for _, field := range r.Extend.Fields {
		if slices.Contains(fields, field.Name) {
			return fmt.Errorf("the recipe already has a field %q: choose another name, or remove that one first", field.Name)
		}
	}
	return r.Extend.Check()
}

func (r DiscoverRequest) options() discover.Options {
	return discover.Options{
		OnEvent: r.OnEvent, MaxSteps: r.MaxSteps, Policy: r.Policy, Model: r.Model,
		Description: r.Describe, MinConfidence: r.MinConfidence,
	}
}

func (r DiscoverRequest) checkExamples(examples Examples) error {
	switch {
	case r.Describe != "" && len(examples) > 0:
		return errors.New("a description stands in for examples: give one or the other")
	case r.Describe == "" && len(examples) == 0:
		return errors.New("the page has no examples: give a text that you want from it")
	}
	for _, field := range slices.Sorted(maps.Keys(examples)) {
		switch {
		case strings.TrimSpace(field) == "":
			return errors.New("a field has no name")
		case len(examples[field]) == 0:
			return fmt.Errorf("field %q has no examples: give one, or leave the field out for this page", field)
		}
		for i, example := range examples[field] {
			typed := fold.String(example)
			if typed == "" {
				return fmt.Errorf("example %d of field %q is empty", i+1, field)
			}
			if slices.ContainsFunc(r.Not, func(not string) bool { return fold.String(not) == typed }) {
				return fmt.Errorf("%q is both an example and ruled out: keep one", example)
			}
		}
	}
	return nil
}

// fields returns the names of the fields that have examples, in recipe order.
func (r DiscoverRequest) fields() []string {
	remaining := Examples{}
	for _, training := range r.Pages {
		maps.Copy(remaining, training.wanted())
	}
	var ordered []string
	for _, name := range r.FieldOrder {
		if _, found := remaining[name]; found {
			ordered = append(ordered, name)
			delete(remaining, name)
		}
	}
	return append(ordered, slices.Sorted(maps.Keys(remaining))...)
}

func (e Examples) texts() []string { return slices.Concat(slices.Collect(maps.Values(e))...) }
