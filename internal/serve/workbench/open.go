package workbench

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/page"
)

type openRequest struct {
	URL string `json:"url,omitempty"`
	// Name and Data are those of a dropped file.
	Name   string `json:"name,omitempty"`
	Data   []byte `json:"data,omitempty"`
	Launch bool   `json:"launch,omitempty"`
	// Recipe has the steps to take at URL. Via is the recipe whose link led there.
	Recipe json.RawMessage `json:"recipe,omitempty"`
	Via    json.RawMessage `json:"via,omitempty"`
	cssleuth.LoadOptions
}

// opened is empty if the launch had no source.
type opened struct {
	Name    string          `json:"name,omitempty"`
	URL     *string         `json:"url,omitempty"`
	Source  cssleuth.Source `json:"source,omitzero"`
	Picture string          `json:"picture,omitempty"`
	Notices []string        `json:"notices,omitzero"`
}

func (o Options) open(ctx context.Context, request openRequest) (opened, error) {
	var source cssleuth.Source
	switch address := strings.TrimSpace(request.URL); {
	case request.Launch && o.Launch == nil:
		return opened{}, nil
	case request.Launch:
		source = *o.Launch
	case request.Data != nil:
		source = cssleuth.FromBytes(request.Data)
		source.Name = request.Name
	case address == "":
		return opened{}, badInput("give the url of a page, or the name and data of a saved one")
	default:
		source = cssleuth.FromURL(address)
	}
	portrait, err := o.portray(ctx, source, request)
	if errors.Is(err, page.ErrEmpty) {
		return opened{}, badInput("it is empty: check the address, or save the page again")
	}
	if err != nil {
		return opened{}, err
	}
	if what := otherThanPage(portrait.Source.HTML); what != "" {
		return opened{}, badInput("it is %s, not a web page: open the page that shows the values", what)
	}
	return opened{portrait.Source.Name, &portrait.Source.URL, portrait.Source, portrait.Picture, portrait.Notices}, nil
}
