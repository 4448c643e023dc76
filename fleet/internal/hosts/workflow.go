package hosts

import (
	"context"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
)

const (
	workflowName = "hosts"
	updateName   = "report"
	// reportsPerRun is well under Temporal's 2,000 updates, and keeps a replay short.
	reportsPerRun = 100
	// taskTimeout bounds how long the ledger stalls when the worker that runs it is killed.
	taskTimeout = 5 * time.Second
)

var registration = workflow.RegisterOptions{Name: workflowName}

// Register lets a worker keep the ledger.
func Register(registry worker.Registry) {
	registry.RegisterWorkflowWithOptions(keepLedger, registration)
}

func workflowID(taskQueue string) string { return "cssleuth-hosts-" + taskQueue }

// keepLedger answers reports until nothing in the ledger holds any more.
func keepLedger(ctx workflow.Context, l ledger, limit int) error {
	reports := 0
	err := workflow.SetUpdateHandler(ctx, updateName, func(ctx workflow.Context, r report) ([]grant, error) {
		reports++
		return l.apply(workflow.Now(ctx), r), nil
	})
	if err != nil {
		return err
	}
	long := func() bool { return reports >= limit || workflow.GetInfo(ctx).GetContinueAsNewSuggested() }
	// The first wait is for the report that the start came with.
	for wait := time.Second; wait > 0 && !long(); wait = l.lasts(workflow.Now(ctx)) {
		if _, err := workflow.AwaitWithTimeout(ctx, wait, long); err != nil {
			return err
		}
	}
	if err := workflow.Await(ctx, func() bool { return workflow.AllHandlersFinished(ctx) }); err != nil {
		return err
	}
	if l.lasts(workflow.Now(ctx)) > 0 {
		return workflow.NewContinueAsNewError(ctx, workflowName, l, limit)
	}
	return nil
}

// An exchange gives a report to the ledger. If it fails, the report may have counted or may yet count.
type exchange func(context.Context, report) ([]grant, error)

// overTemporal starts the ledger if it is not running, with a limit of reports for each run.
func overTemporal(c client.Client, taskQueue string, limit int) exchange {
	return func(ctx context.Context, r report) (grants []grant, err error) {
		update, err := c.UpdateWithStartWorkflow(ctx, client.UpdateWithStartWorkflowOptions{
			StartWorkflowOperation: c.NewWithStartWorkflowOperation(client.StartWorkflowOptions{
				ID: workflowID(taskQueue), TaskQueue: taskQueue, WorkflowTaskTimeout: taskTimeout,
				WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
			}, workflowName, ledger{}, limit),
			UpdateOptions: client.UpdateWorkflowOptions{UpdateName: updateName, Args: []any{r}, WaitForStage: client.WorkflowUpdateStageCompleted},
		})
		if err == nil {
			err = update.Get(ctx, &grants)
		}
		return grants, err
	}
}
