package cssleuth

import (
	"context"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/learn"
)

// An AuditRequest asks how well a selector would stand changes to its page.
type AuditRequest struct {
	Source   Source `json:"source"`
	Selector string `json:"selector"`
	// StandardCSS forbids a suggestion that a browser would reject.
	StandardCSS bool `json:"standard_css,omitempty"`
	LoadOptions
}

// An Appraisal is how a selector fared under simulated changes to its page.
type Appraisal struct {
	Selector string `json:"selector"`
	Matches  int    `json:"matches"`
	// Brittleness is the share of the changes that break it, from 0 to 1.
	Brittleness float64 `json:"brittleness"`
	Trials      []Trial `json:"trials"`
	// Sturdier, if set, matches the same elements and survives more.
	Sturdier *Appraisal `json:"sturdier,omitempty"`
	Notices  []string   `json:"notices,omitempty"`
}

// A Trial is the outcome of one simulated change.
type Trial struct {
	// Change completes "when ...", as in "rows are reordered".
	Change string `json:"change"`
	// Survived is true if the selector still matched the same elements.
	Survived bool `json:"survived"`
	Matches  int  `json:"matches"`
	// Why names the parts of the selector that failed.
	Why string `json:"why,omitempty"`
}

// Audit tries a selector on changed copies of a page, and looks for a sturdier
// one. A selector that matches nothing is an [ErrNoSelector].
func Audit(ctx context.Context, request AuditRequest) (*Appraisal, error) {
	if request.Selector == "" {
		return nil, fault.Errorf(ErrInput, "there is no selector to audit")
	}
	opened, err := Open(ctx, OpenRequest{Source: request.Source, Selector: request.Selector, LoadOptions: request.LoadOptions})
	if err != nil {
		return nil, err
	}
	found, err := learn.Audit(opened.Page, request.Source.String(), request.Selector, request.StandardCSS)
	if err != nil {
		return nil, err
	}
	own := appraisalOf(found)
	own.Notices = opened.Notices
	return own, ctx.Err()
}

func appraisalOf(found *learn.Appraisal) *Appraisal {
	if found == nil {
		return nil
	}
	a := &Appraisal{Selector: found.Selector, Matches: found.Matches, Brittleness: found.Brittleness, Sturdier: appraisalOf(found.Sturdier)}
	for _, trial := range found.Trials {
		a.Trials = append(a.Trials, Trial(trial))
	}
	return a
}
