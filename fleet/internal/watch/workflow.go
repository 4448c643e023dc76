package watch

import (
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/cssleuth/cssleuth/fleet/internal/machine"
)

// Histories and schedules hold these names.
const (
	roundWorkflow = "WatchRound"
	vetWorkflow   = "WatchVet"

	beginActivity   = "WatchBegin"
	checkActivity   = "WatchCheck"
	giveUpActivity  = "WatchGiveUp"
	deliverActivity = "WatchDeliver"
	vetActivity     = "WatchVetPlan"
)

// Register lets a worker run watches.
func Register(r worker.Registry, m *machine.Machine) {
	r.RegisterWorkflowWithOptions(runRound, workflow.RegisterOptions{Name: roundWorkflow})
	r.RegisterWorkflowWithOptions(runVet, workflow.RegisterOptions{Name: vetWorkflow})
	a := activities{m}
	r.RegisterActivityWithOptions(a.begin, activity.RegisterOptions{Name: beginActivity})
	r.RegisterActivityWithOptions(a.check, activity.RegisterOptions{Name: checkActivity})
	r.RegisterActivityWithOptions(a.giveUp, activity.RegisterOptions{Name: giveUpActivity})
	r.RegisterActivityWithOptions(a.deliver, activity.RegisterOptions{Name: deliverActivity})
	r.RegisterActivityWithOptions(a.vet, activity.RegisterOptions{Name: vetActivity})
}

// A locator finds a watch's plan.
type locator struct {
	Store string `json:"store"`
	Watch string `json:"watch"`
}

// A round is one check of every recipe. A schedule starts it with the first two members.
type round struct {
	locator
	// Folder is where the recipes came from, which tells two watches of one name apart.
	Folder string `json:"folder"`

	Outline *outline `json:"outline,omitempty"`
	Next    int      `json:"next,omitempty"`
	Tally   tally    `json:"tally,omitzero"`
}

// An outline is what a workflow needs of a plan. It has the bounds too, so that they can
// change without breaking the replay of a round under way.
type outline struct {
	Revision string        `json:"revision"`
	Recipes  int           `json:"recipes"`
	Recheck  time.Duration `json:"recheck"`
	// Parallel recipes are checked at once, and Batch of them in one history.
	Parallel int `json:"parallel"`
	Batch    int `json:"batch"`
}

type tally struct {
	Statuses    map[Status]int `json:"statuses"`
	Undelivered int            `json:"undelivered,omitempty"`
	Unrecorded  int            `json:"unrecorded,omitempty"`
	// Superseded is true if the plan was replaced meanwhile. The new one has a round of its own.
	Superseded bool `json:"superseded,omitempty"`
}

// A task names one recipe of a plan.
type task struct {
	locator
	Revision string `json:"revision"`
	Index    int    `json:"index"`
	// Last is true if a site that is unreachable gets no further try.
	Last bool `json:"last,omitempty"`
	// Failure is why the check is given up.
	Failure string `json:"failure,omitempty"`
}

type outcome struct {
	Status     Status `json:"status,omitempty"`
	Again      bool   `json:"again,omitempty"`
	Alerts     int    `json:"alerts,omitempty"`
	Superseded bool   `json:"superseded,omitempty"`
}

func runRound(ctx workflow.Context, r round) (*tally, error) {
	if r.Outline == nil {
		if err := workflow.ExecuteActivity(withAttempts(ctx, 5, time.Second, time.Minute), beginActivity, r.locator).Get(ctx, &r.Outline); err != nil {
			return nil, err
		}
	}
	if r.Tally.Statuses == nil {
		r.Tally.Statuses = map[Status]int{}
	}
	end := min(r.Next+r.Outline.Batch, r.Outline.Recipes)
	running := workflow.NewWaitGroup(ctx)
	for range r.Outline.Parallel {
		running.Add(1)
		workflow.Go(ctx, func(ctx workflow.Context) {
			defer running.Done()
			for r.Next < end && !r.Tally.Superseded && ctx.Err() == nil {
				r.Next++
				r.attend(ctx, task{locator: r.locator, Revision: r.Outline.Revision, Index: r.Next - 1})
			}
		})
	}
	switch running.Wait(ctx); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case r.Tally.Superseded:
	case r.Next < r.Outline.Recipes:
		return nil, workflow.NewContinueAsNewError(ctx, roundWorkflow, r)
	case r.Tally.Undelivered+r.Tally.Unrecorded > 0:
		return nil, fmt.Errorf("the alerts of %d recipes wait for the next run, and the checks of %d could not be recorded", r.Tally.Undelivered, r.Tally.Unrecorded)
	}
	return &r.Tally, nil
}

// attend checks one recipe and posts its alerts. What goes wrong is counted, and stops no other.
func (r *round) attend(ctx workflow.Context, t task) {
	pause := min(r.Outline.Recheck, 2*time.Second)
	brief := withAttempts(ctx, 6, pause, 10*time.Minute)
	long := workflow.WithHeartbeatTimeout(withAttempts(ctx, 3, pause, time.Hour), machine.HeartbeatTimeout)
	var out outcome
	err := workflow.ExecuteActivity(long, checkActivity, t).Get(ctx, &out)
	if err == nil && out.Again {
		if t.Last, out = true, (outcome{}); workflow.Sleep(ctx, r.Outline.Recheck) != nil {
			return
		}
		err = workflow.ExecuteActivity(long, checkActivity, t).Get(ctx, &out)
	}
	if err != nil {
		t.Failure = clip(cause(err), 1000)
		err = workflow.ExecuteActivity(brief, giveUpActivity, t).Get(ctx, &out)
	}
	switch {
	case err != nil:
		r.Tally.Unrecorded++
	case out.Superseded:
		r.Tally.Superseded = true
	default:
		r.Tally.Statuses[out.Status]++
		if out.Alerts > 0 && workflow.ExecuteActivity(workflow.WithHeartbeatTimeout(brief, machine.HeartbeatTimeout), deliverActivity, t).Get(ctx, nil) != nil {
			r.Tally.Undelivered++
		}
	}
}

// runVet asks a worker whether it could run a draft.
func runVet(ctx workflow.Context, l locator) error {
	return workflow.ExecuteActivity(withAttempts(ctx, 1, time.Second, time.Minute), vetActivity, l).Get(ctx, nil)
}

func withAttempts(ctx workflow.Context, attempts int32, pause, limit time.Duration) workflow.Context {
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: limit,
		RetryPolicy:         &temporal.RetryPolicy{MaximumAttempts: attempts, InitialInterval: pause},
	})
}

// cause is an activity's own message, without Temporal's wrapping.
func cause(err error) string {
	if failed, ok := errors.AsType[*temporal.ApplicationError](err); ok {
		return failed.Message()
	}
	if timeout, ok := errors.AsType[*temporal.TimeoutError](err); ok {
		return timeout.Message()
	}
	return err.Error()
}
