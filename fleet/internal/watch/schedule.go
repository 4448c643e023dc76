package watch

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"go.temporal.io/api/common/v1"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"

	"github.com/cssleuth/cssleuth/fleet/internal/store"
	"github.com/cssleuth/cssleuth/internal/base/fault"
)

// ErrNoWatch means that the server has no schedule of a watch's name.
var ErrNoWatch = errors.New("there is no such watch")

// A Watch is a schedule, and the store that its plan is in.
type Watch struct {
	Name string
	// Folder is the absolute path of the recipes, on the computer that last stated them.
	Folder    string
	Store     store.Store
	TaskQueue string
	Every     time.Duration
	// Paused, Running and Next are as the server last told.
	Paused, Running bool
	Next            time.Time
	// Failure says why the last round failed, if it did.
	Failure string

	client client.Client
}

// NameOf returns the default name for a watch of a folder or a file.
func NameOf(path string) string {
	absolute, _ := filepath.Abs(path)
	return strings.Trim(strings.Map(func(r rune) rune {
		if strings.ContainsRune(nameCharacters, r) {
			return r
		}
		return '-'
	}, filepath.Base(absolute)), ".")
}

const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."

// Find returns the watch of a name. With [ErrNoWatch] it returns one that is yet to be filled in and started.
func Find(ctx context.Context, c client.Client, name string) (*Watch, error) {
	if name == "" || name[0] == '.' || len(name) > 100 || strings.Trim(name, nameCharacters) != "" {
		return nil, fault.Errorf(fault.ErrInput, "%q cannot name a watch: give a --name of up to 100 letters, digits, dashes and underscores", name)
	}
	w := &Watch{Name: name, client: c}
	described, err := w.handle(ctx).Describe(ctx)
	if _, absent := errors.AsType[*serviceerror.NotFound](err); absent {
		return w, fault.Errorf(fault.ErrInput, "%w: nothing is watched under the name %s", ErrNoWatch, name)
	} else if err != nil {
		return nil, err
	}
	var r round
	action, _ := described.Schedule.Action.(*client.ScheduleWorkflowAction)
	if action != nil && action.Workflow == roundWorkflow && len(action.Args) == 1 {
		payload, _ := action.Args[0].(*common.Payload)
		err = converter.GetDefaultDataConverter().FromPayload(payload, &r)
	}
	if err != nil || r.Store == "" {
		return nil, fault.Errorf(fault.ErrInput, "the schedule %s is not a watch: give another --name", w.id())
	}
	w.Folder, w.TaskQueue = r.Folder, action.TaskQueue
	w.Paused, w.Running = described.Schedule.State.Paused, len(described.Info.RunningWorkflows) > 0
	if intervals := described.Schedule.Spec.Intervals; len(intervals) > 0 {
		w.Every = intervals[0].Every
	}
	if len(described.Info.NextActionTimes) > 0 {
		w.Next = described.Info.NextActionTimes[0]
	}
	if recent := described.Info.RecentActions; len(recent) > 0 && !w.Running {
		w.Failure = failureOf(ctx, c, recent[len(recent)-1].StartWorkflowResult)
	}
	w.Store, err = store.Open(ctx, r.Store)
	return w, err
}

// failureOf is empty too for a round that the server has forgotten, or that still runs.
func failureOf(ctx context.Context, c client.Client, run *client.ScheduleWorkflowExecution) string {
	if run == nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if failed, ok := errors.AsType[*temporal.WorkflowExecutionError](c.GetWorkflow(ctx, run.WorkflowID, "").Get(ctx, nil)); ok {
		return cause(failed)
	}
	return ""
}

func (w *Watch) id() string       { return "cssleuth-watch-" + w.Name }
func (w *Watch) archive() archive { return archive{w.Store, w.Name} }
func (w *Watch) locator() locator { return locator{w.Store.String(), w.Name} }

func (w *Watch) handle(ctx context.Context) client.ScheduleHandle {
	return w.client.ScheduleClient().GetHandle(ctx, w.id())
}

