package agent

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// script plays the decisions in order, then repeats the last.
func script(decisions ...Decision) Policy {
	return PolicyFunc(func(_ context.Context, turn Turn) (Decision, error) {
		return decisions[min(len(turn.History), len(decisions)-1)], nil
	})
}

// machineWith allows "finish" and the given actions in its start state, A.
func machineWith(t *testing.T, actions ...Action) *Machine {
	t.Helper()
	return build(t, NewBuilder("system").Start("A").End("Z").State("A", append(actions, goTo("finish", "Z"))...))
}

func returning(name string, outcome Outcome, err error, next ...State) Action {
	return NewAction(name, "", func(context.Context, struct{}) (Outcome, error) { return outcome, err }, next...)
}

func TestTurn(t *testing.T) {
	var last Turn
	policy := PolicyFunc(func(_ context.Context, turn Turn) (Decision, error) {
		last = turn
		return Decision{Thinking: "hm", Action: "look", By: "me"}, nil
	})
	m := machineWith(t, returning("look", Outcome{Observe: Text("seen")}, nil))
	if _, err := m.Run(t.Context(), policy, Options{Task: "task", MaxSteps: 2}); !errors.Is(err, ErrStepLimit) {
		t.Fatal(err)
	}
	if last.System != "system" || last.Task != "task" || last.State != "A" || last.StepsLeft != 1 ||
		!slices.Equal(actionNames(last.Actions), []string{"look", "finish", "give_up"}) {
		t.Errorf("turn = %+v", last)
	}
	if s := last.History[0]; s.Number != 1 || s.Thinking != "hm" || s.By != "me" || s.Observation() != "seen" {
		t.Errorf("step = %+v", s)
	}
}

func TestIllegalActionsAreRefusedAndCounted(t *testing.T) {
	m := build(t, NewBuilder("").Start("A").End("Z").State("A", goTo("on", "B")).State("B", goTo("finish", "Z")))
	result, err := m.Run(t.Context(), script(Decision{}, Decision{Action: "finish"}), Options{})
	if !errors.Is(err, ErrStepLimit) || result.State != "A" || len(result.History) != DefaultMaxSteps {
		t.Fatalf("ended in %s after %d steps: %v", result.State, len(result.History), err)
	}
	for _, step := range result.History {
		if !step.Refused || !strings.HasSuffix(step.Observation(), "Choose one of: on, give_up.") {
			t.Fatalf("step %+v: %s", step, step.Observation())
		}
	}
}

func TestArguments(t *testing.T) {
	type Place struct {
		Row int `json:"row"`
	}
	type move struct {
		Place
		Note   string `json:"note,omitempty"`
		Hidden int    `json:"-"`
	}
	want := move{Place: Place{2}}
	for _, tt := range []struct {
		args    any
		refusal string
	}{
		{want, ""},
		{&want, ""},
		{json.RawMessage(`{"row": 2}`), ""},
		{json.RawMessage(`{"ROW": 2, "note": null}`), ""},
		{nil, `"row" is missing. It takes {"row": int, "note": string (optional)}.`},
		{json.RawMessage(`{"row": null}`), `"row" is missing`},
		{json.RawMessage(`{"row": "2"}`), `row" must be int, not string`},
		{json.RawMessage(`{"row": 2, "col": 1}`), `unknown field "col"`},
		{json.RawMessage(`{"row": 2`), "broken JSON"},
		{json.RawMessage(`{"row": 2} more`), "broken JSON"},
		{json.RawMessage(`[2]`), "not a JSON object"},
		{(*move)(nil), "got *agent.move"},
		{2, "got int"},
	} {
		var ran []move
		m := machineWith(t, NewAction("move", "", func(_ context.Context, args move) (Outcome, error) {
			ran = append(ran, args)
			return Outcome{}, nil
		}))
		result, err := m.Run(t.Context(), script(Decision{Action: "move", Args: tt.args}, Decision{Action: "finish"}), Options{})
		if err != nil {
			t.Fatal(err)
		}
		step := result.History[0]
		accepted := !step.Refused && slices.Equal(ran, []move{want}) && step.Args == want
		refused := step.Refused && ran == nil && strings.Contains(step.Observation(), tt.refusal)
		if tt.refusal == "" && !accepted || tt.refusal != "" && !refused {
			t.Errorf("%s: ran %v and observed %q, want refusal %q", step.ArgsJSON(), ran, step.Observation(), tt.refusal)
		}
	}
}

