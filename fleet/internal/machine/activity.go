package machine

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

const (
	// HeartbeatTimeout is how long a silent worker keeps an activity.
	HeartbeatTimeout = 15 * time.Second
	// heartbeatInterval also bounds how late an activity hears that it is cancelled.
	heartbeatInterval = 2 * time.Second

	permanentType = "permanent"
)

// Heartbeat tells the server that an activity is alive, until it is stopped.
func Heartbeat(ctx context.Context) (stop func()) {
	beating, stop := context.WithCancel(ctx)
	go func() {
		for ticks := time.Tick(heartbeatInterval); ; {
			select {
			case <-beating.Done():
				return
			case <-ticks:
				activity.RecordHeartbeat(ctx)
			}
		}
	}()
	return stop
}

// Permanent returns an error that is not retried. Its message and exit code enter the history.
func Permanent(err error) error {
	message := fault.Explain(fault.WithWording(context.Background(), cli.FlagWording), err)
	return temporal.NewNonRetryableApplicationError(message, permanentType, nil, cli.ExitCode(err))
}

// Cause returns a workflow's failure in the worker's own words, and of its kind.
func Cause(err error) error {
	failure, ok := errors.AsType[*temporal.ApplicationError](err)
	if !ok {
		return fault.Wrap(fault.ErrUnreachable, err)
	}
	code := cli.ExitUnreachable
	if failure.Type() == permanentType {
		_ = failure.Details(&code) // Without one, the code stays.
	}
	kinds := map[int]error{cli.ExitNo: fault.ErrNoSelector, cli.ExitUsage: fault.ErrInput, cli.ExitUnreachable: fault.ErrUnreachable}
	return fault.Wrap(kinds[code], errors.New(failure.Message()))
}
