package workbench

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/fixtures"
	"github.com/cssleuth/cssleuth/internal/base/atomicfile"
	"github.com/cssleuth/cssleuth/internal/crawl"
	"github.com/cssleuth/cssleuth/internal/load/sent"
	"github.com/cssleuth/cssleuth/recipe"
)

type acceptRepairRequest struct {
	recipeInFolder
	// Mended is the proposal's, so that what is written is what was shown.
	Mended []byte `json:"mended"`
	// Fixture, if set, is the proposal's page, to be stored.
	Fixture *repairedPage `json:"fixture,omitempty"`
}

// A repairedPage is the page that a repair was made on.
type repairedPage struct {
	Source cssleuth.Source `json:"source"`
	// Follow, if set, is the link field that leads to the page.
	Follow string `json:"follow,omitempty"`
}

type writtenRecipe struct {
	Digest  string   `json:"digest"`
	Notices []string `json:"notices,omitempty"`
}

func (f *recipeFolders) accept(ctx context.Context, request acceptRepairRequest) (written writtenRecipe, err error) {
	mended, err := recipe.Parse(request.Mended)
	if err != nil {
		return written, badInput("the repair is not a recipe: %w", err)
	}
	f.writing.Lock()
	defer f.writing.Unlock()
	filed, err := request.readUnchanged()
	if err != nil {
		return written, err
	}
	filed.data, filed.recipe = request.Mended, mended
	if request.Fixture != nil {
		// The repair is worth keeping even if its page cannot be stored.
		if data, err := request.Fixture.storeBeside(ctx, filed); err != nil {
			written.Notices = []string{fmt.Sprintf("The new page is not stored: %v.", err)}
		} else {
			filed.data = data
		}
	}
	if err := atomicfile.Write(filed.path, filed.data); err != nil {
		return written, badInput("the repair was not saved: %w", err)
	}
	written.Digest = filed.digest()
	return written, nil
}

// storeBeside makes the page a fixture, and returns the recipe's file with it listed.
func (p repairedPage) storeBeside(ctx context.Context, filed filedRecipe) ([]byte, error) {
	part, err := crawl.Part(filed.recipe, p.Follow)
	if err != nil {
		return nil, err
	}
	found, err := extract(ctx, *part, p.Source)
	if err != nil {
		return nil, err
	}
	if found.Status != cssleuth.StatusOK && found.Status != cssleuth.StatusSuspect {
		return nil, errors.New(strings.Join(found.Notices, "; "))
	}
	p.Source.HTML = sent.Detach(p.Source.HTML)
	parsed, err := read(p.Source)
	if err == nil {
		_, _, err = fixtures.Add(filed.path, part, stem(p.Source), parsed, nil) // Opening took the credentials out.
	}
	if err != nil {
		return nil, err
	}
	return crawl.WithPart(filed.recipe, p.Follow, part).Rewrite(filed.data)
}

type saveEditRequest struct {
	recipeInFolder
	Text string `json:"text"`
}

// save writes an edited recipe over its file, and says which fixtures it fails.
func (f *recipeFolders) save(ctx context.Context, request saveEditRequest) (written writtenRecipe, err error) {
	if _, err := recipe.Parse([]byte(request.Text)); err != nil {
		return written, badInput("the text is not a recipe: %w", err)
	}
	f.writing.Lock()
	defer f.writing.Unlock()
	filed, err := request.read()
	if err != nil {
		return written, err
	}
	if filed.digest() != request.Digest {
		return written, badInput("%s has changed since it was opened, so it is left as it is: download your recipe, or open the file again", request.Name)
	}
	filed.data = []byte(request.Text)
	if err := atomicfile.Write(filed.path, filed.data); err != nil {
		return written, badInput("%s: %w", request.Name, err)
	}
	written.Digest = filed.digest()
	report, err := cssleuth.Check(ctx, cssleuth.CheckRequest{Paths: []string{filed.path}})
	if err != nil {
		written.Notices = []string{fmt.Sprintf("Its fixtures were not checked: %v.", err)}
		return written, nil
	}
	for _, check := range summarizeChecks(report) {
		if check.Failed {
			written.Notices = append(written.Notices, fmt.Sprintf("It now fails on %s: %s.", check.Page, check.Status))
		}
	}
	return written, nil
}
