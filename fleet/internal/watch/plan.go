// Package watch checks recipes live on a Temporal schedule, proposes repairs, and tells a
// webhook when a recipe's state changes.
//
// A history holds only the store's location, the watch's name and numbers. All else is in
// the store, under watches/NAME:
//
//	plan.json              the options, the webhook and the list of recipes
//	recipes/DIGEST/        a recipe with its fixtures
//	states/DIGEST/         how a recipe's last check ended, and the alerts still to be posted
//	alerts/ID/             the page and the proposal that an alert speaks of
package watch

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path"
	"time"

	"github.com/cssleuth/cssleuth/fleet/internal/machine"
	"github.com/cssleuth/cssleuth/fleet/internal/store"
)

// Settings say how a watch checks its recipes, and whom it tells.
type Settings struct {
	Options machine.Options `json:"options"`
	Limits  Limits          `json:"limits"`
	Webhook Webhook         `json:"webhook"`
	// Recheck is the pause before a site that is unreachable gets its last try.
	Recheck time.Duration `json:"recheck"`
	// Command is how a person names this watch on the command line, for alerts to quote.
	Command []string `json:"command"`
}

// Limits are as in a [cssleuth.BatchRequest], but zero retries are none.
type Limits struct {
	PerHost      int           `json:"per_host"`
	Delay        time.Duration `json:"delay"`
	Retries      int           `json:"retries"`
	IgnoreRobots bool          `json:"ignore_robots"`
}

// A plan is a watch as it was last stated. It is replaced whole, with a new revision.
type plan struct {
	Settings
	Revision string  `json:"revision"`
	Recipes  []entry `json:"recipes"`
}

// An entry is a recipe of a plan. One that cannot be checked has a status and a reason, and no bundle.
type entry struct {
	Name   string `json:"name"`
	Bundle string `json:"bundle,omitempty"`
	Status Status `json:"status,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// An archive is one watch's part of a store.
type archive struct {
	store store.Store
	watch string
}

const (
	planKey  = "plan.json"
	draftKey = "draft/plan.json"
)

func bundleKey(digest string) string { return "recipes/" + digest + "/bundle.json" }
func stateKey(recipe string) string  { return "states/" + digest([]byte(recipe)) + "/state.json" }

func (a archive) key(key string) string { return path.Join("watches", a.watch, key) }

// where is an object's location, for a person.
func (a archive) where(key string) string { return a.store.String() + "/" + a.key(key) }

func (a archive) get(ctx context.Context, key string, value any) error {
	data, err := a.store.Get(ctx, a.key(key))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s is damaged: %w", a.where(key), err)
	}
	return nil
}

func (a archive) put(ctx context.Context, key string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return a.store.Put(ctx, a.key(key), data)
}

// remove deletes the folder that holds a key.
func (a archive) remove(ctx context.Context, key string) error {
	return a.store.Delete(ctx, path.Dir(a.key(key)))
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}
