package workbench

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cssleuth/cssleuth"
	wording "github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/crawl"
	extraction "github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/internal/serve/result"
	"github.com/cssleuth/cssleuth/internal/serve/server"
	"github.com/cssleuth/cssleuth/recipe"
)

const (
	// mostJobs bounds the tables that are kept for tabs which left without a word.
	mostJobs = 8
	// progressEvery is how often a run's page is told how far it is.
	progressEvery = 200 * time.Millisecond
)

// How a job can end.
const (
	jobFinished  = "finished"
	jobLimited   = "limited"
	jobCancelled = "cancelled"
	jobFailed    = "failed"
)

// A job is one run of a recipe. It works only while a page watches it, in a request that
// has no time limit, and then keeps its table in memory.
type job struct {
	id      string
	name    string
	address string
	request cssleuth.BatchRequest
	ctx     context.Context
	cancel  context.CancelFunc

	mu       sync.Mutex
	watched  bool
	progress jobProgress
	// counts has the records of each list page, and failures those of them that are not ok.
	counts   []int
	failures map[int]pageProblem
	table    []output.Page
}

// jobProgress is a line of a watched run. The last one has an End.
type jobProgress struct {
	Pages    int           `json:"pages"`
	Followed int           `json:"followed"`
	Records  int           `json:"records"`
	Problems []pageProblem `json:"problems,omitempty"`
	// Notices are those of the pages that are ok.
	Notices []string `json:"notices,omitempty"`
	End     string   `json:"end,omitempty"`
	Error   string   `json:"error,omitempty"`
}

// A pageProblem is a page that is not ok.
type pageProblem struct {
	Page   string `json:"page"`
	Status string `json:"status"`
	Cause  string `json:"cause"`
}

type jobs struct {
	options Options

	mu   sync.Mutex
	kept []*job
}

func (o Options) mountJobs(s *server.Server) {
	all := &jobs{options: o}
	server.Post(s, "/ui/job", "Prepare a run of a recipe, which starts when it is watched", all.prepare)
	s.Handle("POST /ui/job/watch", http.HandlerFunc(all.watch))
	server.Post(s, "/ui/job/cancel", "Stop a run, and perhaps forget its table", all.stop)
	server.Post(s, "/ui/job/file", "Make a file of a run's table", all.file)
}

type jobRequest struct {
	Recipe *recipe.Recipe `json:"recipe"`
	// URL is where to start. The default is the recipe's.
	URL string `json:"url,omitempty"`
	// Pages is the most to read of the list, or 0 for all.
	Pages int `json:"pages,omitempty"`
	cssleuth.LoadOptions
}

type jobName struct {
	ID string `json:"id"`
}

func (all *jobs) prepare(ctx context.Context, request jobRequest) (jobName, error) {
	if request.Recipe == nil {
		return jobName{}, badInput("the request has no recipe")
	}
	address := cmp.Or(strings.TrimSpace(request.URL), request.Recipe.URL)
	if address == "" {
		return jobName{}, badInput("the recipe has no address: enter that of the list's first page")
	}
	if request.Pages < 0 {
		return jobName{}, badInput("the limit of pages cannot be negative")
	}
	source := cssleuth.FromURL(address)
	j := &job{id: rand.Text(), name: stem(source), address: address, failures: map[int]pageProblem{}, request: cssleuth.BatchRequest{
		Recipe: request.Recipe, Sources: slices.Values([]cssleuth.Source{source}), LoadOptions: all.options.withPasswords(request.LoadOptions),
		Pages: min(cmp.Or(request.Pages, cssleuth.AllPages), cssleuth.AllPages),
	}}
	j.ctx, j.cancel = context.WithCancel(context.WithoutCancel(ctx))

	all.mu.Lock()
	defer all.mu.Unlock()
	if len(all.kept) >= mostJobs {
		idle := slices.IndexFunc(all.kept, func(j *job) bool { return !j.running() })
		if idle < 0 {
			j.cancel()
			return jobName{}, badInput("%d runs are under way in other tabs: cancel one first", mostJobs)
		}
		all.kept = slices.Delete(all.kept, idle, idle+1)
	}
	all.kept = append(all.kept, j)
	return jobName{j.id}, nil
}

func (all *jobs) find(id string) (*job, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if i := slices.IndexFunc(all.kept, func(j *job) bool { return j.id == id }); i >= 0 {
		return all.kept[i], nil
	}
	return nil, badInput("that run is no longer kept: run the recipe again")
}

type stopRequest struct {
	ID     string `json:"id"`
	Forget bool   `json:"forget,omitempty"`
}

func (all *jobs) stop(_ context.Context, request stopRequest) (jobName, error) {
	j, err := all.find(request.ID)
	if err != nil {
		return jobName{}, err
	}
	if j.cancel(); request.Forget {
		all.forget(j)
	}
	return jobName{j.id}, nil
}

