package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/ask"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/internal/format/output"
)

type askCommand struct {
	model modelFlags
	load  cssleuth.LoadOptions
	opts  ask.Options
	json  bool
	trace traceFlag
}

func newAskCommand() *cobra.Command {
	a := new(askCommand)
	cmd := &cobra.Command{
		Use:   "ask SOURCE [QUESTION] --model NAME",
		Short: "Have a language model answer questions about a page, showing its queries",
		Long: `The model answers by running CSS selectors on the page. The answer is printed with
each selector and its values. Without a QUESTION, each line of standard input is one.`,
		Example: `  cssleuth ask kettles.html "Which kettle is the cheapest?" --model gpt-4o-mini
  cssleuth ask kettles.html --model qwen2.5 --base-url http://localhost:11434/v1`,
		RunE: a.run,
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().BoolVar(&a.json, "json", false, "print each answer as a line of JSON")
	cmd.Flags().IntVar(&a.opts.MaxSteps, "max-steps", ask.DefaultMaxSteps, "the most `steps` for one question")
	addModelFlags(cmd, &a.model)
	addTraceFlag(cmd, &a.trace)
	addLoadFlags(cmd, &a.load)
	return cmd
}

func (a *askCommand) run(cmd *cobra.Command, args []string) (err error) {
	switch {
	case len(args) == 0 || len(args) > 2:
		return usageError(cmd, "give a SOURCE and at most one QUESTION, in quotes")
	case len(args) == 1 && args[0] == "-":
		return usageError(cmd, "standard input holds the page, so give the QUESTION as an argument")
	case a.opts.MaxSteps < 2:
		return usageError(cmd, "--max-steps is %d: a query and an answer take 2", a.opts.MaxSteps)
	}
	if a.opts.OnEvent, err = a.trace.open(cmd); err != nil {
		return err
	}
	source := cssleuth.ParseSource(args[0])
	if err := spareInputs("--record", a.model.config.Record, source.Path()); err != nil {
		return err
	}
	client, err := a.model.open(cmd)
	if err != nil {
		return err
	}
	if client == nil {
		return usageError(cmd, "ask needs a language model: name one with --model")
	}
	defer func() { err = errors.Join(err, closeModel(cmd, client, a.trace)) }()

	opened, err := cssleuth.Open(cmd.Context(), cssleuth.OpenRequest{Source: source, LoadOptions: a.load})
	if err != nil {
		return err
	}
	a.trace.tell(cmd, "notice", opened.Notices...)
	a.opts.ContextTokens, a.opts.Prompts = client.ContextTokens(), client.Prompts()
	conversation := ask.New(ask.Page(opened.Page), client.Policy(), a.opts)
	if len(args) == 2 {
		return a.answer(cmd, conversation, args[1])
	}
	return a.converse(cmd, conversation)
}

// converse answers each line of standard input, and goes on after a no.
func (a *askCommand) converse(cmd *cobra.Command, conversation *ask.Conversation) error {
	var status error
	lines := bufio.NewScanner(cmd.InOrStdin())
	for {
		if term.IsTerminal(int(os.Stdin.Fd())) {
			cmd.PrintErr("> ")
		}
		switch more := scanLine(cmd.Context(), lines); {
		case cmd.Context().Err() != nil:
			return cmd.Context().Err()
		case lines.Err() != nil:
			return fmt.Errorf("reading a question: %w", lines.Err())
		case !more:
			return status
		}
		if question := strings.TrimSpace(lines.Text()); question != "" {
			if err := a.answer(cmd, conversation, question); errors.Is(err, exitStatus(exitNo)) {
				status = err
			} else if err != nil {
				return err
			}
		}
	}
}

// answer prints one answer, and exits with 1 if there is none or nothing backs it.
func (a *askCommand) answer(cmd *cobra.Command, conversation *ask.Conversation, question string) error {
	answer, err := conversation.Ask(cmd.Context(), question)
	result := struct {
		ask.Answer
		Error string `json:"error,omitempty"`
	}{Answer: answer}
	if err != nil {
		unanswered := []error{agent.ErrGaveUp, agent.ErrStepLimit, llm.ErrLoop, llm.ErrBadAnswer, llm.ErrTokenLimit}
		if !slices.ContainsFunc(unanswered, func(target error) bool { return errors.Is(err, target) }) {
			return err
		}
		result.Error = fault.Explain(cmd.Context(), err)
	}
	if a.json {
		err = output.JSONLine(cmd.OutOrStdout(), result)
	} else {
		_, err = fmt.Fprint(cmd.OutOrStdout(), formatAnswer(answer))
	}
	if result.Error != "" {
		a.trace.tell(cmd, "error", "no answer: "+result.Error)
	}
	a.trace.tell(cmd, "warning", answer.Warnings...)
	if err == nil && !answer.Backed {
		return exitStatus(exitNo)
	}
	return err
}

func formatAnswer(answer ask.Answer) string {
	const mostValues, longestValue = 10, 200
	var b strings.Builder
	if answer.Text != "" {
		// On one line, the model's words cannot pose as a query and its values.
		fmt.Fprintln(&b, terminal.Line(strings.Join(strings.Fields(answer.Text), " ")))
	}
	for _, q := range answer.Queries {
		if q.Error != "" {
			fmt.Fprintf(&b, "  query: %s (failed: %s)\n", terminal.Line(q.Query), terminal.Line(q.Error))
			continue
		}
		fmt.Fprintf(&b, "  query: %s (%d found)\n", terminal.Line(q.Query), len(q.Values))
		for _, value := range q.Values[:min(len(q.Values), mostValues)] {
			if short := fmt.Sprintf("%.*s", longestValue, value); short != value {
				value = short + "…"
			}
			fmt.Fprintf(&b, "    %s\n", terminal.Line(value))
		}
		if more := len(q.Values) - mostValues; more > 0 {
			fmt.Fprintf(&b, "    … %d more; --json has all\n", more)
		}
	}
	return b.String()
}
