package job

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/fleet/internal/machine"
	"github.com/cssleuth/cssleuth/fleet/internal/store"
	"github.com/cssleuth/cssleuth/internal/crawl"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

const (
	// mostLanes fits a byte, and is far below Temporal's limit of 2,000 pending children.
	mostLanes = 255
	// localLane has the files among the sources, which only the client can read.
	localLane = mostLanes
	// orderSize is how many sources one object of the order has.
	orderSize = 1 << 16
	// rememberedHosts get lanes in turn, which spreads a few evenly. Later ones go by their hash.
	rememberedHosts = 16 * mostLanes
)

// partSize is the most sources that are read again when a worker dies.
func (s *spec) partSize() int {
	const quick, slow = 50, 8
	if s.Pages > 1 || len(s.Recipe.Follow) > 0 || s.Delay >= time.Second {
		return max(slow, 2*s.PerHost)
	}
	return max(quick, 4*s.PerHost)
}

// A planner lays out sources in a store. Its memory does not grow with their number.
type planner struct {
	folder
	spec *spec
	// local is the request for files.
	local cssleuth.BatchRequest
	// digest is of the command, so that the same one finds its job again.
	digest hash.Hash

	laneOf  map[string]int
	waiting [mostLanes + 1][]cssleuth.Source
	parts   [mostLanes + 1]int
	widths  [mostLanes]int
	order   []byte
	// counts are those of the files.
	counts Counts
}

// plan stores a run as a job, and returns its ID.
func plan(ctx context.Context, in store.Store, run cli.Run) (id string, f folder, s *spec, err error) {
	r := run.Request
	s = &spec{
		Version: version, Name: cmp.Or(run.Name, "selector"), Recipe: r.Recipe, Pages: r.Pages, Concurrency: r.Concurrency,
		PerHost: r.PerHost, Delay: r.Delay, Retries: r.Retries, IgnoreRobots: r.IgnoreRobots, Shape: run.Shape,
	}
	if s.Load, err = machine.OptionsOf(r.LoadOptions); err != nil {
		return "", f, nil, err
	}
	f = folder{in, "jobs/" + strings.ToLower(rand.Text())}
	p := &planner{folder: f, spec: s, local: r, digest: sha256.New(), laneOf: map[string]int{}}
	if len(r.Recipe.Follow) == 0 && r.Pages == 1 { // Files then lead to no site, so this computer needs no secret.
		p.local.Session.HeaderEnv, p.local.Session.BasicAuthEnv, p.local.Session.CookieFile, p.local.Session.ProxyAuthEnv = nil, "", "", ""
	}
	output, _ := filepath.Abs(run.Path) // At worst, it tells fewer commands apart.
	if err = json.NewEncoder(p.digest).Encode([]any{s, in.String(), output}); err != nil {
		return "", f, nil, err
	}
	listErr := run.Sources(func(next cssleuth.Source, written bool) bool {
		err = p.add(ctx, next, written)
		return err == nil
	})
	if err = cmp.Or(err, listErr, ctx.Err()); err == nil {
		err = p.finish(ctx)
	}
	if err != nil {
		return "", f, nil, errors.Join(err, f.remove(ctx))
	}
	return fmt.Sprintf("%.40s-%x", plainName(strings.TrimSuffix(s.Name, filepath.Ext(s.Name))), p.digest.Sum(nil)[:6]), f, s, nil
}

// plainName is fit to be typed, and for a query of workflows.
func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToLower(name))
}

func (p *planner) add(ctx context.Context, next cssleuth.Source, written bool) error {
	_, _ = fmt.Fprintf(p.digest, "%q %q %s\n", next.Name, next.URL, edition(next))
	if written {
		p.spec.Skipped++
		return nil
	}
	lane := localLane
	if next.URL != "" && next.Path() == "" {
		lane, p.spec.FirstURL = p.lane(browser.Origin(next.URL)), cmp.Or(p.spec.FirstURL, next.URL)
	}
	if p.spec.Sources++; p.spec.Sources == 1 {
		p.spec.FirstLane = lane
	}
	if p.order = append(p.order, byte(lane)); len(p.order) == orderSize { //nolint:gosec // No lane is above 255.
		if err := p.flushOrder(ctx); err != nil {
			return err
		}
	}
	if p.waiting[lane] = append(p.waiting[lane], next); len(p.waiting[lane]) == p.spec.partSize() {
		return p.flush(ctx, lane)
	}
	return nil
}

