package solver

import (
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

const outOfMemory = "out of memory"

// canServe says that this executable calls [ServeIfChild].
var canServe atomic.Bool

// ServeIfChild must come first in main, and in TestMain, of a program that uses
// this package. In a child begun by [Start] it runs the solver and never returns.
// Otherwise it returns at once.
func ServeIfChild() {
	if len(os.Args) != 2 || os.Args[1] != childFlag {
		canServe.Store(true)
		return
	}
	signal.Ignore(os.Interrupt) // Ctrl-C is for the parent, and is not the program's fault

	var program interpreter
	out := json.NewEncoder(os.Stdout)
	requests := make(chan request)
	go readRequests(requests)
	for r := range requests {
		var got response
		var err error
		if r.Limits != nil {
			confine(r.Limits.Memory)
			err = program.load(r.Source, *r.Limits)
		} else {
			got.Value, err = program.call(r)
		}
		if err != nil {
			got.Fault = fmt.Sprintf("%.500s", err)
		}
		checkMemory(program.limits.Memory) // a quick call may slip past the watchdog
		if out.Encode(got) != nil {
			os.Exit(1)
		}
	}
}

// readRequests keeps reading during a call. The pipe closes when the parent
// ends, however it ends, and so the child never outlives it.
func readRequests(requests chan<- request) {
	in := json.NewDecoder(os.Stdin)
	for {
		var r request
		if in.Decode(&r) != nil {
			os.Exit(1)
		}
		requests <- r
	}
}

// confine limits this process's memory. A watchdog enforces the limit itself;
// the system, where it can, refuses a huge allocation before that could look.
func confine(limit uint64) {
	debug.SetMemoryLimit(int64(limit / 4 * 3)) // so that garbage is not held against a program
	debug.SetMaxStack(int(limit / 8))
	limitAddressSpace(4 * limit)
	go func() {
		for range time.Tick(10 * time.Millisecond) {
			checkMemory(limit)
		}
	}()
}

func checkMemory(limit uint64) {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	if metrics.Read(heap); heap[0].Value.Uint64() > limit {
		fmt.Fprintln(os.Stderr, outOfMemory)
		os.Exit(1)
	}
}
