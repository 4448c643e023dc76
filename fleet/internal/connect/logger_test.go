package connect

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/temporal"
)

func TestTheLoggerShowsWhatAUserCanActOnOnce(t *testing.T) {
	var out strings.Builder
	now := time.Now()
	l := newLogger(&out, "server:7233")
	l.now = func() time.Time { return now }

	l.Info("Started Worker")
	l.Warn("RecordActivityHeartbeat with error", "Error", context.Canceled)
	l.Warn("RecordActivityHeartbeat with error", "Error", serviceerror.NewNotFound("workflow execution already completed"))
	l.Error("Activity error.", "Error", temporal.NewNonRetryableApplicationError("bad recipe", "", nil))
	for attempt := range 100 {
		now = now.Add(time.Minute)
		l.Warn("Failed to poll for task.", "WorkerType", "ActivityWorker", "Error", serviceerror.NewUnavailable("connection refused"))
		l.Warn("Failed to send heartbeat", "Error", serviceerror.NewDeadlineExceeded("late"))
		l.Error("Activity error.", "ActivityType", "Fetch", "Attempt", attempt, "Error", errors.New("disk\x1b[2J full"))
	}
	now = now.Add(time.Hour)
	l.Warn("Failed to poll for task.", "Error", serviceerror.NewUnavailable("connection refused"))

	const away = "warning: Temporal at server:7233 does not answer; trying again\n"
	if want := away + `warning: Activity error: Fetch: disk\x1b[2J full` + "\n" + away; out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}
