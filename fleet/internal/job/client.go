package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"

	"github.com/cssleuth/cssleuth/fleet/internal/store"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

// A Client starts jobs, and follows them.
type Client struct {
	Temporal  client.Client
	TaskQueue string
	// Store is where new jobs go. If Elsewhere is true, it is also where earlier ones are
	// looked for, whatever they call it.
	Store     store.Store
	Elsewhere bool
}

// freshFor is how long a finished job's results serve a command that is run again.
const freshFor = time.Hour

// Read is the [cli.Reader] of a fleet. A command whose job is under way attaches to it.
func (c *Client) Read(ctx context.Context, run cli.Run) iter.Seq2[cli.Result, error] {
	return func(yield func(cli.Result, error) bool) {
		j, skipped, err := c.start(ctx, run)
		if err != nil {
			yield(cli.Result{}, err)
		} else if j != nil {
			j.collect(ctx, run.Writing, skipped)(yield)
		}
	}
}

// start returns a run's job, and how many of its sources the output has. It returns none if there is nothing to read.
func (c *Client) start(ctx context.Context, run cli.Run) (j *Job, skipped int, err error) {
	id, planned, s, err := plan(ctx, c.Store, run)
	if err != nil {
		return nil, 0, err
	}
	earlier, err := c.Find(ctx, id)
	switch {
	case err != nil && !errors.Is(err, errNoJob):
		return nil, 0, errors.Join(err, planned.remove(ctx))
	case earlier == nil:
	case earlier.State == Running, earlier.State == Finished && earlier.spec != nil && time.Since(earlier.Ended) < freshFor:
		err = cmp.Or(planned.remove(ctx), earlier.serves(s.Skipped))
		if err != nil {
			return nil, 0, err
		}
		run.Tell("attached to the job %s, which this command started at %s", id, earlier.Started.Local().Format(time.DateTime))
		return earlier, s.Skipped - earlier.spec.Skipped, nil
	case earlier.spec != nil:
		if err := earlier.remove(ctx); err != nil {
			run.Tell("notice: what an earlier job stored is still there: %v", err)
		}
	}
	if s.Sources == 0 {
		return nil, 0, planned.remove(ctx)
	}
	c.tellOfOthers(ctx, run.Writing, id)
	place := Place{c.Store.String(), planned.path}
	started, err := c.Temporal.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: id, TaskQueue: c.TaskQueue, Memo: map[string]any{placeMemo: place}, WorkflowExecutionErrorWhenAlreadyStarted: true,
	}, jobWorkflow, Plan{place, s.Lanes})
	if _, twice := errors.AsType[*serviceerror.WorkflowExecutionAlreadyStarted](err); twice {
		return nil, 0, errors.Join(fmt.Errorf("the same command has just started the job %s: attach to that", id), planned.remove(ctx))
	} else if err != nil { // It may have started all the same, so its sources stay.
		return nil, 0, unreachable(err)
	}
	run.Tell("started the job %s; sources to read: %d", id, s.Sources)
	return &Job{Status: Status{ID: id, State: Running}, client: c, run: started.GetRunID(), queue: c.TaskQueue, folder: planned, spec: s}, 0, nil
}

// tellOfOthers names the running jobs of the same recipe, such as one that was left before an edit.
func (c *Client) tellOfOthers(ctx context.Context, w *cli.Writing, id string) {
	running, _ := c.list(ctx, "=", mostRunning) // The new job does not depend on them.
	name := id[:strings.LastIndex(id, "-")+1]
	for _, info := range running {
		if other := info.GetExecution().GetWorkflowId(); other != id && strings.HasPrefix(other, name) {
			w.Tell("notice: the job %s is running too; if it is not wanted, cancel it", other)
		}
	}
}

// serves fails if the job lacks the results of a source after so many.
func (j *Job) serves(skipped int) error {
	switch {
	case j.spec == nil:
		return fmt.Errorf("the results of the job %s are not in %s: either they have been written and removed, or it has another --store", j.ID, j.store)
	case skipped < j.spec.Skipped:
		return fmt.Errorf("the job %s leaves out the %d sources that its output had: run its command with --resume, or cancel it", j.ID, j.spec.Skipped)
	}
	return nil
}

// Write writes all of a job's results, and waits for those that are to come.
func (j *Job) Write(cmd *cobra.Command, out *cli.Output) error {
	if err := j.serves(0); err != nil {
		return err
	}
	shape := j.spec.Shape
	shape.Recipe, shape.Total = j.spec.Recipe, j.spec.Sources
	return out.Write(cmd, shape, func(ctx context.Context, w *cli.Writing) iter.Seq2[cli.Result, error] { return j.collect(ctx, w, 0) })
}

// Cancel ends a job at once, with or without workers. What it has read stays in the store.
func (j *Job) Cancel(ctx context.Context) error {
	if j.State != Running {
		return fmt.Errorf("the job %s is not running: it is %s", j.ID, j.State)
	}
	return unreachable(j.client.Temporal.TerminateWorkflow(ctx, j.ID, j.run, "cancelled"))
}

// hasWorker reports whether one has asked for work in the last minutes.
func (j *Job) hasWorker(ctx context.Context) bool {
	queue, err := j.client.Temporal.DescribeTaskQueue(ctx, j.queue, enums.TASK_QUEUE_TYPE_WORKFLOW)
	if err != nil {
		return true // Nothing is known, so nothing is said.
	}
	const longestPoll = 70 * time.Second
	for _, poller := range queue.GetPollers() {
		if time.Since(poller.GetLastAccessTime().AsTime()) < longestPoll {
			return true
		}
	}
	return false
}

func unreachable(err error) error {
	if err == nil {
		return nil
	}
	return fault.Errorf(fault.ErrUnreachable, "Temporal did not do as asked: %w", err)
}

func isMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) }
