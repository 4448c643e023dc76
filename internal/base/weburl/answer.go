package weburl

import (
	"context"
	"net/http"
)

type answerWatcher struct{}

// WithAnswerWatcher has plain requests tell watch which address answered in the end, and with what header.
func WithAnswerWatcher(ctx context.Context, watch func(address string, header http.Header)) context.Context {
	return context.WithValue(ctx, answerWatcher{}, watch)
}

// Answered tells the context's watcher, if it has one.
func Answered(ctx context.Context, address string, header http.Header) {
	if watch, ok := ctx.Value(answerWatcher{}).(func(string, http.Header)); ok {
		watch(address, header)
	}
}
