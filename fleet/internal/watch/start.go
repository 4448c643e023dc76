package watch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cssleuth/cssleuth/fixtures"
	"github.com/cssleuth/cssleuth/fleet/internal/machine"
	"github.com/cssleuth/cssleuth/internal/base/fault"
)

// Started says what a watch has been given.
type Started struct {
	Found, Watched, Unreadable int
	Notices                    []string
}

// Start has the watch check the recipes at a path, as they are now: once at once, and then
// at its interval. Settings without a webhook keep the one that the watch has.
func (w *Watch) Start(ctx context.Context, path string, settings Settings) (*Started, error) {
	files, err := fixtures.Find(path)
	if err != nil {
		return nil, fault.Wrap(fault.ErrInput, err)
	}
	arch, old := w.archive(), new(plan)
	if err := arch.get(ctx, planKey, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if settings.Webhook == (Webhook{}) {
		settings.Webhook = old.Webhook
	}
	if settings.Webhook == (Webhook{}) {
		return nil, fault.Errorf(fault.ErrInput, "say where alerts go, with --webhook URL or --webhook-env NAME")
	} else if _, err := parseWebhook(settings.Webhook.URL); err != nil && settings.Webhook.Env == "" {
		return nil, fault.Wrap(fault.ErrInput, err)
	}
	p, started := &plan{Settings: settings, Revision: newID()}, &Started{Found: len(files)}
	if started.Notices, err = w.vet(ctx, p); err != nil {
		return nil, err
	}
	if dropped := droppedOptions(old.Options, settings.Options); len(dropped) > 0 {
		started.Notices = append(started.Notices, "these options were not given again, and no longer hold: "+strings.Join(dropped, ", "))
	}
	for _, file := range files {
		e, notices, err := arch.add(ctx, recipeName(path, file.Path), file, old)
		if err != nil {
			return nil, err
		}
		p.Recipes, started.Notices = append(p.Recipes, e), append(started.Notices, notices...)
		if e.Bundle != "" {
			started.Watched++
		} else if e.Status == Unreadable {
			started.Unreadable++
		}
	}
	if started.Watched == 0 {
		return nil, fault.Errorf(fault.ErrInput, "no recipe in %s can be checked live: %s", path, strings.Join(brief(started.Notices), "; "))
	}
	if err := arch.put(ctx, planKey, p); err != nil {
		return nil, err
	}
	if err := w.schedule(ctx); err != nil {
		return nil, err
	}
	for _, e := range old.Recipes {
		if p.find(e.Name) == nil {
			started.Notices = append(started.Notices, e.Name+" is gone, and no longer watched")
		}
	}
	return started, arch.prune(ctx, old, p)
}

func droppedOptions(old, now machine.Options) (names []string) {
	keysOf := func(o machine.Options) (set map[string]any) {
		data, _ := json.Marshal(o) // It is plain data, of which JSON leaves out what is not set.
		_ = json.Unmarshal(data, &set)
		return set
	}
	kept := keysOf(now)
	for _, name := range slices.Sorted(maps.Keys(keysOf(old))) {
		if kept[name] == nil {
			names = append(names, strings.ReplaceAll(name, "_", "-"))
		}
	}
	return names
}

// Doubts says why the states may not be those of the recipes at a path today. The path may be empty.
func (w *Watch) Doubts(ctx context.Context, path string, states []State) (doubts []string) {
	const missedRuns = 3
	if i := slices.IndexFunc(states, func(s State) bool {
		return !s.Checked.IsZero() && s.Status != Skipped && time.Since(s.Checked) > missedRuns*w.Every
	}); i >= 0 {
		doubts = append(doubts, fmt.Sprintf("checks are overdue, as that of %s is: see that a worker runs on the task queue %s", states[i].Recipe, w.TaskQueue))
	}
	p, err := w.plan(ctx)
	if err != nil || path == "" {
		return doubts
	}
	files, _ := fixtures.Find(path) // The folder may be on another computer.
	for _, file := range files {
		name := recipeName(path, file.Path)
		if e, _, _ := entryOf(name, file); p.find(name) == nil || p.find(name).Bundle != e.Bundle {
			doubts = append(doubts, name+" is not as the watch has it: start the watch again to check it as it is now")
		}
	}
	return doubts
}

func (p *plan) find(name string) *entry {
	if at := slices.IndexFunc(p.Recipes, func(e entry) bool { return e.Name == name }); at >= 0 {
		return &p.Recipes[at]
	}
	return nil
}

// folderOf is the folder that recipes are named from.
func folderOf(path string) string {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return filepath.Dir(path)
	}
	return path
}

func recipeName(path, file string) string {
	name, _ := filepath.Rel(folderOf(path), file) // The file was found there.
	return strings.ToValidUTF8(filepath.ToSlash(name), "\uFFFD")
}

// add stores a recipe, unless the old plan has it as it is.
func (a archive) add(ctx context.Context, name string, file fixtures.File, old *plan) (e entry, notices []string, err error) {
	e, data, notices := entryOf(name, file)
	if known := old.find(name); data != nil && (known == nil || known.Bundle != e.Bundle) {
		err = a.store.Put(ctx, a.key(bundleKey(e.Bundle)), data)
	}
	return e, notices, err
}

// entryOf returns a recipe's entry in a plan, and its bundle if it can be watched.
func entryOf(name string, file fixtures.File) (e entry, data []byte, notices []string) {
	var b *bundle
	if file.Err == nil {
		b, notices, file.Err = pack(file)
	}
	switch {
	case file.Err != nil:
		e = entry{Name: name, Status: Unreadable, Reason: file.Err.Error()}
	case file.Recipe.URL == "":
		e = entry{Name: name, Status: Skipped, Reason: "it has no url to load: add one to the recipe"}
	default:
		data, _ = json.Marshal(b) // It is only bytes.
		return entry{Name: name, Bundle: digest(data)}, data, notices
	}
	return e, nil, []string{fmt.Sprintf("%s is not watched: %s", name, e.Reason)}
}

// prune deletes what only the old plan needed.
func (a archive) prune(ctx context.Context, old, p *plan) (err error) {
	for _, e := range old.Recipes {
		if e.Bundle != "" && !slices.ContainsFunc(p.Recipes, func(kept entry) bool { return kept.Bundle == e.Bundle }) {
			err = errors.Join(err, a.remove(ctx, bundleKey(e.Bundle)))
		}
		if p.find(e.Name) == nil {
			err = errors.Join(err, a.remove(ctx, stateKey(e.Name)))
		}
	}
	return err
}

func (w *Watch) plan(ctx context.Context) (*plan, error) {
	p := new(plan)
	err := w.archive().get(ctx, planKey, p)
	if errors.Is(err, fs.ErrNotExist) {
		err = fault.Errorf(fault.ErrInput, "the watch %s is kept in %s, but is not found there: run this where that store is, or start the watch again", w.Name, w.Store)
	}
	return p, err
}

// States returns how each recipe stands.
func (w *Watch) States(ctx context.Context) ([]State, error) {
	p, err := w.plan(ctx)
	if err != nil {
		return nil, err
	}
	var states []State
	for _, e := range p.Recipes {
		r, err := w.archive().record(ctx, e.Name)
		switch {
		case err != nil:
			return nil, err
		case e.Bundle == "":
			r.Status, r.Notices, r.Proposal = e.Status, []string{e.Reason}, nil
		case e.Bundle != r.Bundle:
			r.Status, r.Notices, r.Proposal = Pending, nil, nil
		}
		states = append(states, r.State)
	}
	return states, nil
}
