package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/page"
)

const (
	// mostLists is how many pages are loaded only for their links.
	mostLists = 3
	// spareLoads is how many pages may turn out unlike, beyond one for each that is wanted.
	spareLoads = 4
)

// Samples returns a finder of pages like a live one, among its links and theirs. It
// obeys robots.txt, and loads at most perHost pages at once.
func Samples(count, perHost int) learn.SampleFinder {
	return func(ctx context.Context, site learn.Site) ([]*load.Document, []string) {
		s, err := newSampler(site, count, perHost)
		if err != nil {
			return nil, []string{"no samples were taken: the page's address cannot be read"}
		}
		s.search(ctx)
		return s.taken, s.notices(ctx)
	}
}

func newSampler(site learn.Site, count, perHost int) (*sampler, error) {
	model, err := weburl.Parse(site.Page.URL())
	s := &sampler{Site: site, model: model, wanted: count, seen: map[string]bool{}, crawl: New(Options{
		Concurrency: perHost, PerHost: perHost, Retries: 1, Backoff: 500 * time.Millisecond, GetRobots: site.Get,
	})}
	for _, address := range site.Known {
		address, _, _ = strings.Cut(address, "#")
		s.seen[address] = true
	}
	return s, err
}

type sampler struct {
	learn.Site
	crawl  *Crawl
	model  *url.URL
	wanted int
	// seen has the addresses that are queued or loaded, and candidates those queued, likeliest first.
	seen       map[string]bool
	candidates []link
	taken      []*load.Document
	// listed is true if the candidates are a list's links, and no others are looked for.
	listed bool

	loaded, unlike, disallowed int
	failure                    error // the first
}

// search tries the addresses of the same pattern, then looks for more on the page's
// lists, and only then tries those that are less alike.
func (s *sampler) search(ctx context.Context) {
	lists := s.queueLinks(s.Page)
	slices.SortStableFunc(lists, func(a, b link) int { return b.listPromise(s.model) - a.listPromise(s.model) })
	s.tryCandidates(ctx, samePattern)
	visited := 0
	for _, list := range lists {
		if visited == mostLists || s.done(ctx) {
			break
		}
		if !s.seen[list.String()] {
			s.seen[list.String()] = true
			visited++
			// A list is not brought to where a training page was, so it takes no such steps.
			if d := (&load.Document{Source: load.URL(list.String()), Paged: true}); s.note(s.visit(ctx, s.crawl.Queue(d.Source.URL), d)) {
				s.queueLinks(d.Page)
				s.tryCandidates(ctx, samePattern)
			}
		}
	}
	s.tryCandidates(ctx, sameDepth)
}

func (s *sampler) done(ctx context.Context) bool {
	return len(s.taken) == s.wanted || s.loaded >= 2*s.wanted+mostLists+spareLoads || ctx.Err() != nil
}

// queueLinks queues a page's links that are like the model, and returns the others.
func (s *sampler) queueLinks(p *page.Page) (others []link) {
	for _, l := range safeLinks(p, s.model) {
		if likeness(s.model, l.URL) == unlike {
			others = append(others, l)
		} else if !s.seen[l.String()] {
			s.seen[l.String()], s.candidates = true, append(s.candidates, l)
		}
	}
	slices.SortStableFunc(s.candidates, func(a, b link) int { return likeness(s.model, b.URL) - likeness(s.model, a.URL) })
	return others
}

// tryCandidates loads, a few at a time, those that have at least some likeness.
func (s *sampler) tryCandidates(ctx context.Context, least int) {
	for !s.done(ctx) {
		var documents []*load.Document
		for len(documents) < min(s.wanted-len(s.taken), s.crawl.opts.PerHost) && len(s.candidates) > 0 && likeness(s.model, s.candidates[0].URL) >= least {
			documents, s.candidates = append(documents, &load.Document{Source: load.URL(s.candidates[0].String())}), s.candidates[1:]
		}
		if len(documents) == 0 {
			return
		}
		failures := make([]error, len(documents))
		var loading sync.WaitGroup
		for i, d := range documents {
			visit := s.crawl.Queue(d.Source.URL)
			loading.Go(func() { failures[i] = s.visit(ctx, visit, d) })
		}
		loading.Wait()
		for i, d := range documents {
			if s.note(failures[i]) {
				s.consider(d)
			}
		}
	}
}

func (s *sampler) visit(ctx context.Context, visit *Visit, d *load.Document) error {
	err := visit.Run(ctx, func() string { return d.Source.URL }, func() error { return s.Load(ctx, d) })
	if err == nil && browser.Origin(d.Page.URL()) != browser.Origin(s.Page.URL()) {
		err = errors.New("it leads to another site")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", d.Source, err)
	}
	return nil
}

// note counts a visit, and reports whether it gave a page.
func (s *sampler) note(err error) bool {
	if errors.Is(err, ErrDisallowed) {
		s.disallowed++
	} else if s.loaded++; s.failure == nil {
		s.failure = err
	}
	return err == nil
}

func (s *sampler) consider(d *load.Document) {
	if !s.listed {
		s.queueLinks(d.Page)
	}
	redirected := d.Page.URL() != d.Source.URL
	switch {
	case redirected && s.seen[d.Page.URL()]:
	case similarity.SameTemplate(s.Page.Root(), d.Page.Root()):
		s.seen[d.Page.URL()], s.taken = true, append(s.taken, d)
	default:
		s.unlike++
	}
}

func (s *sampler) notices(ctx context.Context) (notices []string) {
	for _, d := range s.taken {
		notices = append(notices, "took the sample "+d.Source.String())
	}
	if len(s.taken) == s.wanted {
		return notices
	}
	short := fmt.Sprintf("found %d of the %d pages like %s that were asked for", len(s.taken), s.wanted, load.WithoutCredentials(s.Page.URL()))
	if s.disallowed > 0 {
		short += fmt.Sprintf("; robots.txt disallows %d", s.disallowed)
	}
	if s.unlike > 0 {
		short += fmt.Sprintf("; %d had other markup", s.unlike)
	}
	if s.failure != nil {
		short += fmt.Sprintf("; not all could be used (%v)", s.failure)
	}
	return append(notices, short+"; you can name more samples yourself"+fault.Cite(ctx, fault.Sample))
}
