package stop

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestRunDoesNotWaitForCancelledWork(t *testing.T) {
	for _, blocks := range []bool{true, false} {
		ctx, cancel := context.WithCancel(t.Context())
		got, err := Run(ctx, func() (int, error) {
			if cancel(); blocks {
				<-t.Context().Done()
			}
			return 7, nil
		})
		if got != 0 || !errors.Is(err, context.Canceled) {
			t.Errorf("blocks %v: got %d, %v", blocks, got, err)
		}
	}
}

func TestRunHandsOverResultsAndPanics(t *testing.T) {
	if got, err := Run(t.Context(), func() (int, error) { return 7, io.EOF }); got != 7 || !errors.Is(err, io.EOF) {
		t.Errorf("got %d, %v", got, err)
	}
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.HasPrefix(cause, "broken") || !strings.Contains(cause, "stop_test.go") {
			t.Errorf("recovered %q", cause)
		}
	}()
	_, _ = Run(t.Context(), func() (int, error) { panic("broken") })
}
