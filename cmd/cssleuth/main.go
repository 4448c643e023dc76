// Command cssleuth finds the CSS selector for texts on a web page, and extracts
// their like from other pages. Run "cssleuth help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"time"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/agent/solver"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
)

const (
	exitNo          = 1
	exitUsage       = 2
	exitUnreachable = 3
	// exitSignal plus a signal's number is what a shell reports for that signal.
	exitSignal = 128
)

// An exitStatus ends the program with a code. Its cause has been printed already.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	solver.ServeIfChild()
	collectLate()
	ctx := fault.WithWording(untilSignal(), flagWording)
	err := newRootCommand(os.Args[1:]...).ExecuteContext(ctx)
	if err == nil {
		return
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	} else if errors.Is(err, syscall.EPIPE) {
		err = exitStatus(exitSignal + syscall.SIGPIPE)
	}
	if _, printed := errors.AsType[exitStatus](err); !printed {
		fmt.Fprintln(os.Stderr, "cssleuth:", terminal.Block(fault.Explain(ctx, err)))
	}
	os.Exit(exitCode(err))
}

// ballast is never touched, so it takes no memory. The collector counts it as
// live, and so runs less often on a batch of small pages.
var ballast []byte //nolint:unused // Being reachable is its use.

// collectLate spares an ordinary run, which ends within milliseconds, all garbage
// collection. A high GOGC would too, but would multiply the peak on a large page.
func collectLate() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const firstCollection = 64 << 20
	usual := debug.SetGCPercent(-1)
	debug.SetMemoryLimit(firstCollection)
	// This runs after the first collection, which finds its object unreachable.
	runtime.AddCleanup(new(*byte), func(percent int) {
		debug.SetMemoryLimit(math.MaxInt64)
		debug.SetGCPercent(percent)
		ballast = make([]byte, firstCollection/4)
		collectByHeap(percent)
	}, usual)
}

// collectByHeap keeps a huge page's garbage from doubling the peak. It runs after each collection.
func collectByHeap(usual int) {
	const hugeHeap, sparing = 128 << 20, 50
	live, percent := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, usual
	if metrics.Read(live); live[0].Value.Uint64() > hugeHeap {
		percent = sparing
	}
	debug.SetGCPercent(percent)
	runtime.AddCleanup(new(*byte), collectByHeap, usual)
}

func exitCode(err error) int {
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	switch {
	case errors.Is(err, cssleuth.ErrNoSelector), errors.Is(err, cssleuth.ErrLowConfidence):
		return exitNo
	case errors.Is(err, cssleuth.ErrUnreachable), errors.Is(err, cssleuth.ErrBrowser),
		errors.Is(err, cssleuth.ErrModel), errors.Is(err, llm.ErrUnreachable), errors.Is(err, llm.ErrAuth):
		return exitUnreachable
	}
	return exitUsage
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
		status := exitStatus(exitSignal + number)
		cancel(status)
		time.Sleep(cleanupTime)
		os.Exit(int(status))
	}()
	return ctx
}
