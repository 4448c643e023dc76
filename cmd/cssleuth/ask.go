package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent/ask"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

type askCommand struct {
	model   modelFlags
	request cssleuth.AskRequest
	json    bool
	trace   traceFlag
}

func newAskCommand() *cobra.Command {
	a := new(askCommand)
	cmd := &cobra.Command{
		Use:   "ask SOURCE [QUESTION] --model NAME",
		Short: "Have a language model answer questions about a page, a table or an API",
		Long: `The model answers by running CSS selectors on a page, SQL on a SQLite, CSV or JSON Lines
file, or GET requests on the API of an OpenAPI document. The answer is printed with each
query and its values. Without a QUESTION, each line of standard input is one.`,
		Example: `  cssleuth ask kettles.html "Which kettle is the cheapest?" --model gpt-4o-mini
  cssleuth ask shop.db "Which maker is cheapest on average?" --model gpt-4o-mini
  cssleuth ask openapi.yaml --model qwen2.5 --base-url http://localhost:11434/v1`,
		RunE: a.run,
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().BoolVar(&a.json, "json", false, "print each answer as a line of JSON")
	cmd.Flags().IntVar(&a.request.MaxSteps, "max-steps", ask.DefaultMaxSteps, "the most `steps` for one question")
	addModelFlags(cmd, &a.model)
	addTraceFlag(cmd, &a.trace)
	cli.AddLoadFlags(cmd, &a.request.LoadOptions)
	return cmd
}

func (a *askCommand) run(cmd *cobra.Command, args []string) (err error) {
	switch {
	case len(args) == 0 || len(args) > 2:
		return cli.UsageError(cmd, "give a SOURCE and at most one QUESTION, in quotes")
	case len(args) == 1 && args[0] == "-":
		return cli.UsageError(cmd, "standard input holds the source, so give the QUESTION as an argument")
	case a.request.MaxSteps < 2:
		return cli.UsageError(cmd, "--max-steps is %d: a query and an answer take 2", a.request.MaxSteps)
	}
	if a.request.OnEvent, err = a.trace.open(cmd); err != nil {
		return err
	}
	source := cssleuth.ParseSource(args[0])
	if err := cli.SpareInputs("--record", a.model.config.Record, source.Path()); err != nil {
		return err
	}
	client, err := a.model.open(cmd)
	if err != nil {
		return err
	}
	if client == nil {
		return cli.UsageError(cmd, "ask needs a language model: name one with --model")
	}
	defer func() { err = errors.Join(err, closeModel(cmd, client, a.trace)) }()

	a.request.Source, a.request.Model = source, client
	conversation, err := cssleuth.Converse(cmd.Context(), a.request)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, conversation.Close()) }()
	a.trace.tell(cmd, "notice", conversation.Notices()...)
	if len(args) == 2 {
		return a.answer(cmd, conversation, args[1])
	}
	return a.converse(cmd, conversation)
}

// converse answers each line of standard input, and goes on after a no.
func (a *askCommand) converse(cmd *cobra.Command, conversation *cssleuth.Conversation) error {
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
			if err := a.answer(cmd, conversation, question); errors.Is(err, cli.ExitStatus(cli.ExitNo)) {
				status = err
			} else if err != nil {
				return err
			}
		}
	}
}

// answer prints one answer, and exits with 1 if there is none or nothing backs it.
func (a *askCommand) answer(cmd *cobra.Command, conversation *cssleuth.Conversation, question string) error {
	answer, err := conversation.Ask(cmd.Context(), question)
	if err != nil {
		return err
	}
	if a.json {
		err = output.JSONLine(cmd.OutOrStdout(), answer)
	} else {
		_, err = fmt.Fprint(cmd.OutOrStdout(), formatAnswer(answer.Answer))
	}
	if answer.Error != "" {
		a.trace.tell(cmd, "error", "no answer: "+answer.Error)
	}
	a.trace.tell(cmd, "warning", answer.Warnings...)
	if err == nil && !answer.Backed {
		return cli.ExitStatus(cli.ExitNo)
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
		outcome := fmt.Sprintf("%d found", len(q.Values))
		if q.Error != "" {
			outcome = "failed: " + terminal.Line(strings.Join(strings.Fields(q.Error), " "))
		}
		fmt.Fprintf(&b, "  query: %s (%s)\n", terminal.Line(q.Query), outcome)
		if q.Curl != "" {
			fmt.Fprintf(&b, "  %s\n", terminal.Line(q.Curl))
		}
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
