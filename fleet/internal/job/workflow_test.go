package job

import (
	"compress/gzip"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/cssleuth/cssleuth/fleet/internal/fleettest"
	"github.com/cssleuth/cssleuth/fleet/internal/machine"
)

var save = flag.String("save", "", "add the histories of TestALongLaneContinuesAsNew to testdata, under this name")

func TestALongLaneContinuesAsNew(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	temporal, err := client.NewClientFromExistingWithContext(ctx, fleettest.Temporal(t).Client(), client.Options{Identity: "test"})
	if err != nil {
		t.Fatal(err)
	}
	defer temporal.Close()
	options, err := machine.WorkerOptions(2)
	if err != nil {
		t.Fatal(err)
	}
	w := worker.New(temporal, "jobs", options)
	registerWorkflows(w)
	w.RegisterActivityWithOptions(func(_ context.Context, at Position) (Counts, error) {
		if at.Done.Sources != at.Next {
			return Counts{}, machine.Permanent(fmt.Errorf("part %d came after %d", at.Next, at.Done.Sources))
		}
		return at.Done.plus(Counts{Sources: 1}), nil
	}, activity.RegisterOptions{Name: partActivity})
	if err := w.Start(); err != nil {
		t.Fatal(err)
	}
	defer w.Stop()

	plan := Plan{Place{"store", "jobs/a"}, []Lane{{0, partsPerRun + 2, 1}, {1, 1, 1}}}
	run, err := temporal.ExecuteWorkflow(ctx, client.StartWorkflowOptions{ID: "job", TaskQueue: "jobs"}, jobWorkflow, plan)
	var total Counts
	if err == nil {
		err = run.Get(ctx, &total)
	}
	if err != nil || total.Sources != partsPerRun+3 {
		t.Fatalf("got %+v, %v", total, err)
	}
	last := fleettest.History(t, temporal, "job/jobs/a/0", "")
	first := last.GetEvents()[0].GetWorkflowExecutionStartedEventAttributes().GetContinuedExecutionRunId()
	if first == "" {
		t.Fatal("the lane had one run")
	}
	if *save != "" {
		saveHistory(t, "job", fleettest.History(t, temporal, "job", ""))
		saveHistory(t, "lane-first", fleettest.History(t, temporal, "job/jobs/a/0", first))
		saveHistory(t, "lane-last", last)
	}
}

func saveHistory(t *testing.T, name string, h *history.History) {
	data, err := temporalproto.CustomJSONMarshalOptions{}.Marshal(h)
	file, createErr := os.Create(fmt.Sprintf("testdata/%s-%s.json.gz", *save, name))
	packer := gzip.NewWriter(file)
	_, writeErr := packer.Write(data)
	if err := errors.Join(err, createErr, writeErr, packer.Close(), file.Close()); err != nil {
		t.Fatal(err)
	}
}

// A job that one release has started goes on under the next.
func TestStoredHistoriesReplay(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.json.gz")
	if len(paths) < 3 {
		t.Fatalf("the histories are %q", paths)
	}
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = file.Close() })
		unpacked, err := gzip.NewReader(file)
		if err != nil {
			t.Fatal(err)
		}
		h, err := client.HistoryFromJSON(unpacked, client.HistoryJSONOptions{})
		if err != nil {
			t.Fatal(err)
		}
		replayer := worker.NewWorkflowReplayer()
		registerWorkflows(replayer)
		original := worker.ReplayWorkflowHistoryOptions{OriginalExecution: workflow.Execution{ID: "job"}}
		if err := replayer.ReplayWorkflowHistoryWithOptions(nil, h, original); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}