// edition tells a file from what it was before an edit. Standard input is new each time.
func edition(s cssleuth.Source) string {
	if s.Path() == "" && s.URL == "" {
		return rand.Text()
	}
	if s.Path() == "" {
		return ""
	}
	if info, err := os.Stat(s.Path()); err == nil {
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	return ""
}

// lane keeps a host's sources together, so that no two workers wait for one host.
func (p *planner) lane(origin string) int {
	lane, known := p.laneOf[origin]
	switch {
	case known:
	case len(p.laneOf) < rememberedHosts:
		lane = len(p.laneOf) % mostLanes
		p.laneOf[origin] = lane
	default:
		sum := fnv.New32a()
		_, _ = sum.Write([]byte(origin))
		lane = int(sum.Sum32() % mostLanes)
	}
	return lane
}

func (p *planner) flushOrder(ctx context.Context) error {
	order := p.order
	p.order = nil
	return p.store.Put(ctx, p.orderKey((p.spec.Sources-1)/orderSize), order)
}

func (p *planner) flush(ctx context.Context, lane int) error {
	sources, n := p.waiting[lane], p.parts[lane]
	p.waiting[lane], p.parts[lane] = nil, n+1
	if lane == localLane {
		found, err := read(crawl.WithWhole(ctx, p.spec.whole(lane, n)), p.local, sources, func(int) {})
		if err != nil {
			return err
		}
		p.counts = p.counts.plus(found.counts())
		return errors.Join(p.putResults(ctx, lane, n, found), p.putJSON(ctx, p.countsKey(lane), p.counts))
	}
	part := make([]source, len(sources))
	for i, s := range sources {
		part[i] = source{s.Name, s.URL, s.Parameters()}
	}
	p.widths[lane] = max(p.widths[lane], p.spec.width(part))
	return p.putJSON(ctx, p.sourcesKey(lane, n), part)
}

// width returns how many of a part's pages the limits let load at once.
func (s *spec) width(part []source) (width int) {
	perHost, ofHost := s.PerHost, map[string]int{}
	if s.Delay >= time.Second {
		perHost = 1
	}
	for _, next := range part {
		origin := browser.Origin(next.URL)
		if ofHost[origin]++; ofHost[origin] == 1 && len(s.Recipe.Follow) > 0 {
			width += perHost // for the pages that it leads to
		} else if len(s.Recipe.Follow) == 0 && ofHost[origin] <= perHost {
			width++
		}
	}
	return min(width, s.Concurrency)
}

// whole is the run as a part needs to know it.
func (s *spec) whole(lane, n int) crawl.Whole {
	return crawl.Whole{FirstURL: s.FirstURL, Begun: lane != s.FirstLane || n > 0}
}

func (p *planner) finish(ctx context.Context) error {
	for lane := range p.waiting {
		if len(p.waiting[lane]) > 0 {
			if err := p.flush(ctx, lane); err != nil {
				return err
			}
		}
		if lane != localLane && p.parts[lane] > 0 {
			p.spec.Lanes = append(p.spec.Lanes, Lane{Number: lane, Parts: p.parts[lane], Pages: p.widths[lane]})
		}
	}
	if len(p.order) > 0 {
		if err := p.flushOrder(ctx); err != nil {
			return err
		}
	}
	return p.putJSON(ctx, p.specKey(), p.spec)
}

// remove also works for a command that is being interrupted.
func (f folder) remove(ctx context.Context) error {
	return f.store.Delete(context.WithoutCancel(ctx), f.path)
}
