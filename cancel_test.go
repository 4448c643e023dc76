//go:build unix

package cssleuth_test

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/testkit/corpus"
)

// A countdown is a context that ends when it has been asked so often.
type countdown struct {
	context.Context
	left   atomic.Int64
	cancel func()
}

func (c *countdown) Err() error {
	if c.left.Add(-1) == 0 {
		c.cancel()
	}
	return c.Context.Err()
}

func shapeNamed(name string) corpus.Shape {
	shapes := corpus.Shapes()
	return shapes[slices.IndexFunc(shapes, func(s corpus.Shape) bool { return s.Name == name })]
}

func allocated() float64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.TotalAlloc)
}

// Bytes allocated stand for work, which a clock would measure unreliably.
func TestACancelledCommandGivesNoResultAndItsWorkEnds(t *testing.T) {
	for _, c := range commands() {
		t.Run(c.name, func(t *testing.T) {
			run := c.prepare(t, shapeNamed("long"), 150)
			// cancelAt returns the number of checks, and the work after the cancelling one.
			cancelAt := func(check int64) (checks int64, work float64, err error) {
				synctest.Test(t, func(t *testing.T) {
					ctx, cancel := context.WithCancel(t.Context())
					defer cancel()
					start := allocated()
					counting := &countdown{Context: ctx, cancel: func() { cancel(); start = allocated() }}
					counting.left.Store(check)
					err = run(counting)
					synctest.Wait()
					checks, work = check-counting.left.Load(), allocated()-start
				})
				return checks, work, err
			}
			checks, all, err := cancelAt(0)
			must(t, err)
			for check := int64(1); check < checks; check += 1 + checks/8 {
				_, rest, err := cancelAt(check)
				if !errors.Is(err, context.Canceled) {
					t.Errorf("cancelled at check %d of %d: got %v", check, checks, err)
				}
				if isOnePass := c.name == "extract" || c.name == "check" || c.name == "target"; !isOnePass && rest > all/2 {
					t.Errorf("cancelled at check %d of %d: %.0f%% of the work came after it", check, checks, 100*rest/all)
				}
			}
		})
	}
}

func TestRowsThatAreNeverClosed(t *testing.T) {
	for _, name := range []string{"unclosed-div", "unclosed-font"} {
		shape := shapeNamed(name)
		found, err := cssleuth.Discover(t.Context(), cssleuth.DiscoverRequest{Pages: []cssleuth.TrainingPage{
			{Source: cssleuth.FromBytes(shape.Page(300)), Examples: cssleuth.Examples{"name": {"Kettle 1", "Kettle 300"}}},
		}})
		must(t, err)
		if values := found.Fields["name"].Values; len(values) != 300 || values[149] != "Kettle 150" {
			t.Errorf("%s: discovered %d values: %.100q", name, len(values), values)
		}
		found, err = cssleuth.Discover(t.Context(), recordsOn(shape.Page(60)))
		must(t, err)
		mending, err := cssleuth.Repair(t.Context(), cssleuth.RepairRequest{Recipe: found.Recipe, Source: cssleuth.FromBytes(bytes.ReplaceAll(shape.Page(60), []byte(`"price"`), []byte(`"cost"`)))})
		must(t, err)
		if mending.Status != cssleuth.RepairDone || len(mending.Changes[0].After) != 60 {
			t.Errorf("%s: repair was %s: %q", name, mending.Status, mending.Problems)
		}
	}
}

func TestRepairIsLinearInATablesWidth(t *testing.T) {
	all := commands()
	work := func(columns int) float64 {
		run, start := all[len(all)-1].prepare(t, shapeNamed("wide"), columns), allocated()
		must(t, run(t.Context()))
		return allocated() - start
	}
	if growth := work(300) / work(30); growth > 12 {
		t.Errorf("ten times the columns allocate %.1f times as much", growth)
	}
}
