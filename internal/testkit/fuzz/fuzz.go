// Package fuzz gives every fuzz target a short run that is the same each time.
//
// Without -fuzz, go test runs a target on its seeds alone, and with it the inputs
// cannot be repeated. So the seeds are mutated here, by a generator with a fixed seed.
package fuzz

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var (
	seed   = flag.Uint64("mutants.seed", 1, "seed of the inputs that fuzz targets get without -fuzz")
	rounds = flag.Int("mutants.count", 300, "how many inputs each fuzz target gets without -fuzz")
)

// Text runs a target on the seeds and on mutants of them, or under -fuzz hands it to Go's fuzzer.
func Text(f *testing.F, seeds []string, holds func(t *testing.T, text string)) {
	f.Helper()
	for _, text := range seeds {
		f.Add(text)
	}
	pending := flag.Lookup("test.fuzz").Value.String() == ""
	f.Fuzz(func(t *testing.T, text string) {
		defer func() {
			if cause := recover(); cause != nil {
				t.Logf("input: %q", text)
				panic(cause)
			} else if t.Failed() {
				t.Logf("input: %q", text)
			}
		}()
		holds(t, text)
		if !pending {
			return
		}
		pending = false
		random := rand.New(rand.NewPCG(*seed, 0)) //nolint:gosec // It has to repeat.
		for i := 0; i < *rounds && !t.Failed(); i++ {
			text = mutant(random, seeds)
			holds(t, text)
		}
	})
}

// troublemakers mean something to one parser or another.
var troublemakers = slices.Concat(strings.Split("\x00\t\n\r\x1a\x1b \"#$%&'()*+,-./09:;<=>?@[\\]{|}~", ""), []string{
	"\r\n", "\n\n", "\ufeff", "\u00a0", "\u0085", "\u2028", "é", "İ", "😀", "\xff", "\xc3",
	"null", `""`, "-1", "1e999", "NaN", "9223372036854775807",
})

func mutant(random *rand.Rand, seeds []string) string {
	span := func(text string) (from, to int) {
		from = random.IntN(len(text) + 1)
		return from, min(len(text), from+random.IntN(1<<random.IntN(7)+1))
	}
	text := seeds[random.IntN(len(seeds))]
	for range 1 + random.IntN(3) {
		from, to := span(text)
		var put string
		switch random.IntN(6) {
		case 0:
		case 1:
			put = strings.Repeat(text[from:to], 2)
		case 2:
			other := seeds[random.IntN(len(seeds))]
			start, end := span(other)
			put = other[start:end]
		case 3:
			put = troublemakers[random.IntN(len(troublemakers))]
		default:
			put, to = troublemakers[random.IntN(len(troublemakers))], from
		}
		text = text[:from] + put + text[to:]
	}
	return text
}
