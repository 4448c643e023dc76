package ask_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"regexp"
	"strings"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/ask"
)

// logFile is a source whose queries are regular expressions.
type logFile []string

func (l logFile) Schema(context.Context, int) (ask.Schema, error) {
	return ask.Schema{
		Language: "regular expressions (RE2), which return each line that matches",
		Outline:  fmt.Sprintf("A log of %d lines, which begins:\n%s", len(l), strings.Join(l[:min(len(l), 2)], "\n")),
	}, nil
}

func (l logFile) Query(_ context.Context, query string) (lines []string, err error) {
	pattern, err := regexp.Compile(query)
	if err != nil {
		return nil, err
	}
	for _, line := range l {
		if pattern.MatchString(line) {
			lines = append(lines, line)
		}
	}
	return lines, nil
}

func ExampleSource() {
	source := logFile{"09:00 INFO started", "09:05 ERROR disk full", "09:06 INFO retrying"}

	// A script stands in for a model's policy, which agent/llm provides.
	policy := agent.PolicyFunc(func(_ context.Context, turn agent.Turn) (agent.Decision, error) {
		if len(turn.History) == 0 {
			return agent.Decision{Action: "query", Args: json.RawMessage(`{"query": "ERROR|FATAL"}`)}, nil
		}
		return agent.Decision{Action: "answer", Args: json.RawMessage(`{"text": "The disk was full at 09:05."}`)}, nil
	})

	answer, err := ask.New(source, policy, ask.Options{}).Ask(context.Background(), "What went wrong?")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Text)
	fmt.Println(answer.Queries[0].Query, answer.Queries[0].Values)
	// Output:
	// The disk was full at 09:05.
	// ERROR|FATAL [09:05 ERROR disk full]
}