// schedule creates or updates the schedule, and has it run once now.
func (w *Watch) schedule(ctx context.Context) error {
	// Intervals count from 1970. The offset puts the second run a whole one after the first.
	offset := time.Duration(time.Now().Add(-time.Second).UnixNano() % int64(w.Every)).Truncate(time.Second)
	spec := client.ScheduleSpec{Intervals: []client.ScheduleIntervalSpec{{Every: w.Every, Offset: offset}}}
	action := &client.ScheduleWorkflowAction{ID: w.id(), Workflow: roundWorkflow, TaskQueue: w.TaskQueue, Args: []any{round{locator: w.locator(), Folder: w.Folder}}}
	_, err := w.client.ScheduleClient().Create(ctx, client.ScheduleOptions{
		ID: w.id(), Spec: spec, Action: action, Overlap: enums.SCHEDULE_OVERLAP_POLICY_SKIP,
		CatchupWindow: max(w.Every, time.Minute), TriggerImmediately: true,
	})
	if !errors.Is(err, temporal.ErrScheduleAlreadyRunning) {
		return err
	}
	err = w.handle(ctx).Update(ctx, client.ScheduleUpdateOptions{DoUpdate: func(old client.ScheduleUpdateInput) (*client.ScheduleUpdate, error) {
		schedule := old.Description.Schedule
		schedule.Spec, schedule.Action, schedule.Policy.CatchupWindow = &spec, action, max(w.Every, time.Minute)
		return &client.ScheduleUpdate{Schedule: &schedule}, nil
	}})
	if err != nil {
		return err
	}
	return w.trigger(ctx)
}

// trigger starts a round, after the one under way. Two at once would write the same states.
func (w *Watch) trigger(ctx context.Context) error {
	return w.handle(ctx).Trigger(ctx, client.ScheduleTriggerOptions{Overlap: enums.SCHEDULE_OVERLAP_POLICY_BUFFER_ONE})
}

// vet has a worker try a plan, so that what it would refuse is told now and not at the first break.
func (w *Watch) vet(ctx context.Context, p *plan) (notices []string, err error) {
	const patience = 15 * time.Second
	unanswered := []string{fmt.Sprintf("no worker answers on the task queue %s, and nothing is checked until one does: start cssleuth-fleet worker", w.TaskQueue)}
	queue, err := w.client.DescribeTaskQueue(ctx, w.TaskQueue, enums.TASK_QUEUE_TYPE_WORKFLOW)
	if err != nil || len(queue.GetPollers()) == 0 {
		return unanswered, err
	}
	if err := w.archive().put(ctx, draftKey, p); err != nil {
		return nil, err
	}
	defer func() { _ = w.archive().remove(context.WithoutCancel(ctx), draftKey) }() // The next draft would replace it.
	run, err := w.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: w.id() + "-vet-" + p.Revision, TaskQueue: w.TaskQueue, WorkflowExecutionTimeout: patience,
	}, vetWorkflow, w.locator())
	if err == nil {
		err = run.Get(ctx, nil)
	}
	if temporal.IsTimeoutError(err) {
		return unanswered, nil
	} else if temporal.IsApplicationError(err) {
		return nil, fault.Errorf(fault.ErrInput, "%s", cause(err))
	}
	return nil, err
}

// Stop removes the schedule, ends its round, and deletes all that the store has of the watch.
func (w *Watch) Stop(ctx context.Context) error {
	described, err := w.handle(ctx).Describe(ctx)
	if err == nil {
		err = w.handle(ctx).Delete(ctx)
	}
	if err != nil {
		return err
	}
	for _, run := range described.Info.RunningWorkflows {
		err := w.client.TerminateWorkflow(ctx, run.WorkflowID, "", "the watch was stopped")
		if _, ended := errors.AsType[*serviceerror.NotFound](err); err != nil && !ended {
			return err
		}
	}
	return w.archive().remove(ctx, planKey)
}
