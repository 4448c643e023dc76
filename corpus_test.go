package cssleuth_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/internal/testkit/corpus"
	"github.com/cssleuth/cssleuth/internal/testkit/trial"
)

// repaired, after a suite's name, has each page go through Repair first.
const repaired = "+repair"

func TestTraps(t *testing.T) {
	cases, err := corpus.Load("testdata/corpus/traps")
	if err != nil {
		t.Fatal(err)
	}
	load := cssleuth.LoadOptions{Browser: browsertest.Path(t)}
	for _, c := range cases {
		t.Run(filepath.Base(c.ID), func(t *testing.T) {
			for _, repair := range []bool{false, true} {
				for _, fault := range (trial.Mode{Suite: "traps", Repair: repair, Load: load}).Run(t.Context(), c).Faults {
					t.Error(fault)
				}
			}
		})
	}
}

// floors are the worst figures that pass: the most for Silent and FalseAlarm,
// and the least for the others. Traps need a browser, and have their own test.
var floors = map[string]trial.Figures{
	"drift":            {Solved: 65, Silent: 2, FalseAlarm: 3, Sure: 60, SureSolved: 66, Standard: 82},
	"drift" + repaired: {Solved: 88, Silent: 3, FalseAlarm: 3, Sure: 60, SureSolved: 88, Standard: 82},
	"lists":            {Solved: 88, Silent: 10, FalseAlarm: 1, Sure: 60, SureSolved: 95, Standard: 97},
	"products":         {Solved: 82, Silent: 9, FalseAlarm: 1, Sure: 60, SureSolved: 85, Standard: 79},
	"recipes":          {Solved: 87.9, Silent: 4, FalseAlarm: 2, Sure: 60, SureSolved: 94, Standard: 99},
	"swde":             {Solved: 93, Silent: 2.5, FalseAlarm: 1, Sure: 60, SureSolved: 95, Standard: 72},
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
			name, repair := strings.CutSuffix(suite, repaired)
			cases, err := corpus.Load(filepath.Join(folder, name))
			if err != nil {
				t.Fatal(err)
			}
			outcomes := trial.Mode{Suite: name, Repair: repair, Load: cssleuth.LoadOptions{Static: true}}.All(t.Context(), cases)
			for _, o := range outcomes {
				for _, fault := range o.Faults {
					t.Log(fault)
				}
			}
			got, floor := trial.Score(outcomes), floors[suite]
			t.Logf("figures for %s: %v", suite, got)
			if got.Solved < floor.Solved || got.Silent > floor.Silent || got.FalseAlarm > floor.FalseAlarm ||
				got.Sure < floor.Sure || got.SureSolved < floor.SureSolved || got.Standard < floor.Standard {
				t.Errorf("got %v, the floors are %v", got, floor)
			}
		})
	}
}

// BenchmarkCutOut repairs recipes on pages that have lost the field, and reports how often
// other values pass for it. With -v it names them.
func BenchmarkCutOut(b *testing.B) {
	folder := corpusOrSkip(b)
	for _, suite := range []string{"swde", "products", "recipes", "sites", "lists", "listings"} {
		b.Run(suite, func(b *testing.B) {
			cases, err := corpus.Load(filepath.Join(folder, suite))
			must(b, err)
			var tried, healed, unnoticed float64
			for b.Loop() {
				tried, healed, unnoticed = 0, 0, 0
				for _, c := range cases {
					cut, err := trial.Mode{Suite: suite, Load: cssleuth.LoadOptions{Static: true}}.CutOut(b.Context(), c)
					must(b, err)
					switch {
					case cut.Healed != "":
						b.Log("healed ", cut.Healed)
						healed++
					case cut.Unnoticed != "":
						b.Log("unnoticed ", cut.Unnoticed)
						unnoticed++
					}
					if cut.Tried {
						tried++
					}
				}
			}
			b.ReportMetric(tried, "pages")
			b.ReportMetric(healed, "healed")
			b.ReportMetric(unnoticed, "unnoticed")
		})
	}
}
