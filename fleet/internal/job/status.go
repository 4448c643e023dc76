package job

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	history "go.temporal.io/api/workflow/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/converter"

	"github.com/cssleuth/cssleuth/fleet/internal/machine"
	"github.com/cssleuth/cssleuth/fleet/internal/store"
)

// The states of a job.
const (
	Running   = "running"
	Finished  = "finished"
	Cancelled = "cancelled"
	Failed    = "failed"
)

const placeMemo = "place"

var errNoJob = errors.New("there is no job")

// A Status says how a job stands.
type Status struct {
	ID      string    `json:"id"`
	State   string    `json:"state"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`
	// Total is the number of its sources, and Done counts those that have been read.
	Total int    `json:"total"`
	Done  Counts `json:"done"`
	// Stored is where its results are, until they have been written.
	Stored string `json:"stored,omitempty"`
	// Problem says why it has failed, or does not go on.
	Problem string `json:"problem,omitempty"`
}

// A Job is one that was started.
type Job struct {
	Status
	client     *Client
	run, queue string
	folder
	// spec is nil if the store no longer has the job.
	spec *spec
}

// Find returns the latest job with an ID.
func (c *Client) Find(ctx context.Context, id string) (*Job, error) {
	info, err := c.describe(ctx, id, "")
	if err != nil {
		return nil, err
	}
	return c.open(ctx, info)
}

func (c *Client) describe(ctx context.Context, id, run string) (*history.WorkflowExecutionInfo, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	found, err := c.Temporal.DescribeWorkflow(ctx, id, run)
	if _, missing := errors.AsType[*serviceerror.NotFound](err); missing || err == nil && found.RawResponse.GetWorkflowExecutionInfo().GetType().GetName() != jobWorkflow {
		return nil, fmt.Errorf("%w %s: cssleuth-fleet status lists them", errNoJob, id)
	}
	if err != nil {
		return nil, unreachable(err)
	}
	return found.RawResponse.GetWorkflowExecutionInfo(), nil
}

// List returns the running jobs and the latest others, in Temporal's order.
func (c *Client) List(ctx context.Context) (jobs []*Job, err error) {
	running, err := c.list(ctx, "=", mostRunning)
	if err != nil {
		return nil, err
	}
	ended, err := c.list(ctx, "!=", mostEnded)
	for _, info := range append(running, ended...) {
		j, err := c.open(ctx, info)
		if err != nil { // One store that is out of reach does not hide the other jobs.
			j.Problem = err.Error()
		}
		jobs = append(jobs, j)
	}
	return jobs, err
}

const mostRunning, mostEnded = 1000, 10

// list returns the task queue's jobs whose status is, or is not, that of running.
func (c *Client) list(ctx context.Context, is string, most int32) ([]*history.WorkflowExecutionInfo, error) {
	found, err := c.Temporal.ListWorkflow(ctx, &workflowservice.ListWorkflowExecutionsRequest{
		PageSize: most, Query: fmt.Sprintf("WorkflowType = %q AND TaskQueue = %q AND ExecutionStatus %s 'Running'", jobWorkflow, c.TaskQueue, is),
	})
	return found.GetExecutions(), unreachable(err)
}

// open returns what Temporal knows of a job even with an error, which is the store's.
func (c *Client) open(ctx context.Context, info *history.WorkflowExecutionInfo) (*Job, error) {
	j := &Job{client: c, run: info.GetExecution().GetRunId(), queue: info.GetTaskQueue()}
	j.ID, j.State, j.Started = info.GetExecution().GetWorkflowId(), stateOf(info), info.GetStartTime().AsTime()
	if j.State != Running {
		j.Ended = info.GetCloseTime().AsTime()
	}
	var place Place
	err := converter.GetDefaultDataConverter().FromPayload(info.GetMemo().GetFields()[placeMemo], &place)
	if j.folder = (folder{c.Store, place.Folder}); err == nil && !c.Elsewhere && place.Store != c.Store.String() {
		j.store, err = store.Open(ctx, place.Store)
	}
	if err != nil {
		return j, fmt.Errorf("the job %s: %w", j.ID, err)
	}
	s, err := j.folder.spec(ctx)
	if err == nil {
		j.spec, j.Total, j.Stored = s, s.Sources, place.Store+"/"+place.Folder
	} else if !isMissing(err) {
		return j, fmt.Errorf("the job %s: %w", j.ID, err)
	}
	return j, nil
}

func stateOf(info *history.WorkflowExecutionInfo) string {
	switch info.GetStatus() {
	case enums.WORKFLOW_EXECUTION_STATUS_RUNNING:
		return Running
	case enums.WORKFLOW_EXECUTION_STATUS_COMPLETED:
		return Finished
	case enums.WORKFLOW_EXECUTION_STATUS_TERMINATED, enums.WORKFLOW_EXECUTION_STATUS_CANCELED:
		return Cancelled
	default:
		return Failed
	}
}

// Examine fills in how far the job is, and what stops it. It needs no worker.
func (j *Job) Examine(ctx context.Context) (err error) {
	switch {
	case j.Problem != "":
	case j.State == Failed:
		j.Problem = j.failure(ctx).Error()
	case j.State == Running && !j.hasWorker(ctx):
		j.Problem = j.lacksWorker()
	case j.State == Running && j.spec == nil:
		j.Problem = fmt.Sprintf("how far it is cannot be told, since it is not in %s: give its --store", j.store)
	}
	if j.spec != nil {
		j.Done, err = j.counts(ctx)
	} else if j.State == Finished {
		err = unreachable(j.client.Temporal.GetWorkflow(ctx, j.ID, j.run).Get(ctx, &j.Done))
		j.Total = j.Done.Sources
	}
	return err
}

func (j *Job) counts(ctx context.Context) (total Counts, err error) {
	for _, lane := range append([]Lane{{Number: localLane}}, j.spec.Lanes...) {
		var counts Counts
		if err := j.getJSON(ctx, j.countsKey(lane.Number), &counts); err != nil && !isMissing(err) {
			return total, err
		}
		total = total.plus(counts)
	}
	return total, nil
}

func (j *Job) lacksWorker() string {
	return fmt.Sprintf("no worker is on the task queue %q: start one with cssleuth-fleet worker", j.queue)
}

func (j *Job) failure(ctx context.Context) error {
	return machine.Cause(j.client.Temporal.GetWorkflow(ctx, j.ID, j.run).Get(ctx, nil))
}
