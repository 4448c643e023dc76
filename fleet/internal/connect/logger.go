package connect

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/temporal"
	"google.golang.org/grpc/codes"

	"github.com/cssleuth/cssleuth/internal/base/terminal"
)

const (
	// A line is shown again only after it has not come up for this long.
	quietPeriod = 10 * time.Minute
	// Lines beyond this many in a quiet period are dropped.
	maxLines = 1000
)

// A logger turns the SDK's warnings and errors into plain lines, each shown once.
type logger struct {
	out     io.Writer
	address string
	now     func() time.Time

	mu   sync.Mutex
	seen map[string]time.Time
}

func newLogger(out io.Writer, address string) *logger {
	return &logger{out: out, address: address, now: time.Now, seen: map[string]time.Time{}}
}

func (l *logger) Debug(string, ...any)               {}
func (l *logger) Info(string, ...any)                {}
func (l *logger) Warn(message string, pairs ...any)  { l.show(l.word(message, pairs)) }
func (l *logger) Error(message string, pairs ...any) { l.show(l.word(message, pairs)) }

// word returns the line for an entry, or nothing if there is nothing to do about it.
func (l *logger) word(message string, pairs []any) string {
	tags := map[any]any{}
	for i := 0; i+1 < len(pairs); i += 2 {
		if key, ok := pairs[i].(string); ok {
			tags[key] = pairs[i+1]
		}
	}
	err, _ := tags["Error"].(error)
	code := codes.OK
	if answer, ok := errors.AsType[serviceerror.ServiceError](err); ok {
		code = answer.Status().Code()
	}
	_, noNamespace := errors.AsType[*serviceerror.NamespaceNotFound](err)
	application, _ := errors.AsType[*temporal.ApplicationError](err)
	switch {
	case errors.Is(err, context.Canceled), temporal.IsCanceledError(err), code == codes.Canceled:
		return ""
	case code == codes.NotFound && !noNamespace: // the task's workflow has ended, or given it to another worker
		return ""
	case application != nil && application.NonRetryable(): // whoever started the work is told
		return ""
	case strings.Contains(message, "usage for heartbeat"), strings.HasPrefix(message, "ShutdownWorker"):
		return ""
	case code == codes.Unavailable, code == codes.DeadlineExceeded:
		return "Temporal at " + l.address + " does not answer; trying again"
	}
	parts := []string{strings.TrimRight(message, ".: ")}
	for _, key := range []string{"WorkflowType", "ActivityType", "Error", "PanicError"} {
		if value := tags[key]; value != nil {
			parts = append(parts, fmt.Sprint(value))
		}
	}
	return strings.Join(parts, ": ")
}

func (l *logger) show(line string) {
	if line == "" {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.now()
	for old, last := range l.seen {
		if now.Sub(last) > quietPeriod {
			delete(l.seen, old)
		}
	}
	_, repeated := l.seen[line]
	if !repeated && len(l.seen) >= maxLines {
		return
	}
	l.seen[line] = now
	if !repeated {
		fmt.Fprintln(l.out, "warning:", terminal.Line(line))
	}
}
