package fleettest_test

import (
	"context"
	"testing"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/cssleuth/cssleuth/fleet/internal/connect"
	"github.com/cssleuth/cssleuth/fleet/internal/fleettest"
)

func TestAWorkflowOutlivesARestart(t *testing.T) {
	server := fleettest.Temporal(t)
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	run, err := server.Client().ExecuteWorkflow(ctx, client.StartWorkflowOptions{TaskQueue: "idle"}, "Waiting")
	if err != nil {
		t.Fatal(err)
	}
	server.Stop()
	if _, err := connect.Local(ctx, server.Address, ""); err == nil {
		t.Error("the stopped server answers")
	}
	server.Restart()
	if _, err := server.Client().DescribeWorkflowExecution(ctx, run.GetID(), run.GetRunID()); err != nil {
		t.Error(err)
	}
}
