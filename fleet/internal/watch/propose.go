package watch

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/textfile"
	"github.com/cssleuth/cssleuth/recipe"
)

// A repair is a recipe's file with new rules.
type repair struct {
	file []byte
	// base is the digest of the old file.
	base, diff string
	// rules has the new rules and rows. The file has values too, which vary.
	rules   []any
	changes []Change
}

// A Change is a field's new rule, and a few of the values that it gives.
type Change struct {
	Field    string   `json:"field"`
	Selector string   `json:"selector"`
	Learned  []string `json:"learned"`
	After    []string `json:"after"`
	Reasons  []string `json:"reasons"`
	// Uncorroborated is true of a change that repair only suggests.
	Uncorroborated bool `json:"uncorroborated"`
}

// propose repairs a recipe on saved pages, and so loads nothing and takes no step again.
// If there is no repair, the notices say why.
func propose(ctx context.Context, name string, file []byte, request cssleuth.RepairRequest, pages map[string]seenPage) (_ *repair, notices []string) {
	made := &repair{base: digest(file)}
	for _, link := range slices.Sorted(maps.Keys(pages)) {
		request.Follow, request.Source = link, cssleuth.FromBytes(pages[link].data)
		request.Source.Name = "the stored page"
		mended, more := made.mend(ctx, request)
		if notices = append(notices, more...); mended == nil {
			return nil, notices
		}
		request.Recipe = mended
	}
	if len(made.rules) == 0 {
		return nil, append(notices, "repair found no rule to change")
	}
	var err error
	if made.file, err = request.Recipe.Rewrite(file); err != nil {
		return nil, append(notices, "the repair cannot be written: "+err.Error())
	}
	made.diff = string(diff.Diff(name, readable(file), name, readable(made.file)))
	return made, notices
}

// mend repairs on one page. Since a person decides, it goes on to the changes that repair only suggests.
func (made *repair) mend(ctx context.Context, request cssleuth.RepairRequest) (mended *recipe.Recipe, notices []string) {
	follow := request.Recipe.Follow
	if request.Follow == "" { // The linked pages have their own turn.
		request.Recipe = new(*request.Recipe)
		request.Recipe.Follow = nil
	}
	strict, err := cssleuth.Repair(ctx, request)
	mending := strict
	if request.Accept = err == nil && len(strict.Suggestions) > 0; request.Accept {
		mending, err = cssleuth.Repair(ctx, request)
	}
	if err != nil {
		return nil, []string{"repair failed: " + fault.Explain(ctx, err)}
	}
	if mending.Status == cssleuth.RepairDeclined {
		for _, problem := range strict.Problems {
			notices = append(notices, "repair declined: "+problem)
		}
		return nil, notices
	}
	notices = mending.Notices
	for _, c := range mending.Changes {
		unsure := slices.ContainsFunc(strict.Suggestions, func(s cssleuth.Change) bool { return s.Field == c.Field })
		if unsure { // Such a notice calls the change accepted, which it is not yet.
			notices = slices.DeleteFunc(notices, func(n string) bool { return strings.HasPrefix(n, fmt.Sprintf("field %q: ", c.Field)) })
		}
		made.rules = append(made.rules, c.Field, c.New)
		made.changes = append(made.changes, Change{c.Field, c.New.Selector, few(c.Learned), few(c.After), c.Reasons, unsure})
	}
	if mending.Rows != nil {
		made.rules = append(made.rules, mending.Rows.New)
	}
	if mended = mending.Recipe; request.Follow == "" {
		mended = new(*mended)
		mended.Follow = follow
	}
	return mended, slices.Concat(strict.Problems, notices)
}

func few(values []string) []string {
	some := []string{}
	for _, value := range values[:min(len(values), 3)] {
		some = append(some, clip(value, 120))
	}
	return some
}

func readable(file []byte) []byte {
	if text, err := textfile.Decode(file); err == nil {
		return []byte(text)
	}
	return file
}