func (all *jobs) forget(j *job) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.kept = slices.DeleteFunc(all.kept, func(other *job) bool { return other == j })
}

// watch runs a job, and answers with a line of JSON whenever it has got further.
func (all *jobs) watch(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	connection := http.NewResponseController(w)
	_ = connection.SetWriteDeadline(time.Time{}) // An earlier answer on this connection may have set one.
	say := func(progress jobProgress) {
		// An error means that the page has left, which ends the request's context too.
		_, _ = json.NewEncoder(w).Encode(progress), connection.Flush()
	}
	j, err := all.find(r.URL.Query().Get("id"))
	if err == nil {
		err = j.claim()
	}
	if err != nil {
		say(jobProgress{End: jobFailed, Error: err.Error()})
		return
	}
	defer j.cancel()
	defer context.AfterFunc(r.Context(), func() { j.cancel(); all.forget(j) })()
	if host, ok := r.Context().Value(http.ServerContextKey).(*http.Server); ok {
		host.RegisterOnShutdown(j.cancel) // or it would wait for the whole run
	}
	var running sync.WaitGroup
	defer running.Wait()
	ended := make(chan struct{})
	running.Go(func() {
		defer close(ended)
		j.run(all.options.passwords)
	})
	ticks := time.NewTicker(progressEvery)
	defer ticks.Stop()
	for said := (jobProgress{Pages: -1}); ; {
		select {
		case <-ended:
			say(j.sofar())
			return
		case <-ticks.C:
			if now := j.sofar(); now.End == "" && (now.Pages != said.Pages || now.Followed != said.Followed || now.Records != said.Records) {
				said = now
				say(now)
			}
		}
	}
}

func (j *job) claim() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.watched {
		return errors.New("that run has been started already")
	}
	j.watched = true
	return nil
}

func (j *job) running() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.watched && j.progress.End == ""
}

func (j *job) sofar() jobProgress {
	j.mu.Lock()
	defer j.mu.Unlock()
	now := j.progress
	if now.End != "" {
		return now
	}
	now.Pages, now.Problems = len(j.counts), nil
	for i, records := range j.counts {
		now.Records += records
		if problem, failed := j.failures[i]; failed {
			now.Problems = append(now.Problems, problem)
		}
	}
	now.Problems = append(now.Problems, j.progress.Problems...)
	return now
}

// notice counts a page as soon as it is read. The verdict on a list's page can still change.
func (j *job) notice(number int, found *extraction.Result) {
	problem := pageProblem{Page: cmp.Or(found.URL, found.Source), Status: found.Status, Cause: strings.Join(found.Notices, "; ")}
	if found.Err != nil {
		problem.Cause = wording.Explain(j.ctx, found.Err)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if number == 0 {
		if j.progress.Followed++; found.Status != extraction.OK {
			j.progress.Problems = append(j.progress.Problems, problem)
		}
		return
	}
	j.counts = append(j.counts[:min(number-1, len(j.counts))], found.Count())
	if delete(j.failures, number-1); found.Status != extraction.OK {
		j.failures[number-1] = problem
	}
}

func (j *job) run(known *passwords) {
	final, opts := jobProgress{End: jobFinished}, output.OptionsFor(j.request.Recipe)
	var table []output.Page
	for found, err := range cssleuth.ExtractAll(crawl.WithWatcher(j.ctx, j.notice), j.request) {
		known.forgetIfRefused(j.address, err)
		switch {
		case j.ctx.Err() != nil && (err != nil || errors.Is(found.Err, context.Canceled)):
			final.End = jobCancelled
		case err != nil:
			final.End, final.Error = jobFailed, wording.Explain(j.ctx, err)
		default:
			read := result.Page(found)
			read.Whole = nil
			table = append(table, read)
			final.add(found, len(opts.Rows(read)))
		}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	final.Followed, final.Problems = j.progress.Followed, append(final.Problems, j.progress.Problems...)
	j.progress, j.table = final, table
}

func (p *jobProgress) add(found *cssleuth.Extraction, records int) {
	p.Pages, p.Records = p.Pages+1, p.Records+records
	switch {
	case load.FailsEveryPage(found.Err):
		p.End, p.Error = jobFailed, found.Error
	case found.More && p.End == jobFinished:
		p.End = jobLimited
	}
	if found.Status != cssleuth.StatusOK {
		cause := cmp.Or(found.Error, strings.Join(found.Notices, "; "))
		p.Problems = append(p.Problems, pageProblem{cmp.Or(found.URL, found.Source), string(found.Status), cause})
		return
	}
	const mostNotices = 20
	for _, notice := range found.Notices {
		if len(p.Notices) < mostNotices && !slices.Contains(p.Notices, notice) {
			p.Notices = append(p.Notices, notice)
		}
	}
}
