package cssleuth

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/crawl"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/recipe"
)

// Sitemap yields the pages that a sitemap lists, each once, as sources for [ExtractAll]. It
// may be an index, and gzipped. A page on another site than a live sitemap's is a source
// that fails. An error is the last thing yielded.
func Sitemap(ctx context.Context, sitemap Source, options LoadOptions) iter.Seq2[Source, error] {
	return func(yield func(Source, error) bool) {
		if err := options.check(); err != nil {
			yield(Source{}, err)
			return
		}
		for source, err := range crawl.Sitemap(ctx, sitemap.internal(), options.internal(), DefaultRetries) {
			if !yield(sourceOf(source), err) {
				return
			}
		}
	}
}

// followLimits are those for the links of a single page.
func followLimits(r *recipe.Recipe) crawl.Batch {
	return crawl.Batch{Recipe: r, Concurrency: DefaultPerHost, PerHost: DefaultPerHost, Retries: DefaultRetries}
}

// boundWhole returns a recipe with its parameters filled in, as the one whose session a linked page has.
func (o LoadOptions) boundWhole(r *recipe.Recipe) (*recipe.Recipe, error) {
	o.Steps = nil
	bound, err := o.bind(r, nil)
	if err != nil {
		return nil, err
	}
	return bound.recipe, nil
}

func (r DiscoverRequest) discoverFollowed(ctx context.Context) (*Discovery, error) {
	if r.Extend == nil {
		return nil, fault.Errorf(ErrInput, "a link is followed from a list: give the list's recipe to add to")
	}
	lesson := crawl.Lesson{Written: r.Extend, Link: r.Follow, Samples: r.FindSamples, PerHost: DefaultPerHost}
	var err error
	lesson.Bound, err = r.boundWhole(r.Extend)
	if err := cmp.Or(checkExtraction(r.Extend, r.LoadOptions), err, lesson.Check()); err != nil {
		return nil, err
	}
	if r.Extend, _ = crawl.Part(r.Extend, r.Follow); r.Extend == nil { // the link is not followed yet
		r.Parameters = nil
	}
	found, err := r.learnWith(ctx, lesson.Discover)
	if err != nil {
		return nil, err
	}
	whole, notices, err := lesson.Conclude(found.Recipe)
	if err != nil {
		return nil, err
	}
	found.Recipe, found.Notices, found.follow = whole, append(found.Notices, notices...), r.Follow
	return found, nil
}

// snapshotLinked stores a page for each link that is followed from a stored one.
func (s SnapshotRequest) snapshotLinked(ctx context.Context, r *recipe.Recipe, d *load.Document) (notices []string) {
	s.Name, s.Field, s.Steps = "", nil, nil
	for _, follow := range r.Follow {
		err := crawl.TryLinked(ctx, s.internal(), d, r, follow, func(address string) error {
			s.Follow, s.Source = follow.Link, FromURL(address)
			saved, err := Snapshot(ctx, s)
			if err == nil {
				notices = append(append(notices, "stored a followed page as "+saved.Page), saved.Notices...)
			}
			return err
		})
		if err != nil {
			notices = append(notices, err.Error())
		}
	}
	return notices
}

// repairLinked goes on from a page that works to one for each link that is followed from it.
func (r RepairRequest) repairLinked(ctx context.Context, m *Mending, mended *recipe.Recipe, d *load.Document) {
	r.Steps = nil
	for _, follow := range mended.Follow {
		var declined *Mending
		err := crawl.TryLinked(ctx, r.internal(), d, mended, follow, func(address string) error {
			r.Recipe, r.Follow, r.Source = m.Recipe, follow.Link, FromURL(address)
			linked, err := Repair(ctx, r)
			switch {
			case err != nil:
				return err
			case linked.Status == RepairDeclined:
				declined = cmp.Or(declined, linked)
				return errors.New(strings.Join(linked.Problems, "; "))
			case linked.Status == RepairDone:
				m.Status = RepairDone
			}
			m.Recipe, m.Changes = linked.Recipe, append(m.Changes, linked.Changes...)
			m.Notices = append(append(m.Notices, "a followed page was examined too: "+r.Source.String()), linked.Notices...)
			return nil
		})
		if err != nil && d.Source.URL == "" {
			m.Notices = append(m.Notices, err.Error())
		} else if err != nil {
			m.Status, m.Recipe, m.Problems = RepairDeclined, nil, append(m.Problems, err.Error())
			m.Suggestions = append(m.Suggestions, cmp.Or(declined, new(Mending)).Suggestions...)
			return
		}
	}
}
