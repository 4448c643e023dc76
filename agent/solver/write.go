package solver

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/prompt"
)

//go:embed prompts.md
var builtinPrompts string

const (
	defaultMaxSteps = 8
	// failuresShown keeps a small model's context for the program.
	failuresShown = 3

	unwritten agent.State = "UNWRITTEN"
	rejected  agent.State = "REJECTED"
	accepted  agent.State = "ACCEPTED"
)

// A Task says what program is wanted, and how to judge one.
type Task struct {
	// Brief tells the model which functions to define and what they must do.
	Brief string
	// Practice tries a program, and describes each failure for the model. With
	// none, the program is accepted. An error that matches [ErrProgram] counts
	// as a failure; any other ends the writing.
	Practice func(ctx context.Context, program *Program) (failures []string, err error)
}

// Options are the settings of [Write]. The zero value is usable.
type Options struct {
	// OnEvent, if set, is called with each event of the state machine.
	OnEvent func(agent.Event)
	// MaxSteps limits the attempts. Zero means 8.
	MaxSteps int
	// Prompts replaces sections of the built-in prompts.
	Prompts *prompt.Document
}

type submission struct {
	Source string `json:"source" jsonschema:"the whole Starlark program"`
}

// Write has the policy submit programs, by the action "submit" with the argument
// "source", until one passes the task's practice. It returns only such a program.
// Otherwise the error is that of [agent.Machine.Run], with the last failure.
func Write(ctx context.Context, policy agent.Policy, task Task, opts Options) (source string, err error) {
	if policy == nil || task.Practice == nil {
		return "", errors.New("writing a solver needs a policy, and a task with a Practice")
	}
	if !canServe.Load() { // say so before a model is paid
		return "", errCannotServe
	}
	prompts, err := prompt.Parse(builtinPrompts)
	if err != nil {
		return "", err
	}
	w := &writing{task: task, prompts: prompts.With(opts.Prompts)}
	machine, err := w.machine()
	if err != nil {
		return "", err
	}
	_, err = machine.Run(ctx, policy, agent.Options{Task: task.Brief, MaxSteps: cmp.Or(opts.MaxSteps, defaultMaxSteps), OnEvent: opts.OnEvent})
	switch {
	case err == nil:
		return w.source, nil
	case len(w.failures) > 0:
		return "", fmt.Errorf("no program was accepted: %w; the last was rejected: %s", err, w.failures[0])
	}
	return "", fmt.Errorf("no program was accepted: %w", err)
}

// writing is one run of [Write], with the last program tried and its failures.
type writing struct {
	task     Task
	prompts  *prompt.Document
	source   string
	failures []string
}

func (w *writing) machine() (*agent.Machine, error) {
	system, err := w.prompts.Render("solver system", nil)
	if err != nil {
		return nil, err
	}
	description, err := w.prompts.Render("solver submit", nil)
	if err != nil {
		return nil, err
	}
	submit := agent.NewAction("submit", description, w.submit, rejected, accepted)
	return agent.NewBuilder(system).Start(unwritten).State(unwritten, submit).State(rejected, submit).End(accepted).Build()
}

func (w *writing) submit(ctx context.Context, s submission) (agent.Outcome, error) {
	w.source = unfence(s.Source)
	failures, err := w.practice(ctx)
	if errors.Is(err, ErrProgram) {
		failures = append(failures, err.Error())
	} else if err != nil {
		return agent.Outcome{}, err
	}
	if ctx.Err() != nil { // practice that was cut short proves nothing
		return agent.Outcome{}, context.Cause(ctx)
	}
	w.failures = failures
	next, section := accepted, "solver accepted"
	if len(failures) > 0 {
		next, section = rejected, "solver rejected"
	}
	shown := failures[:min(len(failures), failuresShown)]
	text, err := w.prompts.Render(section, map[string]any{"failures": "- " + strings.Join(shown, "\n- "), "count": len(failures)})
	return agent.Outcome{Next: next, Observe: agent.Text(text)}, err
}

func (w *writing) practice(ctx context.Context) ([]string, error) {
	program, err := Start(ctx, w.source)
	if err != nil {
		return nil, err
	}
	defer program.Close()
	return w.task.Practice(ctx, program)
}

// unfence returns the first Markdown code block of text, or else all of it.
func unfence(text string) string {
	lines := strings.Split(text, "\n")
	isFence := func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "```") }
	if open := slices.IndexFunc(lines, isFence); open >= 0 {
		block := lines[open+1:]
		if end := slices.IndexFunc(block, isFence); end >= 0 {
			block = block[:end]
		}
		if strings.TrimSpace(strings.Join(block, "")) == "" { // a closing fence alone
			block = lines[:open]
		}
		lines = block
	}
	return strings.TrimSuffix(strings.TrimSpace(strings.Join(lines, "\n")), "```") + "\n"
}
