package solver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

var errCannotServe = errors.New("cannot run a solver: call solver.ServeIfChild() first in main, or in TestMain")

// process is the parent's end of a child.
type process struct {
	cmd       *exec.Cmd
	limits    limits
	input     io.Closer // the child lives while this is open
	requests  *json.Encoder
	responses *json.Decoder
	lastWords head

	stopping sync.Once
	stopped  error // why; read it only through stop
}

func spawn(within limits) (*process, error) {
	// Otherwise the child would run main, and might start children without end.
	if !canServe.Load() {
		return nil, errCannotServe
	}
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot run a solver: %w", err)
	}
	p := &process{cmd: exec.Command(self, childFlag), limits: within} //nolint:noctx // It outlives the context of Start.
	p.cmd.Env, p.cmd.Stderr = []string{}, &p.lastWords
	in, inErr := p.cmd.StdinPipe()
	out, outErr := p.cmd.StdoutPipe()
	if err = errors.Join(inErr, outErr); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot run a solver: %w", err)
	}
	p.input, p.requests, p.responses = in, json.NewEncoder(in), json.NewDecoder(out)
	return p, nil
}

// exchange sends a request and awaits its response. Time is kept on this side,
// since one step of the interpreter, such as a sort, cannot be interrupted.
func (p *process) exchange(ctx context.Context, r request) (json.RawMessage, error) {
	defer context.AfterFunc(ctx, func() { p.stop(context.Cause(ctx)) })()
	defer time.AfterFunc(p.limits.Time, func() { p.stop(fault("it ran for more than %v", p.limits.Time)) }).Stop()

	var got response
	err := p.requests.Encode(r)
	if err == nil {
		err = p.responses.Decode(&got)
	}
	if err != nil {
		p.stop(nil)
		return nil, p.stopped
	}
	if got.Fault != "" {
		return nil, fault("%s", got.Fault)
	}
	return got.Value, nil
}

// stop ends the child and waits for it. The first reason given is kept; nil
// means that the child has failed by itself.
func (p *process) stop(reason error) {
	p.stopping.Do(func() {
		_ = p.cmd.Process.Kill() // it may be gone already
		status := p.cmd.Wait()
		if p.stopped = reason; reason == nil {
			p.stopped = p.causeOfDeath(status)
		}
	})
}

func (p *process) causeOfDeath(status error) error {
	said := string(p.lastWords)
	// These are the words of the watchdog, Go's runtime and its race detector.
	for _, sign := range []string{outOfMemory, "cannot allocate", "failed to allocate", "failed to mmap", "address space collisions"} {
		if strings.Contains(said, sign) {
			return fault("it needed more than %d MiB of memory", p.limits.Memory>>20)
		}
	}
	if strings.Contains(said, "stack overflow") {
		return fault("its values are nested too deeply")
	}
	firstLine, _, _ := strings.Cut(said, "\n")
	return fault("%s", strings.TrimSpace(fmt.Sprintf("its process ended (%v) %.200s", status, firstLine)))
}

// head keeps the beginning of what is written to it.
type head []byte

func (h *head) Write(data []byte) (int, error) {
	const size = 2048
	*h = append(*h, data[:min(len(data), size-len(*h))]...)
	return len(data), nil
}
