package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

// A traceFlag is the form in which steps are shown, or "".
type traceFlag string

func addTraceFlag(cmd *cobra.Command, trace *traceFlag) {
	flags := cmd.Flags()
	flags.StringVar((*string)(trace), "trace", "", "show each step on standard error, in this `form`: text or json")
	flags.Lookup("trace").NoOptDefVal = "text"
	cli.CompleteWith(cmd, "trace", "text", "json")
}

// open returns what shows the events, which is nil without --trace.
func (t traceFlag) open(cmd *cobra.Command) (func(agent.Event), error) {
	args := cmd.Flags().Args()
	switch {
	case t == "":
		return nil, nil
	case t.isJSON():
		return agent.TraceJSON(cmd.ErrOrStderr()), nil
	case t != "text":
		return nil, cli.UsageError(cmd, "unknown trace form %q: use --trace or --trace=json", t)
	case slices.Contains(args, "json") || slices.Contains(args, "jsonl"):
		return nil, cli.UsageError(cmd, "write --trace=json, with an equals sign")
	}
	return agent.TraceText(cmd.ErrOrStderr()), nil
}

func (t traceFlag) isJSON() bool { return t == "json" || t == "jsonl" }

// tell is tellEach that keeps standard error JSON Lines during a JSON trace.
func (t traceFlag) tell(cmd *cobra.Command, label string, messages ...string) {
	if !t.isJSON() {
		cli.TellEach(cmd, label, messages)
		return
	}
	for _, message := range messages {
		_ = output.JSONLine(cmd.ErrOrStderr(), map[string]string{"event": label, "message": message})
	}
}
