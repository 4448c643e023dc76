package discover

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
	"github.com/cssleuth/cssleuth/views"
)

const exploring agent.State = "EXPLORING"

// maxNamed is how many of the values that a model names become examples.
const maxNamed = 5

// A Choice is the examples that a model picked on a page. They are proven to be
// there, but not to be what was meant.
type Choice struct {
	Examples []string `json:"examples"`
	// List is true if the examples stand for the whole list they belong to.
	List bool `json:"list"`
	// By is the model's name.
	By string `json:"by"`
	Effort
}

// Describe has the model explore a page and name values that fit
// [Options.Description], other than the unwanted ones. Its errors are those of [Run].
func Describe(ctx context.Context, p *page.Page, unwanted []string, opts Options) (*Choice, error) {
	if opts.Description == "" {
		return nil, errors.New("there is no description: say which values you want")
	}
	if err := opts.Check(); err != nil {
		return nil, err
	}
	c := chooser{viewer: viewer{[]recipe.Sample{{Page: p}}, opts.budget()}, unwanted: unwanted}
	values := map[string]any{"description": opts.Description, "outline": views.Outline(p, c.budget), "unwanted": ""}
	if len(unwanted) > 0 {
		values["unwanted"] = fmt.Sprintf("%.200q", unwanted)
	}
	told, err := renderBrief(opts.Model, "discover describe", values)
	if err != nil {
		return nil, err
	}
	machine, err := agent.NewBuilder(told.system).
		Start(exploring).
		State(exploring,
			agent.NewAction("focus", focusHelp, c.focus),
			agent.NewAction("select", selectHelp, c.list),
			agent.NewAction("name", "Finish by naming values that you have seen on the page.", c.name, agent.Stay, done)).
		End(done).
		Build()
	if err != nil {
		return nil, err
	}
	effort, err := opts.drive(ctx, machine, told.task)
	if err != nil {
		return nil, err
	}
	return &Choice{c.named.Values, c.named.List || len(c.named.Values) > 1, opts.Model.Name(), effort}, nil
}

type nameArgs struct {
	Values []string `json:"values" jsonschema:"texts copied from the page"`
	List   bool     `json:"list,omitempty" jsonschema:"true if the user wants every such value, not just one"`
}

type chooser struct {
	viewer
	unwanted []string
	named    nameArgs
}

func (c *chooser) name(_ context.Context, args nameArgs) (agent.Outcome, error) {
	args.Values = args.Values[:min(len(args.Values), maxNamed)]
	if err := c.check(args.Values); err != nil {
		return agent.Outcome{Observe: agent.Text(failure(err).Render(c.budget))}, nil
	}
	c.named = args
	return agent.Outcome{Next: done, Observe: agent.Text("These values are on the page.")}, nil
}

func (c *chooser) check(values []string) error {
	if len(values) == 0 {
		return errors.New("name at least one value")
	}
	for _, value := range values {
		folded := fold.String(value)
		if folded == "" {
			return errors.New("a value is empty")
		}
		if slices.ContainsFunc(c.unwanted, func(text string) bool { return fold.String(text) == folded }) {
			return fmt.Errorf("%.60q is not wanted", value)
		}
	}
	if missing := missingExamples(recipe.Goal{Samples: []recipe.Sample{{Page: c.samples[0].Page, Examples: values}}}); missing != "" {
		return errors.New(missing)
	}
	return nil
}
