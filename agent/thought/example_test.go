package thought_test

import (
	"context"
	"fmt"
	"log"
	"strconv"
	"strings"
	"time"

	"github.com/cssleuth/cssleuth/agent/call"
	"github.com/cssleuth/cssleuth/agent/prompt"
	"github.com/cssleuth/cssleuth/agent/thought"
)

// standIn takes the place of an *llm.Client, so that the example runs offline.
type standIn func(question string) string

func (s standIn) Complete(_ context.Context, _, user string) (string, error) { return s(user), nil }

// A support ticket goes to the first team that claims it, each by a vote of three.
func Example() {
	model := standIn(func(question string) string {
		return strconv.FormatBool(strings.Contains(question, "billing") && strings.Contains(question, "charged"))
	})
	prompts, err := prompt.Parse("# triage\nIs this ticket about {{ topic }}? Say true or false.\n{{ ticket }}")
	if err != nil {
		log.Fatal(err)
	}
	team := func(topic string) thought.Node[string, *string] {
		ask := thought.Ask(model, thought.Question[string, bool]{
			Prompts: prompts,
			Section: "triage",
			Values:  func(ticket string) map[string]any { return map[string]any{"topic": topic, "ticket": ticket} },
			Parse:   strconv.ParseBool,
		})
		ask = call.Retry(call.Timeout(ask, time.Minute), call.Backoff{})
		return thought.Then(thought.Vote(ask, ask, ask), func(_ context.Context, yes bool) (*string, error) {
			if yes {
				return &topic, nil
			}
			return nil, nil
		})
	}
	helpDesk := func(context.Context, string) (*string, error) { return new("help desk"), nil }
	route := thought.Else(thought.First(team("security"), team("billing")), helpDesk)

	for _, ticket := range []string{"I was charged twice.", "Where is the manual?"} {
		to, err := route(context.Background(), ticket)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(*to)
	}
	// Output:
	// billing
	// help desk
}