func TestFailuresKeepTheHistory(t *testing.T) {
	broken := errors.New("broken")
	m := machineWith(t, goTo("wait", Stay),
		returning("break", Outcome{}, broken),
		returning("stray", Outcome{Next: "Z"}, nil),
		returning("linger", Outcome{}, nil, "Z"),
		returning("quit", Outcome{}, &GaveUpError{"no way"}))
	for _, tt := range []struct {
		decision Decision
		want     error
	}{
		{Decision{Action: "break"}, broken},
		{Decision{Action: "stray"}, ErrUndeclaredState},
		{Decision{Action: "linger"}, ErrUndeclaredState},
		{Decision{Action: "quit"}, ErrGaveUp},
		{GiveUp("no way"), ErrGaveUp},
		{Decision{Action: GiveUpAction, Args: json.RawMessage(`{"reason": "no way"}`)}, ErrGaveUp},
	} {
		result, err := m.Run(t.Context(), script(Decision{Action: "wait"}, tt.decision), Options{})
		if !errors.Is(err, tt.want) || result.State != "A" || len(result.History) != 2 {
			t.Errorf("%s: got %+v, %v; want %v", tt.decision.Action, result, err, tt.want)
		}
		if gaveUp, ok := errors.AsType[*GaveUpError](err); ok && gaveUp.Reason != "no way" {
			t.Errorf("reason = %q", gaveUp.Reason)
		}
	}
}

func TestTimeLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hungUp := errors.New("hung up")
		policy := PolicyFunc(func(ctx context.Context, turn Turn) (Decision, error) {
			if len(turn.History) == 0 {
				return Decision{Action: "wait"}, nil
			}
			<-ctx.Done()
			return Decision{}, hungUp
		})
		result, err := machineWith(t, goTo("wait", Stay)).Run(t.Context(), policy, Options{Timeout: time.Minute})
		for _, want := range []error{ErrTimeLimit, context.DeadlineExceeded, hungUp} {
			if !errors.Is(err, want) || len(result.History) != 1 {
				t.Errorf("got %v after %d steps, want %v after 1", err, len(result.History), want)
			}
		}
	})
}

func TestNoActionRunsAfterCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	policy := PolicyFunc(func(context.Context, Turn) (Decision, error) {
		cancel()
		return Decision{Action: "finish"}, nil
	})
	result, err := machineWith(t).Run(ctx, policy, Options{Timeout: time.Hour})
	if !errors.Is(err, context.Canceled) || errors.Is(err, ErrTimeLimit) || result.State != "A" {
		t.Errorf("ended in %s: %v", result.State, err)
	}
}

func TestObservationsRenderOnceAndOnlyWhenRead(t *testing.T) {
	renders := 0
	m := machineWith(t, returning("look", Outcome{Next: "Z", Observe: func() string { renders++; return "seen" }}, nil, "Z"))
	result, err := m.Run(t.Context(), script(Decision{Action: "look"}), Options{OnEvent: func(Event) {}})
	if err != nil {
		t.Fatal(err)
	}
	if got := result.History[0].WithObservation("short").Observation(); got != "short" || renders != 0 {
		t.Fatalf("replaced observation = %q, after %d renders", got, renders)
	}
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			if got := result.History[0].Observation(); got != "seen" {
				t.Errorf("observation = %q", got)
			}
		})
	}
	readers.Wait()
	if renders != 1 {
		t.Errorf("rendered %d times", renders)
	}
}
