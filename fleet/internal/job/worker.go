package job

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/fleet/internal/machine"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/crawl"
)

// Register lets a worker run jobs. Call release once it has stopped.
func Register(w worker.Registry, m *machine.Machine) (release func()) {
	registerWorkflows(w)
	r := &reader{machine: m, sessions: map[Place]*session{}}
	w.RegisterActivityWithOptions(r.readPart, activity.RegisterOptions{Name: partActivity})
	return func() { r.closeIdle(0) }
}

func registerWorkflows(w interface {
	RegisterWorkflowWithOptions(any, workflow.RegisterOptions)
},
) {
	w.RegisterWorkflowWithOptions(runJob, workflow.RegisterOptions{Name: jobWorkflow})
	w.RegisterWorkflowWithOptions(runLane, workflow.RegisterOptions{Name: laneWorkflow})
}

// A reader is the side of jobs that runs on one worker.
type reader struct {
	machine *machine.Machine

	mu       sync.Mutex
	sessions map[Place]*session
}

// A session is a job's logins, cookies and robots.txt, which a worker keeps from part to part.
type session struct {
	crawl.Keeper
	users int
	left  time.Time
}

// sessionLife is how long a session waits for another part.
const sessionLife = 5 * time.Minute

func (r *reader) enter(job Place) (s *session, leave func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if s = r.sessions[job]; s == nil {
		s = new(session)
		r.sessions[job] = s
	}
	s.users++
	return s, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if s.users, s.left = s.users-1, time.Now(); s.users == 0 {
			time.AfterFunc(sessionLife, func() { r.closeIdle(sessionLife) })
		}
	}
}

func (r *reader) closeIdle(since time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for job, s := range r.sessions {
		if s.users == 0 && time.Since(s.left) >= since {
			s.Close()
			delete(r.sessions, job)
		}
	}
}

// readPart stores the results of a lane's next part, and returns the lane's counts.
func (r *reader) readPart(ctx context.Context, at Position) (Counts, error) {
	defer machine.Heartbeat(ctx)()
	counts, err := r.storePart(r.machine.Context(ctx), at)
	if err == nil || ctx.Err() != nil {
		return counts, err
	}
	host, _ := os.Hostname() // Without it, the message is only less exact.
	err = fmt.Errorf("on the worker at %s: %w", host, err)
	// Another worker may have the browser or the store that this one lacks. A password is not sent again.
	const attemptsElsewhere = 3
	lacking := errors.Is(err, fs.ErrNotExist) || errors.Is(err, cssleuth.ErrBrowser)
	if lacking && activity.GetInfo(ctx).Attempt >= attemptsElsewhere || !lacking && errors.Is(err, cssleuth.ErrInput) {
		return counts, machine.Permanent(err)
	}
	return counts, err
}

func (r *reader) storePart(ctx context.Context, at Position) (Counts, error) {
	opened, err := r.machine.Store(ctx, at.Store)
	if err != nil {
		return Counts{}, err
	}
	f := folder{opened, at.Folder}
	found, err := f.results(ctx, at.Lane.Number, at.Next) // An earlier attempt may have got this far.
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errDamaged) {
		found, err = r.extract(ctx, f, at)
	}
	if err != nil {
		return Counts{}, err
	}
	counts := at.Done.plus(found.counts())
	return counts, f.putJSON(ctx, f.countsKey(at.Lane.Number), counts)
}

func (r *reader) extract(ctx context.Context, f folder, at Position) (results, error) {
	s, err := f.spec(ctx)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Errorf(fs.ErrNotExist, "the job is not in the store %s: give the client and the workers one --store that all can reach", f.store)
	} else if err != nil {
		return nil, err
	}
	var part []source
	if err := f.getJSON(ctx, f.sourcesKey(at.Lane.Number, at.Next), &part); err != nil {
		return nil, err
	}
	options, err := r.machine.Load(s.Load)
	if err != nil {
		return nil, err
	}
	sources := make([]cssleuth.Source, len(part))
	for i, next := range part {
		sources[i] = next.restore()
	}
	kept, leave := r.enter(at.Place)
	defer leave()
	reading := crawl.WithWhole(crawl.WithKeeper(ctx, &kept.Keeper), s.whole(at.Lane.Number, at.Next))
	narrow := func(done int) { machine.Narrow(ctx, s.width(part[min(done, len(part)):])) }
	narrow(0)
	found, err := read(reading, s.request(options), sources, narrow)
	if err == nil {
		err = f.putResults(ctx, at.Lane.Number, at.Next, found)
	}
	if err != nil {
		return nil, err
	}
	for _, p := range slices.Concat(found...) {
		r.machine.Metrics.Page(s.Name, p.Status)
		r.machine.Metrics.Records(s.Name, p.Records)
	}
	return found, nil
}
