package crawl

import (
	"context"
	"sync"
)

// A Keeper lets runs of one request with other sources share a loader and a crawl, and so
// its logins, limits and robots.txt. They may run at once. The zero value is ready for use.
//
// Credentials are for the first source that the keeper sees, unless the session names an origin.
type Keeper struct {
	mu     sync.Mutex
	kept   *run // without followers
	users  int
	closed bool
}

type keeperKey struct{}

// WithKeeper makes [Extract] use what the keeper has from the first request that it saw.
func WithKeeper(ctx context.Context, keeper *Keeper) context.Context {
	return context.WithValue(ctx, keeperKey{}, keeper)
}

// Close closes the loader, once no run uses it.
func (k *Keeper) Close() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.closed = true
	k.dropIfUnused()
}

// begin returns a run, and what ends it.
func begin(ctx context.Context, request Batch) (r *run, end func()) {
	k, _ := ctx.Value(keeperKey{}).(*Keeper)
	if k == nil {
		r = newRun(request)
		return r.addFollowers(request.Recipe), r.pages.Close
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.kept == nil {
		k.kept = newRun(request)
		k.kept.crawl.visits = 1 // A source is one of many, even if it comes alone.
	}
	k.users++
	// Followers are each run's own, since they remember pages that its end cut off.
	own := *k.kept
	own.recipe = request.Recipe
	return own.addFollowers(request.Recipe), k.release
}

func (k *Keeper) release() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.users--
	k.dropIfUnused()
}

func (k *Keeper) dropIfUnused() {
	if k.kept != nil && k.users == 0 && (k.closed || k.kept.pages.Unusable != nil) {
		k.kept.pages.Close()
		k.kept = nil
	}
}
