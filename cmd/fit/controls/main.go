// Controls turns labelled forms into the weights of internal/extract/control/purpose, and
// prints how they do on sites that were left out of the fit. In the repository's root:
//
//	go run ./cmd/fit/controls FOLDER
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/cssleuth/cssleuth/internal/base/atomicfile"
	"github.com/cssleuth/cssleuth/internal/extract/control/purpose"
	"github.com/cssleuth/cssleuth/internal/score/fit"
)

// pull is how strongly a weight is held to its prior, against one label.
const pull = 0.3

func main() {
	weights := flag.String("o", "internal/extract/control/purpose/weights.json", "the weights `file` to write")
	verbose := flag.Bool("v", false, "list the cases that were not solved")
	if flag.Parse(); flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "controls: name one folder of labelled controls, after the flags")
		flag.PrintDefaults()
		os.Exit(2)
	}
	if err := run(os.Stdout, flag.Arg(0), *weights, *verbose); err != nil {
		fmt.Fprintln(os.Stderr, "controls:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, folder, file string, verbose bool) error {
	pages, err := load(folder)
	if err != nil {
		return err
	}
	var examples []example
	for _, p := range pages {
		examples = append(examples, p.examples()...)
	}
	var trials []trial
	for fold := range fit.Folds {
		model := &purpose.Model{Weights: solve(slices.DeleteFunc(slices.Clone(examples), func(e example) bool { return e.fold == fold }), pull)}
		for _, p := range pages {
			if p.fold == fold {
				trials = append(trials, p.trials(model)...)
			}
		}
	}
	report(out, trials, verbose)
	model := thresholds(trials)
	model.Weights = solve(examples, pull)
	fmt.Fprintf(out, "%d weights; floor %.2f, lead %.2f\n", len(model.Weights), model.Floor, model.Lead)
	data, err := json.MarshalIndent(model, "", "")
	if err != nil {
		return err
	}
	return atomicfile.Write(file, append(data, '\n'))
}
