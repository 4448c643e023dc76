package watch

import (
	"context"
	"errors"
	"io/fs"
	"time"
)

// A Status is how a recipe stands.
type Status string

// The statuses. Only the first six come of a check.
const (
	OK          Status = "ok"
	Broken      Status = "broken"      // values are missing, suspect, or unlike those of a fixed field
	Blocked     Status = "blocked"     // by a wall or by robots.txt
	Unreachable Status = "unreachable" // a page did not load, which says nothing of the recipe
	Unreadable  Status = "unreadable"  // the recipe, a fixture or the options are at fault
	Failed      Status = "error"       // the workers could not make the check
	Skipped     Status = "skipped"     // the recipe has no address
	Pending     Status = "pending"     // it has not been checked as it is now
)

// A State is how a recipe's last check ended.
type State struct {
	Recipe  string    `json:"recipe"`
	Status  Status    `json:"status"`
	Checked time.Time `json:"checked,omitzero"`
	// Since is when the state last changed.
	Since    time.Time `json:"since,omitzero"`
	Notices  []string  `json:"notices,omitempty"`
	Proposal *Proposal `json:"proposal,omitempty"`
	// Undelivered has the alerts that the webhook has yet to take, oldest first.
	Undelivered   []Alert `json:"undelivered,omitempty"`
	DeliveryError string  `json:"delivery_error,omitempty"`
}

// A Proposal is a repaired recipe that waits for a person.
type Proposal struct {
	Alert string `json:"alert"`
	Diff  string `json:"diff"`
	// Base is the digest of the file that was repaired.
	Base string `json:"base"`
}

// A record is a state as it is stored. A change and its alert are written as one, so
// that neither is kept without the other.
type record struct {
	State
	// Bundle is the one that was checked.
	Bundle string `json:"bundle"`
	// Signature is the same for two checks between which nothing changed that is worth an alert.
	Signature string `json:"signature"`
}

func proposalKey(alert string) string { return "alerts/" + alert + "/proposal.yaml" }

func (a archive) record(ctx context.Context, recipe string) (*record, error) {
	r := &record{State: State{Recipe: recipe, Status: Pending}}
	if err := a.get(ctx, stateKey(recipe), r); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return r, nil
}
