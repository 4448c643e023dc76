package watch

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"github.com/cssleuth/cssleuth/fleet/internal/machine"
	"github.com/cssleuth/cssleuth/internal/base/fault"
)

const parallel = 8

// A recipe adds at most 35 events to a history, so a batch stays well below the 10,240 at which Temporal warns.
var batch = 100

type activities struct{ machine *machine.Machine }

func (a activities) open(ctx context.Context, l locator, key string) (archive, *plan, error) {
	s, err := a.machine.Store(ctx, l.Store)
	if err != nil {
		return archive{}, nil, err
	}
	arch, p := archive{s, l.Watch}, new(plan)
	if err = arch.get(ctx, key, p); errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("the worker does not find the watch %s in %s: give a --store that the workers share", l.Watch, l.Store)
	}
	return arch, p, err
}

func (a activities) vet(ctx context.Context, l locator) error {
	_, p, err := a.open(ctx, l, draftKey)
	if err == nil {
		_, err = a.machine.Load(p.Options)
	}
	if err != nil {
		return errors.New(fault.Explain(a.machine.Context(ctx), err))
	}
	return p.Webhook.vet(ctx, a.machine)
}

func (a activities) begin(ctx context.Context, l locator) (*outline, error) {
	_, p, err := a.open(ctx, l, planKey)
	if err != nil {
		return nil, err
	}
	return &outline{Revision: p.Revision, Recipes: len(p.Recipes), Recheck: p.Recheck, Parallel: parallel, Batch: batch}, nil
}

func (a activities) check(ctx context.Context, t task) (outcome, error) {
	defer machine.Heartbeat(ctx)()
	arch, p, err := a.open(ctx, t.locator, planKey)
	if err != nil || p.Revision != t.Revision {
		return outcome{Superseded: true}, err
	}
	e, b := p.Recipes[t.Index], new(bundle)
	if e.Bundle == "" {
		a.machine.Metrics.Check(e.Name, string(e.Status))
		return outcome{Status: e.Status}, nil
	}
	if err := arch.get(ctx, bundleKey(e.Bundle), b); err != nil {
		return outcome{}, err
	}
	live := a.machine.Context(ctx)
	options, err := a.machine.Load(p.Options)
	var f *finding
	if err == nil {
		f, err = examine(live, e.Name, b, options, p.Limits)
	}
	switch {
	case ctx.Err() != nil:
		return outcome{}, ctx.Err()
	case err != nil:
		return outcome{}, errors.New(fault.Explain(live, err))
	}
	if f.status == Unreachable && !t.Last {
		if known, err := arch.record(ctx, e.Name); err != nil || known.Status != Unreachable {
			return outcome{Again: true}, err
		}
	}
	return a.conclude(ctx, t, f)
}

// giveUp records that no worker could make a check, which is told like any other change.
func (a activities) giveUp(ctx context.Context, t task) (outcome, error) {
	return a.conclude(ctx, t, &finding{status: Failed, notices: []string{t.Failure}})
}

// conclude stores a finding, and an alert if it is news. It reads the plan anew, so that
// a recipe that was replaced during its check raises none.
func (a activities) conclude(ctx context.Context, t task, f *finding) (outcome, error) {
	arch, p, err := a.open(ctx, t.locator, planKey)
	if err != nil || p.Revision != t.Revision {
		return outcome{Superseded: true}, err
	}
	e := p.Recipes[t.Index]
	r, err := arch.record(ctx, e.Name)
	if err != nil {
		return outcome{}, err
	}
	previous, signature := r.Status, f.signature()
	r.Status, r.Checked, r.Notices, r.Bundle = f.status, time.Now().UTC().Truncate(time.Second), brief(f.notices), e.Bundle
	if signature != r.Signature {
		r.Signature, r.Since = signature, r.Checked
		if f.status == OK || f.status == Broken { // A proposal outlasts a site that is down.
			r.Proposal = nil
		}
		if f.status != OK || previous != Pending {
			if err := arch.raise(ctx, p, r, previous, f); err != nil {
				return outcome{}, err
			}
		}
	}
	if err := arch.put(ctx, stateKey(e.Name), r); err != nil {
		return outcome{}, err
	}
	a.machine.Metrics.Check(e.Name, string(f.status))
	return outcome{Status: f.status, Alerts: len(r.Undelivered)}, nil
}

