package workbench

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/fixtures"
	"github.com/cssleuth/cssleuth/internal/base/textfile"
	"github.com/cssleuth/cssleuth/internal/crawl"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

type proposalRequest struct {
	filedLiveRequest
	// Page, if set, is used in place of the live one.
	Page *savedRepairPage `json:"page,omitempty"`
}

type savedRepairPage struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
	// Follow, if set, is the link field that leads to the page.
	Follow string `json:"follow,omitempty"`
}

// A repairProposal is a repair that is not yet written.
type repairProposal struct {
	Status   cssleuth.RepairStatus `json:"status"`
	Changes  []proposedChange      `json:"changes"`
	Rows     *cssleuth.RowsChange  `json:"rows,omitempty"`
	Problems []string              `json:"problems,omitempty"`
	Notices  []string              `json:"notices,omitempty"`
	// Old is nil if the recipe has no fixture to show.
	Old *litPage `json:"old,omitempty"`
	New *litPage `json:"new"`
	// Mended is the whole new file, if there is one to accept.
	Mended []byte `json:"mended,omitempty"`
	Diff   string `json:"diff,omitempty"`
	// Fixture is the new page, for an accepted repair to store.
	Fixture *repairedPage `json:"fixture,omitempty"`
}

type proposedChange struct {
	cssleuth.Change
	Uncorroborated bool `json:"uncorroborated"`
	// Followed is true of a field that is on neither of the pages shown.
	Followed bool `json:"followed,omitempty"`
}

// A litPage is a picture, and the elements of each field as numbered in it.
type litPage struct {
	Name    string           `json:"name"`
	Picture string           `json:"picture"`
	Marks   map[string][]int `json:"marks"`
}

// propose repairs on the very copy of the page that it shows, and writes nothing.
func (f *recipeFolders) propose(ctx context.Context, request proposalRequest) (*repairProposal, error) {
	filed, err := request.readUnchanged()
	if err != nil {
		return nil, err
	}
	follow := cmp.Or(request.Page, new(savedRepairPage)).Follow
	part, err := crawl.Part(filed.recipe, follow)
	if err != nil {
		return nil, err
	}
	portrait, err := f.newPage(ctx, request, filed.recipe)
	if err != nil {
		return nil, err
	}
	proposal, mended, err := repairOrSuggest(ctx, cssleuth.RepairRequest{
		Recipe: filed.recipe, RecipePath: filed.path, Source: portrait.Source, Follow: follow,
		LoadOptions: f.opts.withPasswords(request.LoadOptions),
	})
	if err != nil {
		return nil, err
	}
	proposal.Notices = slices.Concat(portrait.Notices, proposal.Notices)
	for i, change := range proposal.Changes {
		proposal.Changes[i].Followed = !slices.ContainsFunc(part.Fields, func(field recipe.Field) bool { return field.Name == change.Field })
	}
	proposal.Old = lightFixture(ctx, filed.path, part)
	if proposal.Status == cssleuth.RepairDone {
		if proposal.Mended, err = mended.Rewrite(filed.data); err != nil {
			return nil, badInput("%s: %w", request.Name, err)
		}
		proposal.Fixture = &repairedPage{portrait.Source, follow}
		proposal.Diff = diffOfFiles(request.Name, filed.data, proposal.Mended)
		part, err = crawl.Part(mended, follow)
	} else {
		part = withProposedRules(*part, proposal.Changes)
	}
	if err == nil {
		proposal.New, err = lightPage(portrait, part, nil)
	}
	return proposal, err
}

