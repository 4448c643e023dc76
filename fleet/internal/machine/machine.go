// Package machine is what one worker lends to every activity: its browser, its guard, its
// environment and its share of the work.
package machine

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/fleet/internal/metrics"
	"github.com/cssleuth/cssleuth/fleet/internal/store"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/netguard"
	"github.com/cssleuth/cssleuth/internal/crawl"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

// Config is what a worker's owner decides.
type Config struct {
	// Allow lists the private addresses that may be loaded, and AllowPrivate turns the guard off.
	Allow        []string
	AllowPrivate bool
	// AllowEnv, if set, lists the only variables that may be read.
	AllowEnv []string
	// Browser is the path of Chromium. The default is the installed one.
	Browser string
	// Store, if set, is the only one. Otherwise each job names its own.
	Store string
	// Gate keeps the limits of hosts across the fleet.
	Gate crawl.Gate
}

// A Machine is safe for concurrent use.
type Machine struct {
	Metrics *metrics.Metrics

	config  Config
	guard   *cssleuth.Guard
	rules   *netguard.Guard
	browser *cssleuth.Browser

	mu     sync.Mutex
	stores map[string]store.Store
}

// New returns a machine, whose browser starts when first needed. It must be closed.
func New(config Config) (m *Machine, err error) {
	m = &Machine{Metrics: metrics.New(), config: config, stores: map[string]store.Store{}}
	if !config.AllowPrivate {
		if m.guard, err = cssleuth.NewGuard(config.Allow...); err != nil {
			return nil, err
		}
		if m.rules, err = netguard.New(config.Allow...); err != nil {
			return nil, err
		}
	}
	m.browser, err = cssleuth.NewBrowser(cssleuth.LoadOptions{Browser: config.Browser, Guard: m.guard})
	return m, err
}

// Close ends the browser.
func (m *Machine) Close() error { return m.browser.Close() }

// Guard returns the rules for addresses, or nil if all are allowed.
func (m *Machine) Guard() *netguard.Guard { return m.rules }

// Context makes loads keep to the fleet's limits, and word their messages as the command line does.
func (m *Machine) Context(ctx context.Context) context.Context {
	if m.config.Gate != nil {
		ctx = crawl.WithGate(ctx, m.config.Gate)
	}
	return fault.WithWording(ctx, cli.FlagWording)
}

// Load returns the options with which this machine loads pages.
func (m *Machine) Load(o Options) (cssleuth.LoadOptions, error) {
	for _, name := range o.variables() {
		if err := m.permit(name); err != nil {
			return cssleuth.LoadOptions{}, err
		}
	}
	options := o.load()
	options.Guard, options.Shared = m.guard, m.browser
	options.AllowEnv = slices.Concat(options.AllowEnv, m.config.AllowEnv)
	return options, nil
}

// Getenv returns a variable that jobs may read.
func (m *Machine) Getenv(name string) (string, error) {
	if err := m.permit(name); err != nil {
		return "", err
	}
	if value := os.Getenv(name); value != "" {
		return value, nil
	}
	return "", fault.Errorf(fault.ErrInput, "the environment variable %q is empty or not set on the worker: export it there", name)
}

func (m *Machine) permit(name string) error {
	upper := strings.ToUpper(name) // Windows ignores case
	switch {
	case slices.Contains(m.config.AllowEnv, name):
	case len(m.config.AllowEnv) > 0, strings.HasPrefix(upper, "TEMPORAL_"), strings.HasPrefix(upper, "AWS_"):
		return fault.Errorf(fault.ErrInput, "the worker keeps the variable %q to itself: to lend it, start the worker with --allow-env %s", name, name)
	}
	return nil
}

// Store returns the store that a job names, or the worker's own if it has one.
func (m *Machine) Store(ctx context.Context, location string) (store.Store, error) {
	location = cmp.Or(m.config.Store, location)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.stores[location] == nil {
		opened, err := store.Open(ctx, location)
		if err != nil {
			return nil, err
		}
		m.stores[location] = opened
	}
	return m.stores[location], nil
}
