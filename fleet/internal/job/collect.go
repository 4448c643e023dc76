package job

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

const (
	// patience is how long a client waits for a server or a store that has gone.
	patience = 10 * time.Minute
	// lookInterval is the time between two looks at the job, and progressInterval between two lines about it.
	lookInterval, progressInterval = time.Second, 10 * time.Second
)

// A collector takes a job's results from the store, in the order of the sources.
type collector struct {
	*Job
	writing *cli.Writing
	// unwritten has what is left of each lane's latest part, and next the number of the one after it.
	unwritten [mostLanes + 1]results
	next      [mostLanes + 1]int

	looked, reported time.Time
	// troubled is since when the server or the store has been away.
	troubled     time.Time
	toldOfWorker bool
}

// collect yields the pages of all sources but the first skipped.
func (j *Job) collect(ctx context.Context, w *cli.Writing, skipped int) iter.Seq2[cli.Result, error] {
	return func(yield func(cli.Result, error) bool) {
		c := &collector{Job: j, writing: w, looked: time.Now(), reported: time.Now()}
		w.Completed = func() { c.clearAway(ctx) }
		taken := true
		err := c.each(ctx, skipped, func(result cli.Result) bool { taken = yield(result, nil); return taken })
		if (ctx.Err() != nil || !taken) && j.State == Running {
			w.Tell("the job %s goes on: run this command again to attach, or end it with cssleuth-fleet cancel %s", j.ID, j.ID)
		}
		if err != nil {
			yield(cli.Result{}, err)
		}
	}
}

func (c *collector) each(ctx context.Context, skipped int, yield func(cli.Result) bool) error {
	types := output.OptionsFor(c.spec.Recipe).Types
	var order []byte
	for i := range c.spec.Sources {
		if i%orderSize == 0 {
			err := c.await(ctx, func() (err error) { order, err = c.store.Get(ctx, c.orderKey(i/orderSize)); return err })
			if err != nil {
				return err
			}
			if len(order) != min(orderSize, c.spec.Sources-i) {
				return fmt.Errorf("%s in %s %w: cancel the job, and run it again", c.orderKey(i/orderSize), c.store, errDamaged)
			}
		}
		pages, err := c.take(ctx, int(order[i%orderSize]))
		if err != nil {
			return err
		}
		if i < skipped {
			continue
		}
		for _, p := range pages {
			result, err := p.restore(types)
			if err != nil {
				return fmt.Errorf("a stored page %w: %w", errDamaged, err)
			}
			if !yield(result) {
				return nil
			}
		}
	}
	return nil
}

// take returns the pages of a lane's next source.
func (c *collector) take(ctx context.Context, lane int) ([]page, error) {
	if len(c.unwritten[lane]) == 0 {
		err := c.await(ctx, func() (err error) { c.unwritten[lane], err = c.results(ctx, lane, c.next[lane]); return err })
		if err != nil {
			return nil, err
		}
		c.next[lane]++
	}
	pages := c.unwritten[lane][0]
	c.unwritten[lane][0], c.unwritten[lane] = nil, c.unwritten[lane][1:]
	return pages, ctx.Err()
}

// await calls get until its object is there, or never will be.
func (c *collector) await(ctx context.Context, get func() error) error {
	const shortest, longest = 10 * time.Millisecond, 250 * time.Millisecond
	for pause := shortest; ; pause = min(pause*5/4, longest) {
		err := get()
		switch {
		case err == nil:
			c.troubled = time.Time{}
			return nil
		case errors.Is(err, errDamaged):
			return err
		case !isMissing(err):
			err = c.bear(ctx, err)
		case c.State != Running: // It had ended before the object was looked for.
			return c.whyShort(ctx)
		case time.Since(c.looked) >= lookInterval:
			err = c.look(ctx)
		default:
			err = nil
		}
		if err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

// look learns the job's state, and tells what the user should know of it.
func (c *collector) look(ctx context.Context) error {
	info, err := c.client.describe(ctx, c.ID, c.run)
	if c.looked = time.Now(); errors.Is(err, errNoJob) {
		return fault.Errorf(fault.ErrUnreachable, "Temporal no longer knows the job %s: to go on from the output, run this again with --resume", c.ID)
	} else if err != nil {
		return c.bear(ctx, err)
	}
	if c.State, c.troubled = stateOf(info), (time.Time{}); c.State != Running {
		return nil
	}
	if lacking := !c.hasWorker(ctx); lacking != c.toldOfWorker {
		if c.toldOfWorker = lacking; lacking {
			c.writing.Tell("waiting: %s", c.lacksWorker())
		}
	}
	if !c.writing.ShowsProgress() && time.Since(c.reported) >= progressInterval {
		c.reported = time.Now()
		if done, err := c.counts(ctx); err == nil {
			c.writing.Tell("%d of %d sources are read; %d pages are not ok", done.Sources, c.spec.Sources, done.NotOK)
		}
	}
	return nil
}

// bear returns a failure of the server or the store only once it has lasted.
func (c *collector) bear(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case c.troubled.IsZero():
		c.troubled = time.Now()
		c.writing.Tell("waiting: %v", err)
	case time.Since(c.troubled) > patience:
		return fault.Errorf(fault.ErrUnreachable, "%w; when that is mended, run this command again to attach to the job %s", err, c.ID)
	}
	return nil
}

// whyShort explains a job that has ended without a result.
func (c *collector) whyShort(ctx context.Context) error {
	const goOn = "to go on from the output, run its command again with --resume"
	switch c.State {
	case Cancelled:
		return fault.Errorf(fault.ErrNoSelector, "the job %s was cancelled before its end: %s", c.ID, goOn)
	case Failed:
		return fmt.Errorf("the job %s failed %w", c.ID, c.failure(ctx))
	}
	return fmt.Errorf("the job %s has finished, but its results are not in %s: another client has written and removed them, or the workers have another --store", c.ID, c.store)
}

// clearAway removes the job from the store, once no worker can need it.
func (c *collector) clearAway(ctx context.Context) {
	ended, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	err := c.client.Temporal.GetWorkflow(ended, c.ID, c.run).Get(ended, nil)
	if err != nil && c.State == Running { // Its last worker has gone, with nothing left to read.
		_ = c.Cancel(ctx)
	}
	if err := c.remove(ctx); err != nil {
		c.writing.Tell("notice: the job's results are still in %s: %v", c.store, err)
	}
}
