package browser

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// handOver waits for a person to get past a wall. If nobody does before the
// deadline, the last capture stays.
func (t *Tab) handOver(ctx context.Context) error {
	r := t.request
	logsIn := slices.ContainsFunc(r.Steps, func(s recipe.Step) bool { return s.Secret != "" })
	if r.HandOver == nil || r.Ready == nil || logsIn || r.Ready(t.page) || !r.HandOver(t.page) {
		return nil
	}
	arrived := r.Ready
	if len(r.Steps) > 0 {
		arrived = func(p *page.Page) bool { return !r.HandOver(p) } // Ready holds only after them.
	}
	for last := t.page; !arrived(last); last = t.page {
		if err := t.wait(ctx); err != nil || ctx.Err() != nil {
			t.page = last
			return context.Cause(t.healthy)
		}
	}
	return nil
}

// leftToPerson reports whether a page is a refusal that a person may yet get past.
func (t *Tab) leftToPerson(err error) bool {
	answer, ok := errors.AsType[*StatusError](err)
	return ok && t.request.HandOver != nil && (answer.Code == http.StatusUnauthorized || answer.Code == http.StatusForbidden)
}
