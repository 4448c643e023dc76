// Package job runs one extract command on a fleet.
//
// The client sorts the sources into lanes by host, and stores each lane as parts. A
// workflow for each lane has workers read its parts in turn, and store their results.
// The client takes those back in the order of the sources. A part's results are one object,
// so a part that is read twice is still written once. Histories hold only numbers and keys.
//
//	jobs/KEY/job.json        the recipe and its options
//	jobs/KEY/order/N         a byte for each source: its lane
//	jobs/KEY/sources/LANE/N  a part
//	jobs/KEY/results/LANE/N  its pages
//	jobs/KEY/counts/LANE     how far the lane is
package job

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/fleet/internal/machine"
	"github.com/cssleuth/cssleuth/fleet/internal/store"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
	"github.com/cssleuth/cssleuth/recipe"
)

// version is that of what a job stores.
const version = 1

// A spec is what a job is to do, and how its sources were laid out.
type spec struct {
	Version      int             `json:"version"`
	Name         string          `json:"name"`
	Recipe       *recipe.Recipe  `json:"recipe"`
	Load         machine.Options `json:"load"`
	Pages        int             `json:"pages"`
	Concurrency  int             `json:"concurrency"`
	PerHost      int             `json:"per_host"`
	Delay        time.Duration   `json:"delay"`
	Retries      int             `json:"retries"`
	IgnoreRobots bool            `json:"ignore_robots"`
	Shape        cli.Shape       `json:"shape"`

	// Sources counts those to read, which come after the Skipped ones that the output had.
	Sources int `json:"sources"`
	Skipped int `json:"skipped"`
	// FirstURL is the first address among them, and FirstLane that of the first source.
	FirstURL  string `json:"first_url"`
	FirstLane int    `json:"first_lane"`
	Lanes     []Lane `json:"lanes"`
}

func (s *spec) request(options cssleuth.LoadOptions) cssleuth.BatchRequest {
	return cssleuth.BatchRequest{
		Recipe: s.Recipe, Pages: s.Pages, Concurrency: s.Concurrency, PerHost: s.PerHost, Delay: s.Delay,
		Retries: s.Retries, IgnoreRobots: s.IgnoreRobots, LoadOptions: options,
	}
}

// A Place is where a job's objects are.
type Place struct {
	Store  string `json:"store"`
	Folder string `json:"folder"`
}

// Counts say how much has been read.
type Counts struct {
	Sources int `json:"sources"`
	Pages   int `json:"pages"`
	NotOK   int `json:"not_ok"`
}

func (c Counts) plus(other Counts) Counts {
	return Counts{c.Sources + other.Sources, c.Pages + other.Pages, c.NotOK + other.NotOK}
}

// A folder is a job's part of an open store.
type folder struct {
	store store.Store
	path  string
}

func (f folder) specKey() string       { return f.path + "/job.json" }
func (f folder) orderKey(n int) string { return fmt.Sprintf("%s/order/%d", f.path, n) }
func (f folder) sourcesKey(lane, n int) string {
	return fmt.Sprintf("%s/sources/%d/%d", f.path, lane, n)
}
func (f folder) resultsKey(lane, n int) string {
	return fmt.Sprintf("%s/results/%d/%d", f.path, lane, n)
}
func (f folder) countsKey(lane int) string { return fmt.Sprintf("%s/counts/%d", f.path, lane) }

func (f folder) putJSON(ctx context.Context, key string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return f.store.Put(ctx, key, data)
}

func (f folder) getJSON(ctx context.Context, key string, value any) error {
	data, err := f.store.Get(ctx, key)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s in %s is damaged: %w", key, f.store, err)
	}
	return nil
}

func (f folder) spec(ctx context.Context) (*spec, error) {
	s := new(spec)
	err := f.getJSON(ctx, f.specKey(), s)
	if s.Version != version && (err == nil || s.Version != 0) {
		return nil, fmt.Errorf("the job is of format %d, and this cssleuth-fleet reads %d: run one release on all machines", s.Version, version)
	}
	return s, err
}
