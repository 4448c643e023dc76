package stop

import (
	"context"
	"time"
)

// Sleep waits for a time or for the context's end, and returns the context's error.
func Sleep(ctx context.Context, length time.Duration) error {
	if length > 0 {
		select {
		case <-time.After(length):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
