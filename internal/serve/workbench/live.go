package workbench

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/recipe"
)

// portray loads a page by the way that extraction takes to it.
func (o Options) portray(ctx context.Context, source cssleuth.Source, request openRequest) (*cssleuth.Portrait, error) {
	own, ownErr := wayOf(request.Recipe)
	via, viaErr := wayOf(request.Via)
	if err := cmp.Or(ownErr, viaErr); err != nil {
		return nil, inputError{err}
	}
	if own != nil && len(own.Steps) > 0 {
		if request.Static || request.Session.Tab {
			return nil, badInput("steps need a browser of the workbench's own, and it was started without one: start it again with one")
		}
		request.Steps = nil // those of the command line
	}
	portrait, err := cssleuth.Portray(ctx, cssleuth.PortraitRequest{
		Source: source, Recipe: own, Via: via, LoadOptions: o.withPasswords(request.LoadOptions),
	})
	switch {
	case o.passwords.forgetIfRefused(source.URL, err):
		return nil, badInput("the login at %s did not succeed, so the password is forgotten: check the user name, and try again", browser.Origin(source.URL))
	case errors.Is(err, browser.ErrStep):
		return nil, badInput("%s", strings.Replace(err.Error(), browser.ErrStep.Error()+": ", "", 1))
	}
	return portrait, err
}

// wayOf reads what a recipe says of reaching its page, which it may say before it has a field.
func wayOf(written json.RawMessage) (*recipe.Recipe, error) {
	var keys map[string]any
	if len(written) > 0 && json.Unmarshal(written, &keys) != nil {
		return nil, errors.New("the recipe has to be a JSON object")
	}
	if keys == nil {
		return nil, nil //nolint:nilnil // A page may be opened without a recipe.
	}
	maps.DeleteFunc(keys, func(key string, _ any) bool {
		return !slices.Contains([]string{"url", "session", "parameters", "steps"}, key)
	})
	keys["version"], keys["fields"] = 1, map[string]recipe.Rule{"page": {Selector: "html"}}
	text, err := json.Marshal(keys)
	if err != nil {
		return nil, err
	}
	r, err := recipe.Parse(text)
	if err != nil {
		return nil, err
	}
	return r.Bind(nil)
}

type stepRequest struct {
	Source cssleuth.Source `json:"source"`
	Place  int             `json:"place"`
}

type stepFound struct {
	learn.Use
	// Variable is a name for the password, if the control takes one.
	Variable string `json:"variable,omitempty"`
}

func stepAt(_ context.Context, request stepRequest) (*stepFound, error) {
	p, err := read(request.Source)
	if err != nil {
		return nil, err
	}
	elements := p.Elements()
	if request.Place < 0 || request.Place >= len(elements) {
		return nil, badInput("the page has no element %d: open it again", request.Place)
	}
	use, err := learn.UseOf(p, elements[request.Place])
	if err != nil {
		return nil, err
	}
	found := &stepFound{Use: use}
	if use.Secret {
		found.Variable = variableFor(request.Source.URL)
	}
	return found, nil
}

// variableFor names a password after its site, as in SHOP_EXAMPLE_PASSWORD.
func variableFor(address string) string {
	site := "site"
	if u, err := url.Parse(address); err == nil && net.ParseIP(u.Hostname()) == nil {
		site = strings.TrimPrefix(u.Hostname(), "www.")
	}
	words := strings.FieldsFunc(strings.ToUpper(site), func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') })
	if len(words) == 0 || words[0][0] <= '9' {
		words = slices.Insert(words, 0, "SITE")
	}
	return strings.Join(append(words, "PASSWORD"), "_")
}
