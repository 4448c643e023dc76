package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/recipe"
)

// DefaultField is the name of a field that the user did not name.
const DefaultField = "value"

// MaxSamples is the most pages without examples that one request takes.
const MaxSamples = 1000

// A Request asks for a rule for each field that has examples. The root package's
// DiscoverRequest documents each member.
type Request struct {
	Pages         []TrainingPage
	Samples       []load.Source
	FindSamples   SampleFinder
	OnQuestion    func(context.Context, Question) (values []string, answered bool)
	Prefer, Avoid []string
	FieldOrder    []string
	Optional      []string
	Types         map[string]string
	Extend        *recipe.Recipe
	// Before, if set, may use the session before any page is loaded in it.
	Before        func(context.Context, *load.Loader)
	Next          string
	TryNext       NextTrial
	Empty         *load.Source
	Target        bool
	In            string
	All           bool
	Count         int
	Not           []string
	StandardCSS   bool
	MinConfidence float64
	Describe      string
	Policy        discover.Policy
	MaxSteps      int
	Model         *llm.Client
	OnEvent       func(agent.Event)
	load.Options
}

// Check reports what is wrong with the request, if anything.
func (r Request) Check() error {
	switch {
	case len(r.Pages) == 0:
		return errors.New("there is no page to learn from")
	case len(r.Samples) > MaxSamples:
		return fmt.Errorf("there are %d samples: give at most %d; a few dozen tell as much", len(r.Samples), MaxSamples)
	case r.FindSamples != nil && !slices.ContainsFunc(r.Pages, func(p TrainingPage) bool { return p.Source.Remote() }):
		return fault.Advise(errors.New("samples are found by following a live page's links: learn from a URL, or name the samples"), fault.Sample)
	case r.FindSamples != nil && r.Session.Tab:
		return fault.Advise(errors.New("an open tab is only read, so its links are not followed: open the samples too, and name them"), fault.Sample)
	case r.In != "" && !r.Target:
		return errors.New("a row's text narrows a target: name the control too")
	case r.In != "" && strings.TrimSpace(r.In) == "":
		return errors.New("the row's text is blank: give words that stand in the control's row, card, dialog or section")
	case r.Count < 0:
		return fmt.Errorf("the count is %d: give a positive one", r.Count)
	case !(r.MinConfidence >= 0 && r.MinConfidence <= 1):
		return fmt.Errorf("the minimum confidence is %v: give a number from 0 to 1, such as 0.8", r.MinConfidence)
	case r.Describe != "" && r.Target && r.Model == nil:
		return errors.New("a description finds values, not controls: give the words as the target instead")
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
	return cmp.Or(r.checkNames(), r.checkPatterns(), r.Options.Check())
}

func (r Request) checkPatterns() error {
	for _, pattern := range r.Prefer {
		if err := names.CheckPattern(pattern); err != nil {
			return fmt.Errorf("prefer: %w", err)
		}
		if slices.Contains(r.Avoid, pattern) {
			return fmt.Errorf("%q is both preferred and avoided: keep one", pattern)
		}
	}
	for _, pattern := range r.Avoid {
		if err := names.CheckPattern(pattern); err != nil {
			return fmt.Errorf("avoid: %w", err)
		}
	}
	return nil
}

func (r Request) checkNames() error {
	fields := r.fields()
	if r.Describe != "" {
		fields = []string{DefaultField}
	}
	named := slices.Clone(r.Optional)
	for _, training := range r.Pages {
		named = append(named, slices.Sorted(maps.Keys(training.Examples))...)
		for _, record := range training.Records {
			named = append(named, slices.Sorted(maps.Keys(record))...)
		}
	}
	for _, name := range named {
		if !slices.Contains(fields, name) {
			return fmt.Errorf("field %q has no examples: give one on some page, or leave the field out", name)
		}
	}
	if err := r.checkTypes(fields); err != nil || r.Extend == nil {
		return err
	}
	for _, field := range r.Extend.Fields {
		if slices.Contains(fields, field.Name) {
			return fmt.Errorf("the recipe already has a field %q: choose another name, or remove that one first", field.Name)
		}
	}
	return r.Extend.Check()
}

func (r Request) options() discover.Options {
	options := discover.Options{OnEvent: r.OnEvent, MaxSteps: r.MaxSteps, Policy: r.Policy, Model: r.Model, MinConfidence: r.MinConfidence}
	if r.Model != nil {
		options.Description = r.Describe
	}
	return options
}

func (r Request) checkExamples(examples Examples) error {
	switch {
	case r.Describe != "" && len(examples) > 0:
		return errors.New("a description stands in for examples: give one or the other")
	case r.Describe == "" && !r.onlyPaging() && len(examples) == 0:
		return errors.New("the page has no examples: give a text that you want from it")
	}
	for _, field := range slices.Sorted(maps.Keys(examples)) {
		if strings.TrimSpace(field) == "" {
			return errors.New("a field has no name")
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
func (r Request) fields() []string {
	remaining := Examples{}
	for _, training := range r.Pages {
		for name, examples := range training.wanted() {
			if len(examples) > 0 {
				remaining[name] = examples
			}
		}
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
