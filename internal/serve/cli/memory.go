package cli

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// ballast is never touched, so it takes no memory. The collector counts it as
// live, and so runs less often on a batch of small pages.
var ballast []byte //nolint:unused // Being reachable is its use.

// collectLate spares an ordinary run, which ends within milliseconds, all garbage
// collection. A high GOGC would too, but would multiply the peak on a large page.
func collectLate() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const firstCollection = 64 << 20
	usual := debug.SetGCPercent(-1)
	debug.SetMemoryLimit(firstCollection)
	// This runs after the first collection, which finds its object unreachable.
	runtime.AddCleanup(new(*byte), func(percent int) {
		debug.SetMemoryLimit(math.MaxInt64)
		debug.SetGCPercent(percent)
		ballast = make([]byte, firstCollection/4)
		collectByHeap(percent)
	}, usual)
}

// collectByHeap keeps a huge page's garbage from doubling the peak. It runs after each collection.
func collectByHeap(usual int) {
	const hugeHeap, sparing = 128 << 20, 50
	live, percent := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, usual
	if metrics.Read(live); live[0].Value.Uint64() > hugeHeap {
		percent = sparing
	}
	debug.SetGCPercent(percent)
	runtime.AddCleanup(new(*byte), collectByHeap, usual)
}