// raise stores the pages and the proposal of a finding, and adds its alert to the record.
func (a archive) raise(ctx context.Context, p *plan, r *record, previous Status, f *finding) error {
	alert := Alert{
		ID: newID(), Watch: a.watch, Recipe: r.Recipe, Status: f.status, Previous: previous, Check: f.check,
		Time: r.Checked, URL: f.url, Fields: f.fields, Notices: r.Notices, LinkedPages: map[string]string{},
	}
	for i, link := range slices.Sorted(maps.Keys(f.pages)) {
		if f.status != Broken && f.status != Blocked {
			break
		}
		key := "alerts/" + alert.ID + "/page" + f.pages[link].extension
		if link == "" {
			alert.Page = a.where(key)
		} else {
			key = fmt.Sprintf("alerts/%s/linked-%d%s", alert.ID, i, f.pages[link].extension)
			alert.LinkedPages[link] = a.where(key)
		}
		if err := a.store.Put(ctx, a.key(key), f.pages[link].data); err != nil {
			return err
		}
	}
	if f.repair != nil {
		if err := a.store.Put(ctx, a.key(proposalKey(alert.ID)), f.repair.file); err != nil {
			return err
		}
		alert.Proposal, alert.Diff, alert.Changes = a.where(proposalKey(alert.ID)), f.repair.diff, f.repair.changes
		alert.Accept = shellLine(slices.Concat(p.Command, []string{"--accept", r.Recipe, "--alert", alert.ID})...)
		r.Proposal = &Proposal{Alert: alert.ID, Diff: f.repair.diff, Base: f.repair.base}
	}
	alert.Text = alert.describe()
	r.Undelivered = append(r.Undelivered, alert)
	return nil
}

// deliver posts a recipe's alerts in order. One is struck off only once the webhook has taken it.
func (a activities) deliver(ctx context.Context, t task) error {
	defer machine.Heartbeat(ctx)()
	arch, p, err := a.open(ctx, t.locator, planKey)
	if err != nil || p.Revision != t.Revision {
		return err
	}
	name := p.Recipes[t.Index].Name
	r, err := arch.record(ctx, name)
	for err == nil && len(r.Undelivered) > 0 {
		wait, failure := p.Webhook.post(ctx, a.machine, r.Undelivered[0])
		if failure != nil {
			a.machine.Metrics.Alert(name, "failed")
			activity.GetLogger(ctx).Warn("an alert was not posted", "recipe", name, "error", failure)
			r.DeliveryError = failure.Error()
			if err := arch.put(ctx, stateKey(name), r); err != nil {
				return err
			}
			// The cause may name the webhook's host, and so stays out of the history.
			return temporal.NewApplicationErrorWithOptions("the webhook did not take the alert: watch --list says why", "Undelivered",
				temporal.ApplicationErrorOptions{NextRetryDelay: wait})
		}
		a.machine.Metrics.Alert(name, "sent")
		r.Undelivered, r.DeliveryError = r.Undelivered[1:], ""
		err = arch.put(ctx, stateKey(name), r)
	}
	return err
}

// brief keeps an alert small, whatever a page says.
func brief(notices []string) (some []string) {
	const most = 40
	for _, notice := range notices[:min(len(notices), most)] {
		some = append(some, clip(notice, 1000))
	}
	if len(notices) > most {
		some = append(some, fmt.Sprintf("and %d more", len(notices)-most))
	}
	return some
}

func newID() string { return strings.ToLower(rand.Text()[:16]) }
