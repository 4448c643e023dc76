package cssleuth_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/browsertest"
	"github.com/cssleuth/cssleuth/internal/corpus"
)

// An outcome is how one case went.
type outcome struct {
	finding *cssleuth.Finding
	// wrong, silent and falseAlarm are shares of the case's test pages.
	wrong, silent, falseAlarm float64
}

func try(t *testing.T, suite string, c corpus.Case, load cssleuth.LoadOptions, report func(string, ...any)) outcome {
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
		got, err := cssleuth.Extract(t.Context(), cssleuth.ExtractRequest{Recipe: found.Recipe, Source: cssleuth.FromFile(p.Path), LoadOptions: load})
		if err != nil {
			t.Fatalf("%s: %v", c.ID, err)
		}
		values, ok := got.Fields["value"], got.Status == cssleuth.StatusOK
		switch right := corpus.Right(suite, values, p.Expected); {
		case !right:
			report("%s: %s gives %q on %s, want %q", c.ID, o.finding.Selector, values, filepath.Base(p.Path), p.Expected)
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
		if !slices.Contains([]string{"traps/iframe", "traps/shadow-dom"}, c.ID) {
			t.Run(filepath.Base(c.ID), func(t *testing.T) { try(t, "traps", c, load, t.Errorf) })
		}
	}
}
