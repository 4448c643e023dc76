// Package cli has what the programs cssleuth and cssleuth-fleet share: exit codes, messages,
// the flags for loading pages, and the extract command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
)

// The exit codes.
const (
	ExitNo          = 1
	ExitUsage       = 2
	ExitUnreachable = 3
	// ExitSignal plus a signal's number is what a shell reports for that signal.
	ExitSignal = 128
)

// An ExitStatus ends the program with a code. Its cause has been printed already.
type ExitStatus int

func (s ExitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Main runs a program's command, and exits with its code.
func Main(root *cobra.Command) {
	collectLate()
	ctx := fault.WithWording(untilSignal(), FlagWording)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	} else if errors.Is(err, syscall.EPIPE) {
		err = ExitStatus(ExitSignal + syscall.SIGPIPE)
	}
	if _, printed := errors.AsType[ExitStatus](err); !printed {
		fmt.Fprintln(os.Stderr, root.Name()+":", terminal.Block(fault.Explain(ctx, err)))
	}
	os.Exit(ExitCode(err))
}

// ExitCode returns the code that an error ends a program with.
func ExitCode(err error) int {
	if status, ok := errors.AsType[ExitStatus](err); ok {
		return int(status)
	}
	switch {
	case errors.Is(err, cssleuth.ErrNoSelector), errors.Is(err, cssleuth.ErrLowConfidence):
		return ExitNo
	case errors.Is(err, cssleuth.ErrUnreachable), errors.Is(err, cssleuth.ErrBrowser),
		errors.Is(err, cssleuth.ErrModel), errors.Is(err, llm.ErrUnreachable), errors.Is(err, llm.ErrAuth):
		return ExitUnreachable
	}
	return ExitUsage
}

// untilSignal returns a context that ends at a request to stop, so that the
// browser is closed on the way out. If that takes too long, the program ends anyway.
func untilSignal() context.Context {
	// With a handler, a closed pipe is a write error instead of sudden death.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	stops := make(chan os.Signal, 1)
	signal.Notify(stops, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(stops, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	go func() {
		const cleanupTime = 10 * time.Second
		number, _ := (<-stops).(syscall.Signal)
		status := ExitStatus(ExitSignal + number)
		cancel(status)
		time.Sleep(cleanupTime)
		os.Exit(int(status))
	}()
	return ctx
}
