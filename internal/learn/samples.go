package learn

import (
	"context"
	"crypto/sha256"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/internal/load/obstacle"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A SampleFinder loads pages like a site's page, and says what it did.
type SampleFinder func(context.Context, Site) (samples []*load.Document, notices []string)

// A Site is a live training page, and the means to load its neighbours in the same session.
type Site struct {
	Page *page.Page
	// Known are the addresses of the pages that are loaded already.
	Known []string
	// Load gives a document its page, as it is done for any sample.
	Load func(context.Context, *load.Document) error
	Get  func(ctx context.Context, address string) (status int, body []byte, err error)
}

// loadSamples loads the pages without examples, once the training pages have shown how.
func (s *search) loadSamples(ctx context.Context) error {
	scripted := sync.OnceValue(func() bool { return s.needsScripts(ctx) })
	for i, d := range s.documents {
		if len(s.Pages[i].wanted().texts()) == 0 && s.Describe == "" {
			if err := s.runScripts(ctx, d, scripted); err != nil {
				return err
			}
		}
	}
	documents, failures := make([]*load.Document, len(s.Samples)), make([]error, len(s.Samples))
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var loading sync.WaitGroup
	for i, source := range s.Samples {
		if source.Name == "" && source.URL == "" {
			source.Name = fmt.Sprintf("sample %d", i+1)
		}
		documents[i] = &load.Document{Source: source, Extends: s.Extend}
		slots := cores
		if source.Remote() {
			slots = s.pages.Tabs
		}
		slots <- struct{}{}
		loading.Go(func() {
			failures[i] = s.loadSample(ctx, documents[i], scripted)
			<-slots
		})
	}
	loading.Wait()
	s.keepSamples(ctx, documents, failures)
	if s.FindSamples != nil {
		found, notices := s.FindSamples(ctx, s.site(scripted))
		s.notices = append(s.notices, notices...)
		s.keepSamples(ctx, found, make([]error, len(found)))
	}
	return ctx.Err()
}

func (s *search) site(scripted func() bool) Site {
	first := s.documents[slices.IndexFunc(s.documents, func(d *load.Document) bool { return d.Source.Remote() })]
	logsIn := first.BehindLogin() || slices.ContainsFunc(first.Steps, func(step recipe.Step) bool { return step.Secret != "" })
	site := Site{Page: first.Page, Get: s.pages.Get, Load: func(ctx context.Context, d *load.Document) error {
		// A secret is not for wherever a link leads, and the session is logged in by now.
		d.Extends, d.Paged = s.Extend, d.Paged || logsIn
		return s.loadSample(ctx, d, scripted)
	}}
	for _, d := range slices.Concat(s.documents, s.unlabelled) {
		site.Known = append(site.Known, d.Source.URL, d.Page.URL())
	}
	return site
}

func (s *search) loadSample(ctx context.Context, d *load.Document, scripted func() bool) error {
	if err := d.Parse(ctx); err != nil {
		return err
	}
	if err := s.pages.Showing(ctx, d, load.Wanted{}, func() error { return nil }); err != nil {
		return err
	}
	if err := s.runScripts(ctx, d, scripted); err != nil {
		return err
	}
	// A login form is no wall to somebody who is learning its fields.
	if wall := obstacle.On(d.Page); wall != "" && wall != obstacle.On(s.documents[0].Page) {
		return fmt.Errorf("it is %s", wall)
	}
	return nil
}

// runScripts renders a saved page, which has no examples to wait for, if the training pages needed that.
func (s *search) runScripts(ctx context.Context, d *load.Document, scripted func() bool) error {
	if s.Static || d.Source.Remote() || d.Page.Rendered() || !scripted() || !load.HasScripts(d.Page) {
		return nil
	}
	return s.pages.Offline(ctx, d, func(*page.Page) bool { return true })
}

// needsScripts reports whether some example is on its page only once the scripts have run.
func (s *search) needsScripts(ctx context.Context) bool {
	for i, d := range s.documents {
		if d.Page.Rendered() {
			if raw := s.pages.Raw(ctx, d); raw == nil || !present(raw, s.Pages[i].wanted().texts()) {
				return true
			}
		}
	}
	return false
}

// keepSamples keeps those that were loaded, each page once.
func (s *search) keepSamples(ctx context.Context, documents []*load.Document, failures []error) {
	if len(documents) == 0 {
		return
	}
	seen := map[[sha256.Size]byte]bool{}
	for _, d := range slices.Concat(s.documents, s.unlabelled) {
		seen[d.Identity()] = true
	}
	for i, d := range documents {
		if name := d.Source.String(); failures[i] != nil {
			s.notices = append(s.notices, fmt.Sprintf("%s is left out of the samples: %s", name, strings.TrimPrefix(fault.Explain(ctx, failures[i]), name+": ")))
		} else if identity := d.Identity(); !seen[identity] {
			seen[identity], s.unlabelled = true, append(s.unlabelled, d)
			for _, notice := range d.Notices {
				s.notices = append(s.notices, name+": "+notice)
			}
			d.Notices = nil // they are not to be repeated if it becomes a training page
		}
	}
}

// sampleName is a source as its user wrote it, without credentials.
func sampleName(source load.Source) string {
	if source.Name == "-" {
		return source.Name
	}
	return source.String()
}