// repairOrSuggest goes on to make the changes that repair only suggests, and marks them.
func repairOrSuggest(ctx context.Context, request cssleuth.RepairRequest) (*repairProposal, *recipe.Recipe, error) {
	strict, err := cssleuth.Repair(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	mending, notices := strict, slices.Clone(strict.Notices)
	if request.Accept = len(strict.Suggestions) > 0; request.Accept {
		if mending, err = cssleuth.Repair(ctx, request); err != nil {
			return nil, nil, err
		}
		if mending.Status == cssleuth.RepairDone {
			// Those on a field call it accepted, which is for the user to do. The problems have their reasons.
			notices = append(notices, slices.DeleteFunc(mending.Notices, func(n string) bool {
				return slices.Contains(notices, n) || slices.ContainsFunc(strict.Suggestions, func(c cssleuth.Change) bool {
					return strings.HasPrefix(n, fmt.Sprintf("field %q: ", c.Field))
				})
			})...)
		} else {
			mending = strict
		}
	}
	proposal := &repairProposal{Status: mending.Status, Changes: []proposedChange{}, Rows: mending.Rows, Problems: strict.Problems, Notices: notices}
	for _, change := range slices.Concat(mending.Changes, mending.Suggestions) {
		sure := slices.ContainsFunc(strict.Changes, func(c cssleuth.Change) bool { return c.Field == change.Field && c.New == change.New })
		proposal.Changes = append(proposal.Changes, proposedChange{Change: change, Uncorroborated: !sure})
	}
	return proposal, mending.Recipe, nil
}

// withProposedRules lets a declined repair show how far it came.
func withProposedRules(r recipe.Recipe, changes []proposedChange) *recipe.Recipe {
	r.Fields = slices.Clone(r.Fields)
	for i, field := range r.Fields {
		if at := slices.IndexFunc(changes, func(c proposedChange) bool { return c.Field == field.Name }); at >= 0 {
			r.Fields[i].Rule, r.Rows = changes[at].New, nil
		}
	}
	return &r
}

// newPage loads the page as extraction would, and takes the recipe's steps once.
func (f *recipeFolders) newPage(ctx context.Context, request proposalRequest, r *recipe.Recipe) (*cssleuth.Portrait, error) {
	wanted := openRequest{LoadOptions: request.LoadOptions}
	if request.Page != nil {
		source := cssleuth.FromBytes(request.Page.Data)
		source.Name = request.Page.Name
		return f.opts.portray(ctx, source, wanted)
	}
	if err := request.allow(r); err != nil {
		return nil, err
	}
	bound, err := r.Bind(nil)
	if err == nil {
		wanted.Recipe, err = json.Marshal(r)
	}
	if err != nil {
		return nil, badInput("%s: %w", request.Name, err)
	}
	source := cssleuth.FromURL(bound.URL)
	if !wanted.Static && !wanted.Render && !r.Render && len(wanted.Steps)+len(r.Steps) == 0 {
		// Extraction starts no browser if the server's HTML has the fields.
		plain := wanted
		plain.Static = true
		if portrait, err := f.opts.portray(ctx, source, plain); err == nil && hasRequiredFields(portrait, bound) {
			return portrait, nil
		}
	}
	return f.opts.portray(ctx, source, wanted)
}

func hasRequiredFields(portrait *cssleuth.Portrait, r *recipe.Recipe) bool {
	shown, err := lightPage(portrait, r, nil)
	return err == nil && !slices.ContainsFunc(r.Fields, func(f recipe.Field) bool { return !f.Optional && len(shown.Marks[f.Name]) == 0 })
}

// lightFixture draws the newest fixture that can be read. The check names those that cannot.
func lightFixture(ctx context.Context, recipePath string, r *recipe.Recipe) *litPage {
	for _, fixture := range slices.Backward(r.Fixtures) {
		_, expected, err := fixtures.Load(recipePath, fixture)
		if err != nil {
			continue
		}
		source := cssleuth.FromFile(filepath.Join(filepath.Dir(recipePath), filepath.FromSlash(fixture.Page)))
		source.Name = fixture.Page
		portrait, err := cssleuth.Portray(ctx, cssleuth.PortraitRequest{Source: source, LoadOptions: cssleuth.LoadOptions{Static: true}})
		if err != nil {
			continue
		}
		if shown, err := lightPage(portrait, r, expected.Parameters); err == nil {
			return shown
		}
	}
	return nil
}

func lightPage(portrait *cssleuth.Portrait, r *recipe.Recipe, parameters map[string]string) (*litPage, error) {
	p, err := page.Parse([]byte(portrait.Source.HTML), page.Origin{URL: portrait.Source.URL})
	if err == nil {
		r, err = r.Bind(parameters)
	}
	var found *recipe.Found
	if err == nil {
		found, err = r.Apply(p)
	}
	if err != nil {
		return nil, badInput("%s: %w", portrait.Source.String(), err)
	}
	shown, numbers := &litPage{portrait.Source.Name, portrait.Picture, map[string][]int{}}, number(p)
	for field, matches := range found.Fields {
		for _, match := range matches {
			shown.Marks[field] = append(shown.Marks[field], numbers[match.Node])
		}
	}
	return shown, nil
}

func diffOfFiles(name string, before, after []byte) string {
	readable := func(data []byte) []byte {
		if text, err := textfile.Decode(data); err == nil {
			return []byte(text)
		}
		return data
	}
	return string(diff.Diff(name, readable(before), name, readable(after)))
}
