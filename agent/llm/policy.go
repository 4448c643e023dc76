package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/cssleuth/cssleuth/agent"
)

// answerAttempts is how often one step is asked for before [ErrBadAnswer].
const answerAttempts = 3

// choice is the argument of ActionSelector.
type choice struct {
	Thinking string          `json:"thinking"`
	Action   string          `json:"action"`
	Args     json.RawMessage `json:"args"`
}

// Policy returns a policy that asks the model for each step. It keeps nothing
// between steps, so any number of runs may share it.
func (c *Client) Policy() agent.Policy { return agent.PolicyFunc(c.decide) }

func (c *Client) decide(ctx context.Context, turn agent.Turn) (agent.Decision, error) {
	actions, err := newMenu(turn.Actions, c.config.Descriptions)
	if err != nil {
		return agent.Decision{}, err
	}
	steps := pastSteps(turn)
	actions = actions.untried(steps)
	t, err := c.transcribe(turn, steps, actions)
	if err != nil {
		return agent.Decision{}, err
	}
	q := question{identity: t, fit: t.fit, schema: actions.schema}
	for attempt := 1; ; attempt++ {
		got, err := c.ask(ctx, q)
		if err != nil {
			return agent.Decision{}, err
		}
		chosen, problem := parseChoice(got)
		if problem == nil {
			args := actions.withoutNulls(chosen.Action, chosen.Args)
			return agent.Decision{Thinking: chosen.Thinking, Action: chosen.Action, Args: args, By: c.Name()}, nil
		}
		if attempt == answerAttempts {
			return agent.Decision{}, fmt.Errorf("%w in %d attempts: %w: %s", ErrBadAnswer, attempt, problem, excerpt(got.Text))
		}
		q.long = q.long || got.Truncated // some answers, such as programs, cannot be shorter
		// Each reminder is added to the last: the same prompt would get the same answer.
		t.Closing += "\n\n" + t.writer.render("llm again", values{"problem": problem.Error()})
	}
}

func pastSteps(turn agent.Turn) (steps []pastStep) {
	for _, step := range turn.History {
		steps = append(steps, pastStep{choice{step.Thinking, step.Action, step.ArgsJSON()}, step.Observation(), step.From})
	}
	return steps
}

func (c *Client) transcribe(turn agent.Turn, steps []pastStep, actions menu) (*transcript, error) {
	// All actions are described once, at the start, which a server keeps from one request to the next.
	manual, err := newMenu(turn.AllActions, c.config.Descriptions)
	if err != nil {
		return nil, err
	}
	w := c.writer()
	t := &transcript{
		System:  w.render("llm system", values{"system": turn.System}),
		Task:    join(w.render("llm actions", values{"actions": manual.String()}), turn.Task),
		Closing: w.render("llm choose", values{"state": string(turn.State), "left": turn.StepsLeft, "actions": actions.besides(manual)}),
		Steps:   steps,
		writer:  w,
	}
	if repeats, stuck := repetition(t.Steps); repeats > 0 {
		last := t.Steps[len(t.Steps)-1]
		if stuck {
			return nil, fmt.Errorf("%w: it chose %s %d times, with the same result", ErrLoop, excerpt(last.call()), repeats+1)
		}
		t.Closing += "\n\n" + w.render("llm repeating", values{"action": fmt.Sprintf("%.60s", last.Action)})
	}
	return t, w.err
}

// parseChoice reads the first JSON object in an answer, which may be wrapped in
// prose or a code fence. Whether the choice is legal is for the machine to say.
func parseChoice(got answer) (chosen choice, problem error) {
	start := strings.IndexByte(got.Text, '{')
	err := json.NewDecoder(strings.NewReader(got.Text[max(start, 0):])).Decode(&chosen)
	// After prose, an object in an unfinished answer may be a draft that the rest would have changed.
	draft := got.Truncated && !strings.HasPrefix(strings.TrimSpace(got.Text), "{")
	switch {
	case err == nil && chosen.Action != "" && !draft:
		return chosen, nil
	case got.Truncated:
		return chosen, errors.New("it was cut off for being too long")
	case start < 0:
		return chosen, errors.New("it was prose, not an action")
	case err != nil:
		return chosen, errors.New("it was broken JSON")
	}
	return chosen, errors.New("it named no action")
}
