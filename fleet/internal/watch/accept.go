package watch

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/fixtures"
	"github.com/cssleuth/cssleuth/internal/base/atomicfile"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/recipe"
)

// Accepted is a proposal that is now a recipe's file.
type Accepted struct {
	File, Diff string
	Notices    []string
}

// Accept writes a recipe's proposal over its file in a folder, if that is still the one that
// was repaired, and has the watch check it. No other recipe of the watch changes. An alert's
// id, if given, makes sure that the proposal is the one that was read.
func (w *Watch) Accept(ctx context.Context, folder, name, alert string) (*Accepted, error) {
	old, err := w.plan(ctx)
	if err != nil {
		return nil, err
	}
	if name, err = old.resolve(folder, name); err != nil {
		return nil, err
	}
	arch := w.archive()
	r, err := arch.record(ctx, name)
	switch {
	case err != nil:
		return nil, err
	case r.Proposal == nil:
		return nil, fault.Errorf(fault.ErrInput, "no repair is proposed for %s, whose status is %s", name, r.Status)
	case alert != "" && alert != r.Proposal.Alert:
		return nil, fault.Errorf(fault.ErrInput, "the proposal for %s is now that of the alert %s: read it with --list", name, r.Proposal.Alert)
	}
	proposed, err := w.Store.Get(ctx, arch.key(proposalKey(r.Proposal.Alert)))
	if err != nil {
		return nil, err
	}
	file := fixtures.File{Path: filepath.Join(folderOf(folder), filepath.FromSlash(name))}
	if file.Recipe, err = recipe.Parse(proposed); err != nil {
		return nil, fault.Errorf(fault.ErrInput, "%s: %w", arch.where(proposalKey(r.Proposal.Alert)), err)
	}
	switch present, err := os.ReadFile(file.Path); {
	case err != nil:
		return nil, fault.Wrap(fault.ErrInput, err)
	case bytes.Equal(present, proposed): // An earlier try got this far.
	case r.Bundle != old.find(name).Bundle:
		return nil, fault.Errorf(fault.ErrInput, "the watch has a newer %s than the one that was repaired: wait for its check", name)
	case digest(present) != r.Proposal.Base:
		return nil, fault.Errorf(fault.ErrInput, "%s has changed since it was repaired, and is left as it is: run watch again, for a proposal that fits it", file.Path)
	default:
		if err := atomicfile.Write(file.Path, proposed); err != nil {
			return nil, fault.Wrap(fault.ErrInput, err)
		}
	}
	p := &plan{Settings: old.Settings, Revision: newID(), Recipes: slices.Clone(old.Recipes)}
	accepted := &Accepted{File: file.Path, Diff: r.Proposal.Diff}
	if *p.find(name), accepted.Notices, err = arch.add(ctx, name, file, old); err != nil {
		return nil, err
	}
	if err := arch.put(ctx, planKey, p); err != nil {
		return nil, err
	}
	if err := w.trigger(ctx); err != nil {
		return nil, err
	}
	return accepted, arch.prune(ctx, old, p)
}

// resolve finds a recipe by its name, with or without the extension, or by its path.
func (p *plan) resolve(folder, given string) (string, error) {
	var found []string
	for _, e := range p.Recipes {
		switch {
		case !filepath.IsLocal(filepath.FromSlash(e.Name)): // Others can write to the store.
		case e.Name == filepath.ToSlash(given):
			return e.Name, nil
		case strings.TrimSuffix(e.Name, path.Ext(e.Name)) == filepath.ToSlash(given), e.Name == recipeName(folder, given):
			found = append(found, e.Name)
		}
	}
	if len(found) != 1 {
		return "", fault.Errorf(fault.ErrInput, "%q is not one recipe of the watch: give its name as --list shows it", given)
	}
	return found[0], nil
}
