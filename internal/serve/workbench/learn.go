package workbench

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent"
)

type learnRequest struct {
	cssleuth.DiscoverRequest
	// Trace asks for the events, whose views take time to render.
	Trace bool `json:"trace,omitempty"`
}

type learned struct {
	Discovery *cssleuth.Discovery `json:"discovery,omitempty"`
	Events    []json.RawMessage   `json:"events,omitempty"`
	// Error says why there is no discovery.
	Error string `json:"error,omitempty"`
}

func (o Options) learn(ctx context.Context, request learnRequest) (result learned, err error) {
	request.Model = o.Model
	if request.Trace {
		request.OnEvent = func(event agent.Event) {
			if encoded, err := json.Marshal(event); err == nil {
				result.Events = append(result.Events, encoded)
			}
		}
	}
	result.Discovery, err = cssleuth.DiscoverPortrayed(ctx, request.DiscoverRequest)
	if errors.Is(err, cssleuth.ErrNoSelector) || errors.Is(err, cssleuth.ErrLowConfidence) {
		result.Error, err = err.Error(), nil
	}
	return result, err
}
