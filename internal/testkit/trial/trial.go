// Package trial scores labelled cases through the root package, as a user would run them.
package trial

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/testkit/corpus"
)

// A Mode says how a suite's cases are run.
type Mode struct {
	Suite string
	// Train, if not 0, is the most training pages that a case may use.
	Train int
	// Samples shows the test pages, without their values, while learning.
	Samples bool
	// Answer gives the values of the sample that is asked about, and learns again.
	Answer bool
	// Repair runs Repair on each test page first.
	Repair bool
	Load   cssleuth.LoadOptions
}

// An Outcome is how one case went.
type Outcome struct {
	// Finding is nil if nothing was learned.
	Finding *cssleuth.Finding
	// Wrong, Silent and FalseAlarm are shares of the case's test pages.
	Wrong, Silent, FalseAlarm float64
	Asked                     bool
	// Faults describes each page that was wrong, or right and not ok.
	Faults []string
}

// All runs cases on every core.
func (m Mode) All(ctx context.Context, cases []corpus.Case) []Outcome {
	outcomes := make([]Outcome, len(cases))
	var running sync.WaitGroup
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, c := range cases {
		cores <- struct{}{}
		running.Go(func() {
			outcomes[i] = m.Run(ctx, c)
			<-cores
		})
	}
	running.Wait()
	return outcomes
}

// Run learns on a case's training pages, and extracts its test pages.
func (m Mode) Run(ctx context.Context, c corpus.Case) (o Outcome) {
	fault := func(format string, args ...any) { o.Faults = append(o.Faults, c.ID+": "+fmt.Sprintf(format, args...)) }
	found, asked, err := m.learn(ctx, c)
	if o.Asked = asked; err != nil {
		fault("%v", err)
		o.Wrong = 1
		return o
	}
	o.Finding = found.Fields[cssleuth.DefaultField]
	share := 1 / float64(len(c.Test))
	for _, p := range c.Test {
		r, source := found.Recipe, cssleuth.FromFile(p.Path)
		if m.Repair {
			if mending, err := cssleuth.Repair(ctx, cssleuth.RepairRequest{Recipe: r, Source: source, LoadOptions: m.Load}); err == nil {
				r = cmp.Or(mending.Recipe, r)
			}
		}
		got, err := cssleuth.Extract(ctx, cssleuth.ExtractRequest{Recipe: r, Source: source, LoadOptions: m.Load})
		if err != nil {
			fault("%v", err)
			o.Wrong += share
			continue
		}
		values, ok := got.Fields[cssleuth.DefaultField], got.Status == cssleuth.StatusOK
		switch right := corpus.Right(m.Suite, values, p.Expected); {
		case !right:
			fault("%s gives %.80q (%s) on %s, want %.80q", o.Finding.Selector, values, got.Status, filepath.Base(p.Path), p.Expected)
			if o.Wrong += share; ok {
				o.Silent += share
			}
		case !ok && len(values) > 0:
			fault("right values on %s have the status %s: %q", filepath.Base(p.Path), got.Status, got.Notices)
			o.FalseAlarm += share
		}
	}
	return o
}

func (m Mode) learn(ctx context.Context, c corpus.Case) (found *cssleuth.Discovery, asked bool, err error) {
	request := cssleuth.DiscoverRequest{LoadOptions: m.Load}
	teach := func(path string, examples []string) {
		request.Pages = append(request.Pages, cssleuth.TrainingPage{Source: cssleuth.FromFile(path), Examples: cssleuth.Examples{cssleuth.DefaultField: examples}})
	}
	for _, p := range c.Train[:min(len(c.Train), cmp.Or(m.Train, len(c.Train)))] {
		teach(p.Path, p.Examples)
	}
	if m.Samples || m.Answer {
		for _, p := range c.Test {
			request.Samples = append(request.Samples, cssleuth.FromFile(p.Path))
		}
	}
	if found, err = cssleuth.Discover(ctx, request); err != nil || !m.Answer || found.Fields[cssleuth.DefaultField].Ask == nil {
		return found, false, err
	}
	at := slices.IndexFunc(c.Test, func(p corpus.Page) bool { return p.Path == found.Fields[cssleuth.DefaultField].Ask.Source })
	teach(c.Test[at].Path, append([]string{}, c.Test[at].Expected...))
	request.Samples = slices.Delete(request.Samples, at, at+1)
	found, err = cssleuth.Discover(ctx, request)
	return found, true, err
}
