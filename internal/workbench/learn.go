package workbench

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/browser"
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
	address := liveAddress(request.Pages)
	request.Session.Origin = cmp.Or(request.Session.Origin, browser.Origin(address))
	result.Discovery, err = cssleuth.Discover(ctx, request.DiscoverRequest)
	switch {
	case err == nil:
		result.Discovery.Recipe.URL = cmp.Or(result.Discovery.Recipe.URL, address)
	case errors.Is(err, cssleuth.ErrNoSelector), errors.Is(err, cssleuth.ErrLowConfidence):
		result.Error, err = err.Error(), nil
	}
	return result, err
}

// liveAddress returns the address that the first live page was asked for at. That is its
// name: its URL is where redirects and steps led.
func liveAddress(pages []cssleuth.TrainingPage) string {
	for _, training := range pages {
		switch source := training.Source; {
		case source.URL == "" || source.HTML == "":
		case browser.Origin(source.Name) != "":
			return source.Name
		default:
			return source.URL
		}
	}
	return ""
}
