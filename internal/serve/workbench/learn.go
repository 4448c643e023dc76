package workbench

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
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
	// The pages that were clicked on are parsed meanwhile, so that the click waits no longer.
	parsed := make([]*page.Page, len(request.Pages))
	var parsing sync.WaitGroup
	for i, training := range request.Pages {
		if len(training.Places) > 0 {
			parsing.Go(func() { parsed[i], _ = read(training.Source) }) // Learning reports a bad source.
		}
	}
	result.Discovery, err = cssleuth.DiscoverPortrayed(ctx, request.DiscoverRequest)
	parsing.Wait()
	if err == nil && len(request.Prefer) == 0 {
		if request.Prefer = passedOver(request.Pages, parsed, result.Discovery.Recipe); len(request.Prefer) > 0 {
			return o.learn(ctx, request)
		}
	}
	if errors.Is(err, cssleuth.ErrNoSelector) || errors.Is(err, cssleuth.ErrLowConfidence) {
		result.Error, err = err.Error(), nil
	}
	return result, err
}

// passedOver returns the classes of a clicked element, if the rule reads a wrapper of it that
// elsewhere wraps something else, as where "Sold out" stands in the place of a price.
func passedOver(pages []cssleuth.TrainingPage, parsed []*page.Page, r *recipe.Recipe) (classes []string) {
	for i, training := range pages {
		for _, field := range r.Fields {
			p, places := parsed[i], training.Places[field.Name]
			if p == nil || len(places) == 0 || field.Attribute != "" {
				continue
			}
			nodes, err := clicked(p, []click{{Place: places[0]}})
			matches, _ := field.Apply(p) // The rule has just been proven.
			if err != nil || slices.ContainsFunc(matches, func(m recipe.Match) bool { return m.Node == nodes[0] }) {
				continue
			}
			own := strings.Fields(page.Attr(nodes[0], "class"))
			if len(own) > 0 && slices.ContainsFunc(matches, func(m recipe.Match) bool { return wrapsOther(m.Node, own) }) {
				for _, class := range own {
					classes = append(classes, "."+class)
				}
			}
		}
	}
	return classes
}

// wrapsOther reports whether an element holds some with classes, but none with one of the given.
func wrapsOther(wrapper *html.Node, classes []string) (other bool) {
	for n := range wrapper.Descendants() {
		for class := range strings.FieldsSeq(page.Attr(n, "class")) {
			if slices.Contains(classes, class) {
				return false
			}
			other = true
		}
	}
	return other
}
