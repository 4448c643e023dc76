// Fit turns a corpus of labelled pages into the weights of internal/score, and prints
// how the learner does on sites that were left out of the fit. In the repository's root:
//
//	go run ./cmd/fit CORPUS
//	go run ./cmd/fit -describe internal/learn/describe/weights.json CORPUS
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/cssleuth/cssleuth/internal/base/atomicfile"
	"github.com/cssleuth/cssleuth/internal/score/fit"
	"github.com/cssleuth/cssleuth/internal/testkit/corpus"
)

type options struct{ corpus, traps, weights, plot, describe string }

func main() {
	var o options
	flag.StringVar(&o.weights, "o", "internal/score/weights.json", "the weights `file` to write")
	flag.StringVar(&o.plot, "plot", "docs/calibration.svg", "the `file` for the calibration plot")
	flag.StringVar(&o.traps, "traps", "testdata/corpus/traps", "the `folder` of traps, in place of the corpus's own")
	flag.StringVar(&o.describe, "describe", "", "fit the weights for descriptions instead, and write them to this `file`")
	flag.Parse()
	if o.corpus = flag.Arg(0); flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "fit: name one folder of labelled suites, after the flags")
		flag.PrintDefaults()
		os.Exit(2)
	}
	debug.SetGCPercent(400) // parsed pages die young
	if err := run(context.Background(), os.Stdout, o); err != nil {
		fmt.Fprintln(os.Stderr, "fit:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, o options) error {
	suites, err := load(o)
	if err != nil {
		return err
	}
	if o.describe != "" {
		return fitDescriptions(out, suites, o.describe)
	}
	tasks, err := tasksOf(suites)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Searching for the rules of %d tasks.\n", len(tasks))
	cases, err := collect(ctx, tasks)
	if err != nil {
		return err
	}
	fit.Weigh(cases)
	family, validation := compareFamilies(out, cases)
	model := fit.Fit(cases, family)
	reportFeatures(out, model, validation)
	weights, err := json.MarshalIndent(model, "", " ")
	if err == nil {
		err = atomicfile.Write(o.weights, append(weights, '\n'))
	}
	if err != nil {
		return err
	}
	bins := reportReliability(out, reportScores(ctx, out, suites, validation))
	return atomicfile.Write(o.plot, plot(bins))
}

type suite struct {
	name  string
	cases []corpus.Case
}

func load(o options) (suites []suite, err error) {
	files, _ := filepath.Glob(filepath.Join(o.corpus, "*", "cases.jsonl")) // a bad pattern finds none
	if len(files) == 0 {
		return nil, fmt.Errorf("%s has no SUITE/cases.jsonl: name a folder of labelled suites", o.corpus)
	}
	for _, file := range files {
		folder := filepath.Dir(file)
		s := suite{name: filepath.Base(folder)}
		if s.name == "traps" {
			folder = o.traps
		}
		if s.cases, err = corpus.Load(folder); err != nil {
			return nil, err
		}
		suites = append(suites, s)
	}
	return suites, nil
}
