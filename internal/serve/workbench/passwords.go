package workbench

import (
	"context"
	"errors"
	"maps"
	"sync"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/load"
)

// passwords are those that the user has typed since the launch. They are in memory only,
// and each is for one origin, so that a stranger's recipe gains nothing by naming one.
type passwords struct {
	mu     sync.Mutex
	values map[variable]string
}

type variable struct{ name, origin string }

// withPasswords returns options under which a recipe's steps type the passwords that the
// user gave, and read no environment variable. Steps of the command line are left to theirs.
func (o Options) withPasswords(options cssleuth.LoadOptions) cssleuth.LoadOptions {
	if len(options.Steps) == 0 {
		options.Secrets = o.passwords.get
	}
	return options
}

func (p *passwords) get(name, origin string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.values[variable{name, origin}]
}

// forgetIfRefused drops a site's passwords if an error is that of a failed login, so that
// a wrong one is never sent twice. It reports whether it did.
func (p *passwords) forgetIfRefused(address string, err error) bool {
	if !errors.Is(err, load.ErrLogin) {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.values, func(v variable, _ string) bool { return v.origin == browser.Origin(address) })
	return true
}

type passwordsRequest struct {
	// URL is an address at the site that they are for.
	URL string `json:"url"`
	// Give has passwords by the names of their variables.
	Give map[string]string `json:"give,omitempty"`
	// Need names the variables to ask about.
	Need []string `json:"need,omitempty"`
}

type lackingPasswords struct {
	Origin  string   `json:"origin"`
	Lacking []string `json:"lacking"`
}

func (p *passwords) keep(_ context.Context, request passwordsRequest) (lackingPasswords, error) {
	answer := lackingPasswords{browser.Origin(request.URL), []string{}}
	if answer.Origin == "" {
		return answer, badInput("a password is for one site: give an address that starts with http:// or https://")
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.values == nil {
		p.values = map[variable]string{}
	}
	for name, value := range request.Give {
		p.values[variable{name, answer.Origin}] = value
	}
	for _, name := range request.Need {
		if p.values[variable{name, answer.Origin}] == "" {
			answer.Lacking = append(answer.Lacking, name)
		}
	}
	return answer, nil
}
