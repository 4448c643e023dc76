package cssleuth_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/internal/testkit/corpus"
)

// repaired, after a suite's name, has each page go through Repair first.
const repaired = "+repair"

// An outcome is how one case went.
type outcome struct {
	finding *cssleuth.Finding
	// wrong, silent and falseAlarm are shares of the case's test pages.
	wrong, silent, falseAlarm float64
}

func try(t *testing.T, suite string, c corpus.Case, load cssleuth.LoadOptions, report func(string, ...any)) outcome {
	suite, repair := strings.CutSuffix(suite, repaired)
	request := cssleuth.DiscoverRequest{LoadOptions: load}
	for _, p := range c.Train {
		request.Pages = append(request.Pages, cssleuth.TrainingPage{Source: cssleuth.FromFile(p.Path), Examples: cssleuth.Examples{"value": p.Examples}})
	}
	found, err := cssleuth.Discover(t.Context(), request)
	if err != nil {
		report("%s: %v", c.ID, err)
		return outcome{wrong: 1}
	}
	o, share := outcome{finding: found.Fields["value"]}, 1/float64(len(c.Test))
	for _, p := range c.Test {
		r := found.Recipe
		if repair {
			if mending, err := cssleuth.Repair(t.Context(), cssleuth.RepairRequest{Recipe: r, Source: cssleuth.FromFile(p.Path), LoadOptions: load}); err == nil {
				r = cmp.Or(mending.Recipe, r)
			}
		}
		got, err := cssleuth.Extract(t.Context(), cssleuth.ExtractRequest{Recipe: r, Source: cssleuth.FromFile(p.Path), LoadOptions: load})
		if err != nil {
			report("%s: %v", c.ID, err)
			o.wrong += share
			continue
		}
		values, ok := got.Fields["value"], got.Status == cssleuth.StatusOK
		switch right := corpus.Right(suite, values, p.Expected); {
		case !right:
			report("%s: %s gives %q (%s) on %s, want %q", c.ID, o.finding.Selector, values, got.Status, filepath.Base(p.Path), p.Expected)
			if o.wrong += share; ok {
				o.silent += share
			}
		case !ok && len(values) > 0:
			report("%s: right values on %s have the status %s: %q", c.ID, filepath.Base(p.Path), got.Status, got.Notices)
			o.falseAlarm += share
		}
	}
	return o
}

func TestTraps(t *testing.T) {
	cases, err := corpus.Load("testdata/corpus/traps")
	if err != nil {
		t.Fatal(err)
	}
	load := cssleuth.LoadOptions{Browser: browsertest.Path(t)}
	for _, c := range cases {
		t.Run(filepath.Base(c.ID), func(t *testing.T) {
			try(t, "traps", c, load, t.Errorf)
			try(t, "traps"+repaired, c, load, t.Errorf)
		})
	}
}

// figures are a suite's scores, in percent.
type figures struct {
	solved, silent, falseAlarm, sure, sureSolved, standard float64
}

// floors are the worst figures that pass: the most for silent and falseAlarm,
// and the least for the others. Traps need a browser, and have their own test.
var floors = map[string]figures{
	"drift":            {solved: 65, silent: 2, falseAlarm: 3, sure: 60, sureSolved: 66, standard: 82},
	"drift" + repaired: {solved: 88, silent: 3, falseAlarm: 3, sure: 60, sureSolved: 88, standard: 82},
	"lists":            {solved: 88, silent: 10, falseAlarm: 1, sure: 60, sureSolved: 95, standard: 97},
	"products":         {solved: 82, silent: 9, falseAlarm: 1, sure: 60, sureSolved: 85, standard: 79},
	"recipes":          {solved: 87.9, silent: 4, falseAlarm: 2, sure: 60, sureSolved: 94, standard: 99},
	"swde":             {solved: 93, silent: 2.5, falseAlarm: 1, sure: 60, sureSolved: 95, standard: 72},
}

func score(outcomes []outcome) figures {
	const promise = 0.8 // the confidence from which a rule is sure
	var sum figures
	learned := 0.0
	for _, o := range outcomes {
		if o.finding == nil {
			continue
		}
		solved, sure := o.wrong == 0, o.finding.Confidence >= promise
		learned++
		sum.solved += count(solved)
		sum.silent += o.silent
		sum.falseAlarm += o.falseAlarm
		sum.sure += count(sure)
		sum.sureSolved += count(sure && solved)
		sum.standard += count(o.finding.Standard)
	}
	cases := float64(len(outcomes))
	percent := func(part, whole float64) float64 { return 100 * part / max(whole, 1) }
	return figures{
		solved: percent(sum.solved, cases), silent: percent(sum.silent, cases), falseAlarm: percent(sum.falseAlarm, cases),
		sure: percent(sum.sure, cases), sureSolved: percent(sum.sureSolved, sum.sure), standard: percent(sum.standard, learned),
	}
}

func count(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// corpusOrSkip returns the folder of labelled suites. Without one it also says so
// on standard output, since go test shows a skipped benchmark only with -v.
func corpusOrSkip(t testing.TB) string {
	t.Helper()
	folder := os.Getenv(corpus.Variable)
	if folder == "" {
		fmt.Printf("%s was skipped: set %s to a folder of labelled suites\n", t.Name(), corpus.Variable)
		t.SkipNow()
	}
	return folder
}

// TestCorpus keeps accuracy from slipping. With -v it prints each suite's
// figures and failures; -run TestCorpus/lists picks a suite.
func TestCorpus(t *testing.T) {
	folder := corpusOrSkip(t)
	defer debug.SetGCPercent(debug.SetGCPercent(800)) // parsed pages die young
	for _, suite := range slices.Sorted(maps.Keys(floors)) {
		t.Run(suite, func(t *testing.T) {
			cases, err := corpus.Load(filepath.Join(folder, strings.TrimSuffix(suite, repaired)))
			if err != nil {
				t.Fatal(err)
			}
			outcomes := make([]outcome, len(cases))
			var trying sync.WaitGroup
			cores := make(chan struct{}, runtime.GOMAXPROCS(0))
			for i, c := range cases {
				cores <- struct{}{}
				trying.Go(func() {
					outcomes[i] = try(t, suite, c, cssleuth.LoadOptions{Static: true}, t.Logf)
					<-cores
				})
			}
			trying.Wait()
			got, floor := score(outcomes), floors[suite]
			t.Logf("figures for %s: %v", suite, got)
			if got.solved < floor.solved || got.silent > floor.silent || got.falseAlarm > floor.falseAlarm ||
				got.sure < floor.sure || got.sureSolved < floor.sureSolved || got.standard < floor.standard {
				t.Errorf("got %v, the floors are %v", got, floor)
			}
		})
	}
}

func (f figures) String() string {
	return fmt.Sprintf("solved %.1f, silent %.1f, false alarms %.1f, sure %.1f, sure and solved %.1f, standard %.1f",
		f.solved, f.silent, f.falseAlarm, f.sure, f.sureSolved, f.standard)
}
