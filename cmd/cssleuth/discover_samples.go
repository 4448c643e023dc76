package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

// addSamples gives a request the samples of the command line, and somebody to ask about them.
func (d *discoverCommand) addSamples(cmd *cobra.Command, request *cssleuth.DiscoverRequest) error {
	for _, sample := range d.samples {
		if sample == "" {
			return cli.UsageError(cmd, "--sample is empty: give a URL or a path")
		}
		request.Samples = append(request.Samples, cssleuth.ParseSource(sample))
	}
	request.FindSamples = d.findSamples
	if !d.json && !d.trace.isJSON() && term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd())) {
		request.OnQuestion = (&interview{cmd: cmd, lines: bufio.NewScanner(cmd.InOrStdin())}).ask
	}
	return nil
}

// An interview puts questions to the person at the terminal.
type interview struct {
	cmd   *cobra.Command
	lines *bufio.Scanner
	ended bool
}

func (v *interview) ask(ctx context.Context, question cssleuth.Question) (values []string, answered bool) {
	if v.ended {
		return nil, false
	}
	if question.Problem != "" {
		cli.TellEach(v.cmd, "that answer cannot be used", strings.Split(question.Problem, "\n"))
	}
	cli.Tell(v.cmd, "What is %q on %s? The selector is in doubt there.", question.Field, question.Source)
	choices := map[string][]string{}
	for _, choice := range question.Choices {
		if number := strconv.Itoa(len(choices) + 1); len(choice) > 0 {
			choices[number] = choice
			cli.Tell(v.cmd, "  %s  %s", number, describeChoice(choice, question.Choices))
		}
	}
	cli.Tell(v.cmd, "  t  none of these: type it")
	cli.Tell(v.cmd, "  n  the page lacks it")
	cli.Tell(v.cmd, "  s  skip")
	for {
		switch typed := strings.ToLower(v.read(ctx, "answer [s]: ")); typed {
		case "", "s":
			return nil, false
		case "n":
			return nil, true
		case "t":
			if values := v.readValues(ctx); len(values) > 0 {
				return values, true
			}
		default:
			if choice, offered := choices[typed]; offered {
				return choice, true
			}
			cli.Tell(v.cmd, "type the number of a choice, t, n or s")
		}
	}
}

func (v *interview) readValues(ctx context.Context) (values []string) {
	for prompt := "the text on the page: "; ; prompt = "another of the list, or Enter: " {
		text := v.read(ctx, prompt)
		if text == "" {
			return values
		}
		values = append(values, text)
	}
}

// read returns a line, or "" once the input has ended.
func (v *interview) read(ctx context.Context, prompt string) string {
	if v.ended {
		return ""
	}
	v.cmd.PrintErr(prompt)
	if v.ended = !scanLine(ctx, v.lines); v.ended {
		v.cmd.PrintErrln()
		return ""
	}
	return strings.TrimSpace(v.lines.Text())
}

// scanLine reports whether a line came. A read cannot be cancelled, and Ctrl-C must not wait for it.
func scanLine(ctx context.Context, lines *bufio.Scanner) bool {
	read := make(chan bool, 1)
	go func() { read <- lines.Scan() }()
	select {
	case <-ctx.Done():
		return false
	case more := <-read:
		return more
	}
}

// describeChoice shows a few of a choice's values. Of a long list, it shows
// first those that set it apart from the other choices.
func describeChoice(values []string, choices [][]string) string {
	const shownValues = 3
	if len(values) == 0 {
		return "nothing"
	}
	var telling, common []string
	for _, value := range values {
		lacksIt := func(other []string) bool { return len(other) > 0 && !slices.Contains(other, value) }
		if quoted := `"` + shortened(value) + `"`; len(values) <= shownValues || slices.ContainsFunc(choices, lacksIt) {
			telling = append(telling, quoted)
		} else {
			common = append(common, quoted)
		}
	}
	shown := strings.Join(append(telling, common...)[:min(len(values), shownValues)], ", ")
	if len(values) > shownValues {
		return fmt.Sprintf("%d values, among them %s", len(values), shown)
	}
	return shown
}

// hintAtQuestion tells of a question that was not answered, and how to answer it.
func (d *discoverCommand) hintAtQuestion(cmd *cobra.Command, field string, question *discover.Question) {
	if question == nil {
		return
	}
	var choices []string
	for _, choice := range question.Choices {
		choices = append(choices, describeChoice(choice, question.Choices))
	}
	cli.Tell(cmd, "hint: the selector is in doubt on %s: which does %q have there, %s?", question.Source, field, strings.Join(choices, " or "))
	if d.task != "" {
		cli.Tell(cmd, `  to answer, add {"source": %q, "examples": {%q: ["TEXT"]}} to the task's pages; [] says that the page lacks it`, question.Source, field)
	} else {
		cli.Tell(cmd, "  to answer, add --page %s -f %s; without TEXT, that says that the page lacks it", shellWord(question.Source), shellWord(field+"=TEXT"))
	}
}

// shellWord quotes a text that a person may paste into a shell. A sample's address can come from a page.
func shellWord(text string) string {
	if strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_-./:=") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
