package discover

import (
	"cmp"
	"context"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/recipe"
	"github.com/cssleuth/cssleuth/views"
)

const (
	initial   agent.State = "INIT"
	selected  agent.State = "SELECTED_NON_EMPTY"
	validated agent.State = "VALIDATED"
	done      agent.State = "DONE"
)

// A session is what one run's actions share.
type session struct {
	viewer
	goal recipe.Goal
	// selector is the last to be selected.
	selector string
	within   recipe.Scope
	// verdict is that of the last rule to be judged, and validated that rule if it passed.
	verdict   views.Verdict
	validated recipe.Rule
	// offered are the rules that a model may pick by number, and picked the one that it did.
	offered []recipe.Rule
	picked  recipe.Rule
}

func newSession(goal recipe.Goal, opts Options) *session {
	return &session{viewer: viewer{goal.Samples, opts.budget()}, goal: goal}
}

// validateArgs is a [recipe.Rule] as a model is told of it, with nothing required.
type validateArgs struct {
	Selector  string         `json:"selector,omitempty" jsonschema:"default: the one last selected"`
	Within    recipe.Scope   `json:"-"` // that of the last selection
	Read      recipe.Reading `json:"read,omitempty" jsonschema:"text (default), own-text, following-text, lines, value (of a control), checked, image or widest-image"`
	Omit      string         `json:"omit,omitempty" jsonschema:"selector of parts to leave out"`
	Unstruck  bool           `json:"unstruck,omitempty" jsonschema:"leave out struck-through text"`
	Cents     string         `json:"cents,omitempty" jsonschema:"mark to put before raised cents"`
	Attribute string         `json:"attribute,omitempty" jsonschema:"attribute to read instead of text"`
	JSON      string         `json:"json,omitempty" jsonschema:"dotted path, if the text is JSON"`
	Absolute  bool           `json:"absolute,omitempty" jsonschema:"make a link absolute"`
	After     string         `json:"after,omitempty" jsonschema:"keep what follows this text"`
	Before    string         `json:"before,omitempty" jsonschema:"keep what precedes this text"`
	Pattern   string         `json:"pattern,omitempty" jsonschema:"regular expression for the part to keep"`
	Column    string         `json:"column,omitempty" jsonschema:"header of the table column"`
	In        string         `json:"-"` // only a user names a row
	Exact     bool           `json:"-"`
}

func (s *session) machine(system string) (*agent.Machine, error) {
	focus := agent.NewAction("focus", focusHelp, s.focus)
	sel := agent.NewAction("select", selectHelp, s.selectElements, initial, selected)
	validate := agent.NewAction("validate", "Check the selector against the examples. Needs no arguments if its matches' texts are the values.", s.validate, selected, validated)
	result := agent.NewAction("result", "Finish with the rule that passed validation.", s.result, done)
	first, second, third := []agent.Action{focus, sel}, []agent.Action{focus, sel, validate}, []agent.Action{focus, sel, validate, result}
	if pick := s.pickAction(); len(s.offered) > 0 {
		// The way forward is listed first, since a small model takes what it reads first.
		first, second, third = []agent.Action{pick, focus, sel}, []agent.Action{validate, pick, focus, sel}, []agent.Action{result, validate, pick, focus, sel}
	}
	return agent.NewBuilder(system).
		Start(initial).
		State(initial, first...).
		State(selected, second...).
		State(validated, third...).
		End(done).
		Build()
}

func (s *session) selectElements(ctx context.Context, args selectArgs) (agent.Outcome, error) {
	s.selector, s.within, s.validated, s.picked = args.Selector, recipe.Within(args.Within...), recipe.Rule{}, recipe.Rule{}
	outcome, err := s.list(ctx, args)
	if outcome.Next = initial; s.matches(args) {
		outcome.Next = selected
	}
	return outcome, err
}

func (s *session) validate(_ context.Context, args validateArgs) (agent.Outcome, error) {
	rule := recipe.Rule(args)
	rule.Selector, rule.Within = cmp.Or(rule.Selector, s.selector), s.within
	if rule.Read == recipe.Text {
		rule.Read = "" // one spelling, so that equal rules compare equal
	}
	if s.picked.Selector != "" && rule == (recipe.Rule{Selector: s.selector, Within: s.within}) {
		rule = s.picked
	}
	verdict, err := views.Validate(s.goal, rule)
	if err != nil {
		verdict = failure(err)
	}
	s.verdict, s.validated = verdict, recipe.Rule{}
	next, advice := selected, ""
	if verdict.Passed {
		s.validated, next = rule, validated
	}
	if verdict.Passed && len(s.offered) > 0 {
		advice = "\nNow finish with result."
	}
	return agent.Outcome{Next: next, Observe: func() string { return verdict.Render(s.budget) + advice }}, nil
}

func (s *session) result(context.Context, struct{}) (agent.Outcome, error) {
	return agent.Outcome{Next: done, Observe: agent.Text(s.validated.Selector)}, nil
}
