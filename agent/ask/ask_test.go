package ask_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/ask"
	"github.com/cssleuth/cssleuth/agent/prompt"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
	"github.com/cssleuth/cssleuth/page"
)

// A script is a policy that takes its steps, each an action and JSON, in turn.
type script struct {
	steps []string
	last  agent.Turn
}

func (s *script) Decide(_ context.Context, turn agent.Turn) (agent.Decision, error) {
	s.last = turn
	if len(turn.History) == len(s.steps) {
		return agent.GiveUp("out of steps"), nil
	}
	action, args, _ := strings.Cut(s.steps[len(turn.History)], " ")
	return agent.Decision{Action: action, Args: json.RawMessage(args), By: "script"}, nil
}

func converse(t *testing.T, rows int, opts ask.Options, steps ...string) (*ask.Conversation, *script) {
	t.Helper()
	var markup strings.Builder
	for i := range rows {
		fmt.Fprintf(&markup, `<li class=product><a href="/%d">Mug {{ x }}</a> <b>$%[1]d.50</b>`, i+1)
	}
	p, err := page.Parse([]byte("<ul>"+markup.String()), page.Origin{URL: "https://shop.example/"})
	if err != nil {
		t.Fatal(err)
	}
	policy := &script{steps: steps}
	return ask.New(ask.Page(p), policy, opts), policy
}

func TestAnswersCarryTheirEvidence(t *testing.T) {
	for want, steps := range map[string][]string{
		"true [{b::text [$1.50 $2.50 $3.50]    }] []":                          {`query {"query":"b::text"}`, `query {"query":"b::text"}`, `answer {"text":" "}`, `answer {"text":"3, from $1.50."}`},
		"true [{li:last-child a::attr(href) [https://shop.example/3]    }] []": {`answer {"text":"too early"}`, `query {"query":"li:last-child a::attr(href)"}`, `answer {"text":"There."}`},
		"false [{h1 []    }] [no query backs this answer":                      {`query {"query":"h1"}`, `answer {"text":"Mugs"}`},
		"worked out or made up: 9.99]":                                         {`query {"query":"b"}`, `answer {"text":"$9.99 or $2.50"}`},
	} {
		c, _ := converse(t, 3, ask.Options{}, steps...)
		answer, err := c.Ask(t.Context(), "What?")
		if got := fmt.Sprint(answer.Backed, answer.Queries, answer.Warnings); err != nil || !strings.Contains(got, want) || answer.By != "script" {
			t.Errorf("got %s by %q, %v; want %s", got, answer.By, err, want)
		}
	}
}

func TestAFailedQueryAllowsNoAnswer(t *testing.T) {
	c, policy := converse(t, 3, ask.Options{}, `query {"query":"//li"}`, `answer {"text":"Mugs"}`)
	answer, err := c.Ask(t.Context(), "What?")
	if !errors.Is(err, agent.ErrGaveUp) || answer.Text != "" || answer.Queries[0].Error == "" {
		t.Errorf("got %+v, %v", answer, err)
	}
	if told := policy.last.History[0].Observation(); !strings.Contains(told, "XPath") {
		t.Errorf("the policy was told %q", told)
	}
}

func TestALongConversationOnALongPageFits(t *testing.T) {
	c, policy := converse(t, 400, ask.Options{}, `query {"query":"b"}`, `query {"query":"b","skip":399}`, `answer {"text":"Many."}`)
	for i := range 60 {
		if answer, err := c.Ask(t.Context(), fmt.Sprintf("Question %d?", i)); err != nil || len(answer.Queries[0].Values) != 400 {
			t.Fatal(answer, err)
		}
	}
	turn := policy.last
	told := turn.System + turn.Task + turn.History[0].Observation() + turn.History[1].Observation()
	for _, want := range []string{"::attr(NAME)", "400 rows: .product", "Mug {{ x }}", "Q: Question 58?\nA: Many.", "with skip", `400. "$400.50"`} {
		if !strings.Contains(told, want) {
			t.Errorf("no %q in\n%s", want, told)
		}
	}
	if size := tokens.Count(told); size > 2500 || strings.Contains(told, "Question 0?") {
		t.Errorf("%d tokens:\n%s", size, told)
	}
}

func TestPromptsCanBeReplaced(t *testing.T) {
	prompts, err := prompt.Parse("# ask css\nOnly use {{ language|upper }}.")
	if err != nil {
		t.Fatal(err)
	}
	c, policy := converse(t, 3, ask.Options{Prompts: prompts})
	if _, err := c.Ask(t.Context(), "What?"); !errors.Is(err, agent.ErrGaveUp) || !strings.Contains(policy.last.System, "Only use CSS SELECTORS.") {
		t.Errorf("got %v, with the system message %q", err, policy.last.System)
	}
}

func TestUnreadValuesAreWarnedOf(t *testing.T) {
	const first = `query {"query":"b"}`
	readOn := []string{first}
	for skip := 50; skip < 150; skip += 50 {
		readOn = append(readOn, fmt.Sprintf(`query {"query":"b","skip":%d}`, skip))
	}
	for _, test := range []struct {
		steps []string
		warns bool
	}{
		{[]string{first, `answer {"text":"$1.50"}`}, true},
		{[]string{first, `answer {"text":"There are 150."}`}, false},
		{append(readOn, `answer {"text":"$1.50"}`), false},
	} {
		c, _ := converse(t, 150, ask.Options{}, test.steps...)
		answer, err := c.Ask(t.Context(), "What?")
		if err != nil || strings.Contains(fmt.Sprint(answer.Warnings), "of the 150 values of b") != test.warns || answer.Language != "CSS selectors" {
			t.Errorf("%s: got %q in %s, %v", test.steps, answer.Warnings, answer.Language, err)
		}
	}
}
