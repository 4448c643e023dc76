//go:build unix

package cssleuth_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/testkit/corpus"
	"github.com/cssleuth/cssleuth/page"
)

// A loadedCase is a labelled case in memory, so that no one is timed on unzipping.
type loadedCase struct {
	id      string
	request cssleuth.DiscoverRequest
	other   []byte // a page that is not learned from
}

// eachSuite runs a benchmark on an even sample of each suite of real pages.
func eachSuite(b *testing.B, run func(*testing.B, []loadedCase)) {
	folder := corpusOrSkip(b)
	for _, suite := range []string{"swde", "products", "recipes", "lists"} {
		b.Run(suite, func(b *testing.B) {
			cases, err := corpus.Load(filepath.Join(folder, suite))
			must(b, err)
			const sample = 50
			var loaded []loadedCase
			for chunk := range slices.Chunk(cases, max(len(cases)/sample, 1)) {
				c := loadedCase{id: chunk[0].ID, other: unzipped(b, chunk[0].Test[0].Path)}
				for _, p := range chunk[0].Train {
					c.request.Pages = append(c.request.Pages, cssleuth.TrainingPage{
						Source: cssleuth.FromBytes(unzipped(b, p.Path)), Examples: cssleuth.Examples{"value": p.Examples},
					})
				}
				c.request.Static = true
				loaded = append(loaded, c)
			}
			run(b, loaded)
		})
	}
}

func unzipped(b *testing.B, path string) []byte {
	data, err := os.ReadFile(path)
	must(b, err)
	data, err = page.Decode(data, page.Origin{})
	must(b, err)
	return data
}

func must(b testing.TB, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// A cost is the processor time and memory that some work took.
type cost struct{ seconds, bytes float64 }

// measure keeps the least that the work has ever taken: other programs can only
// add to it. The collector is held off, since it would charge for the garbage of
// earlier work; the bytes allocated stand for its share.
func (c *cost) measure(work func()) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := processorTime()
	work()
	seconds := (processorTime() - start).Seconds()
	runtime.ReadMemStats(&after)
	if c.seconds == 0 || seconds < c.seconds {
		*c = cost{seconds, float64(after.TotalAlloc - before.TotalAlloc)}
	}
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func quantile(values []float64, share float64) float64 {
	return slices.Sorted(slices.Values(values))[int(share*float64(len(values)-1))]
}

// BenchmarkDiscover is for profiling: it learns real cases without starting a process.
func BenchmarkDiscover(b *testing.B) {
	eachSuite(b, func(b *testing.B, cases []loadedCase) {
		costs := make([]cost, len(cases))
		for b.Loop() {
			for i, c := range cases {
				costs[i].measure(func() { _, _ = cssleuth.Discover(b.Context(), c.request) }) // giving up takes time too
			}
			runtime.GC()
		}
		var times, sizes []float64
		for _, c := range costs {
			times, sizes = append(times, 1000*c.seconds), append(sizes, c.bytes/1e6)
		}
		b.ReportMetric(quantile(times, 0.5), "median-ms")
		b.ReportMetric(quantile(times, 1), "slowest-ms")
		b.ReportMetric(quantile(sizes, 0.5), "median-MB")
		b.Log("slowest:", cases[slices.Index(times, slices.Max(times))].id)
	})
}

// BenchmarkExtract reports Extract's time on real pages as a multiple of html.Parse's.
func BenchmarkExtract(b *testing.B) {
	eachSuite(b, func(b *testing.B, cases []loadedCase) {
		type trial struct {
			request    cssleuth.ExtractRequest
			data       []byte
			bare, full cost
		}
		var trials []*trial
		for _, c := range cases {
			if found, err := cssleuth.Discover(b.Context(), c.request); err == nil {
				request := cssleuth.ExtractRequest{Recipe: found.Recipe, Source: cssleuth.FromBytes(c.other), LoadOptions: c.request.LoadOptions}
				trials = append(trials, &trial{request: request, data: c.other})
			}
		}
		for b.Loop() {
			for _, t := range trials {
				t.bare.measure(func() { _, _ = html.Parse(bytes.NewReader(t.data)) })
				t.full.measure(func() { _, err := cssleuth.Extract(b.Context(), t.request); must(b, err) })
			}
			runtime.GC()
		}
		var ratios []float64
		var bare, full float64
		for _, t := range trials {
			ratios, bare, full = append(ratios, t.full.seconds/t.bare.seconds), bare+t.bare.seconds, full+t.full.seconds
		}
		b.ReportMetric(full/bare, "x-html.Parse")
		b.ReportMetric(quantile(ratios, 0.5), "median-x")
		b.ReportMetric(quantile(ratios, 1), "worst-x")
	})
}
