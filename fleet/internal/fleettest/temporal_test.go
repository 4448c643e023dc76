package fleettest_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/cssleuth/cssleuth/fleet/internal/connect"
	"github.com/cssleuth/cssleuth/fleet/internal/fleettest"
	"github.com/cssleuth/cssleuth/internal/base/fault"
)

func TestAWorkflowOutlivesARestart(t *testing.T) {
	server := fleettest.Temporal(t)
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	run, err := server.Client().ExecuteWorkflow(ctx, client.StartWorkflowOptions{TaskQueue: "idle"}, "Waiting")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := connect.Local(ctx, server.Address, "absent"); !errors.Is(err, fault.ErrUnreachable) || !strings.Contains(err.Error(), `no namespace "absent"`) {
		t.Errorf("got %v, want a missing namespace", err)
	}
	server.Stop()
	if _, err := connect.Local(ctx, server.Address, ""); !errors.Is(err, fault.ErrUnreachable) || !strings.Contains(err.Error(), "nothing listens there; start a server") {
		t.Errorf("got %v, want a server that is away", err)
	}
	server.Restart()
	if _, err := server.Client().DescribeWorkflow(ctx, run.GetID(), run.GetRunID()); err != nil {
		t.Error(err)
	}
}
