package job

import (
	"fmt"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/cssleuth/cssleuth/fleet/internal/machine"
)

// These names are in stored histories. A change to the workflows' commands needs workflow.GetVersion.
const (
	jobWorkflow  = "cssleuth.extract"
	laneWorkflow = "cssleuth.lane"
	partActivity = "cssleuth.read"

	// partsPerRun keeps a lane's history near 130 events, of the 51,200 that Temporal allows.
	partsPerRun = 20
)

// A Lane is the parts of some hosts, which are read in turn.
type Lane struct {
	Number int `json:"number"`
	Parts  int `json:"parts"`
	// Pages is how many it can load at once.
	Pages int `json:"pages"`
}

// A Plan starts a job.
type Plan struct {
	Place
	Lanes []Lane `json:"lanes"`
}

// A Position is a lane at its next part.
type Position struct {
	Place
	Lane Lane `json:"lane"`
	Next int  `json:"next"`
	// Done counts the parts before it.
	Done Counts `json:"done"`
}

// Width makes it [machine.Wide].
func (p Position) Width() int { return p.Lane.Pages }

// runJob ends at the first lane that fails, and Temporal then ends the others.
func runJob(ctx workflow.Context, plan Plan) (total Counts, err error) {
	ended := workflow.NewSelector(ctx)
	for _, lane := range plan.Lanes {
		id := fmt.Sprintf("%s/%s/%d", workflow.GetInfo(ctx).WorkflowExecution.ID, plan.Folder, lane.Number)
		child := workflow.ExecuteChildWorkflow(workflow.WithWorkflowID(ctx, id), laneWorkflow, Position{Place: plan.Place, Lane: lane})
		ended.AddFuture(child, func(f workflow.Future) {
			var counts Counts
			err = f.Get(ctx, &counts)
			total = total.plus(counts)
		})
	}
	for range plan.Lanes {
		if ended.Select(ctx); err != nil {
			break
		}
	}
	return total, err
}

func runLane(ctx workflow.Context, at Position) (Counts, error) {
	reading := workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 30 * 24 * time.Hour, // A list can be very long; heartbeats tell of a dead worker.
		HeartbeatTimeout:    machine.HeartbeatTimeout,
		// Attempts are bounded, or a page that kills its worker would go round the fleet for ever.
		RetryPolicy: &temporal.RetryPolicy{MaximumInterval: time.Minute, MaximumAttempts: 20},
	})
	for first := at.Next; at.Next < at.Lane.Parts; at.Next++ {
		if at.Next-first == partsPerRun {
			return Counts{}, workflow.NewContinueAsNewError(ctx, laneWorkflow, at)
		}
		if err := workflow.ExecuteActivity(reading, partActivity, at).Get(ctx, &at.Done); err != nil {
			return at.Done, err
		}
	}
	return at.Done, nil
}
