package thought_test

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"testing"

	"github.com/cssleuth/cssleuth/agent/call"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/agent/prompt"
	"github.com/cssleuth/cssleuth/agent/thought"
	"github.com/cssleuth/cssleuth/internal/testkit/llmtest"
)

var errBroken = errors.New("broken")

func says[Out any](out Out, err error) thought.Node[int, Out] {
	return func(context.Context, int) (Out, error) { return out, err }
}

func TestFirstGoesByOrderAndCancelsTheRest(t *testing.T) {
	answered, cancelled := make(chan struct{}), false
	slow := func(context.Context, int) (*int, error) { <-answered; return new(1), nil }
	fast := func(context.Context, int) (*int, error) { close(answered); return new(2), nil }
	endless := func(ctx context.Context, _ int) (*int, error) { <-ctx.Done(); cancelled = true; return nil, ctx.Err() }
	got, err := thought.First(says[*int](nil, nil), slow, fast, endless)(t.Context(), 0)
	if err != nil || *got != 1 || !cancelled {
		t.Errorf("got %v, %v; cancelled: %v", got, err, cancelled)
	}
}

func TestAFailureIsNotSkipped(t *testing.T) {
	broken, fine := says[*int](nil, errBroken), says(new(1), nil)
	for _, node := range []thought.Node[int, *int]{thought.First(broken, fine), thought.Else(broken, fine), thought.Then(says(0, errBroken), fine)} {
		if _, err := node(t.Context(), 0); !errors.Is(err, errBroken) {
			t.Errorf("got %v", err)
		}
	}
}

func TestAllAndVote(t *testing.T) {
	one, two, broken := says(1, nil), says(2, nil), says(0, errBroken)
	if got, err := thought.All(two, one)(t.Context(), 0); err != nil || !slices.Equal(got, []int{2, 1}) {
		t.Errorf("All: %v, %v", got, err)
	}
	if _, err := thought.All(one, broken)(t.Context(), 0); !errors.Is(err, errBroken) {
		t.Errorf("All: %v", err)
	}
	if got, err := thought.Vote(one, broken, two, two, two)(t.Context(), 0); err != nil || got != 2 {
		t.Errorf("Vote: %v, %v", got, err)
	}
	if _, err := thought.Vote(one, one, two, broken)(t.Context(), 0); !errors.Is(err, thought.ErrNoMajority) || !errors.Is(err, errBroken) {
		t.Errorf("Vote: %v", err)
	}
}

func TestOnlyUnreadableAnswersAreRetried(t *testing.T) {
	server := llmtest.New(t, llmtest.Text("seven"), llmtest.Text("7"), llmtest.Status(401))
	client, err := llm.New(llm.Config{Model: "scripted", BaseURL: server.URL})
	prompts, parseErr := prompt.Parse("# count\nHow many?")
	if err != nil || parseErr != nil {
		t.Fatal(err, parseErr)
	}
	ask := thought.Ask(client, thought.Question[int, int]{Prompts: prompts, Section: "count", Parse: strconv.Atoi})
	ask = call.Retry(ask, call.Backoff{First: 1})
	if got, err := ask(t.Context(), 0); got != 7 || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := ask(t.Context(), 0); !errors.Is(err, llm.ErrAuth) || len(server.Requests()) != 3 {
		t.Errorf("got %v after %d requests", err, len(server.Requests()))
	}
}
