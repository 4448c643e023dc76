// Package child runs a server that ends when this program does.
package child

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"
)

// A Process is a running program, of whose output the end is kept.
type Process struct {
	cmd    *exec.Cmd
	done   chan struct{}
	output tail
}

// Start starts a command.
func Start(cmd *exec.Cmd) (*Process, error) {
	p := &Process{cmd: cmd, done: make(chan struct{})}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &p.output, &p.output, time.Second
	tie(cmd)
	started := make(chan error)
	go func() {
		// Linux ends the child with the thread that started it, so that thread must last.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.done)
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait() // Err tells how it ended
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return p, nil
}

// Await returns once ready is true. If the process or the context ends first, it leaves no process.
func (p *Process) Await(ctx context.Context, ready func() bool) error {
	for !ready() {
		select {
		case <-p.done:
			return p.Err()
		case <-ctx.Done():
			p.Kill()
			return fmt.Errorf("%w\n%s", context.Cause(ctx), p.lastLines())
		case <-time.After(50 * time.Millisecond):
		}
	}
	return nil
}

// Done is closed when the process has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Err waits for the process to end, and tells how it did.
func (p *Process) Err() error {
	<-p.done
	return fmt.Errorf("%s ended (%s)\n%s", p.cmd.Path, p.cmd.ProcessState, p.lastLines())
}

// Output returns the end of what the process has written.
func (p *Process) Output() string { return p.output.String() }

func (p *Process) lastLines() string {
	lines := strings.Split(strings.TrimSpace(p.Output()), "\n")
	return strings.Join(lines[max(0, len(lines)-5):], "\n")
}

// Kill ends the process at once, and waits for that.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
	<-p.done
}

// Stop asks the process to end, and kills it if it has not after a while.
func (p *Process) Stop(patience time.Duration) {
	if p.cmd.Process.Signal(os.Interrupt) == nil {
		select {
		case <-p.done:
		case <-time.After(patience):
		}
	}
	p.Kill()
}

type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(data []byte) (int, error) {
	const kept = 64 << 10
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data[max(0, len(t.data)-kept):], data...)
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.data)
}
