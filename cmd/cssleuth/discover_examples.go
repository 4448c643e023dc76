package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/input"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
	"github.com/cssleuth/cssleuth/recipe"
)

// targetFollows lets --target stand alone before -e, as well as before its text.
const targetFollows = "TEXT"

// A typedPage is a source and the examples that follow it on the command line.
type typedPage struct {
	// targetAt is the place, from 1, of the argument after --target.
	targetAt int
	source   string
	examples []string
	// fields are each NAME=TEXT, and tables the paths of CSV files.
	fields, tables []string
	// headers has the names in each table, once it is read.
	headers [][]string
}

func (p *typedPage) hasExamples() bool { return len(p.examples)+len(p.fields)+len(p.tables) > 0 }

func (d *discoverCommand) addExampleFlags(cmd *cobra.Command) {
	last := func() *typedPage { return &d.typed[len(d.typed)-1] }
	flags := cmd.Flags()
	flags.VarP(cli.EachFlag(func(text string) {
		last().examples = append(last().examples, text)
	}), "example", "e", "a `text` that you want from the page (repeatable)")
	flags.VarP(cli.EachFlag(func(text string) {
		last().fields = append(last().fields, text)
	}), "field", "f", "an example of a named field, as `name=text`; the first of each name are one record, and so on (repeatable)")
	flags.Var(cli.EachFlag(func(text string) {
		if d.target = true; text == targetFollows {
			last().targetAt = flags.NArg() + 1
		} else {
			last().examples = append(last().examples, text)
		}
	}), "target", "find the one button, link or field with this `text`, label, placeholder, accessible name or purpose")
	flags.Lookup("target").NoOptDefVal = targetFollows
	flags.StringVar(&d.in, "in", "", "for the --target or the step before it, look only in the row, card, dialog or section that has this `text`")
	flags.Var(cli.EachFlag(func(path string) {
		last().tables = append(last().tables, path)
	}), "examples", "read example records from this CSV `file`, whose header names the fields")
	flags.Var(cli.EachFlag(func(source string) {
		d.typed = append(d.typed, typedPage{source: source})
	}), "page", "another `source` to learn from, followed by its own examples (repeatable)")
}

// addPages gives the request the pages and examples of the command line.
func (d *discoverCommand) addPages(cmd *cobra.Command, args []string, request *cssleuth.DiscoverRequest) error {
	typed := d.typed
	for i := range slices.Backward(typed) {
		if at := typed[i].targetAt; at > 0 && at <= len(args) && !typed[i].hasExamples() {
			typed[i].examples, args = []string{args[at-1]}, slices.Delete(slices.Clone(args), at-1, at)
		}
	}
	switch {
	case len(args) > 1:
		return cli.UsageError(cmd, "unexpected argument %q: put quotes around an example with spaces, -e before each example, and --page before another source", args[1])
	case len(args) == 1:
		typed[0].source = args[0]
	case len(typed) > 1 && !typed[0].hasExamples():
		typed = typed[1:]
	default:
		return cli.UsageError(cmd, "give a SOURCE and then its examples, or --task")
	}
	for i := range typed {
		p := &typed[i]
		if !p.hasExamples() && d.describe == "" && (len(typed) > 1 || d.next == "" && (d.empty == "" || d.addTo == "")) {
			return cli.UsageError(cmd, `each page needs an example: add -e "a text that you want from it", or see what repeats with --suggest`)
		}
		if err := p.addTo(cmd, request); err != nil {
			return err
		}
	}
	return nil
}

func (p *typedPage) addTo(cmd *cobra.Command, request *cssleuth.DiscoverRequest) error {
	training := cssleuth.TrainingPage{Source: cssleuth.ParseSource(p.source), Examples: cssleuth.Examples{}}
	if len(p.examples) > 0 {
		training.Examples[cssleuth.DefaultField] = p.examples
		request.FieldOrder = append(request.FieldOrder, cssleuth.DefaultField)
	}
	hasGaps, hasTexts := false, len(p.examples)+len(p.tables) > 0
	for _, typed := range p.fields {
		name, text, named := strings.Cut(typed, "=")
		if name = strings.TrimSpace(name); !named || name == "" {
			return cli.UsageError(cmd, `-f %q has no name: write -f name="the text"`, typed)
		}
		hasGaps, hasTexts = hasGaps || text == "", hasTexts || text != ""
		training.Examples[name] = append(training.Examples[name], text)
		request.FieldOrder = append(request.FieldOrder, name)
	}
	if !hasTexts {
		for name := range training.Examples {
			training.Examples[name] = nil // the page lacks the field
		}
	} else if hasGaps {
		training.Examples, training.Records = nil, asRecords(training.Examples)
	}
	for _, path := range p.tables {
		fields, records, err := cssleuth.LoadExamples(path)
		if err != nil {
			return err
		}
		p.headers = append(p.headers, fields)
		request.FieldOrder, training.Records = slices.Concat(request.FieldOrder, fields), slices.Concat(training.Records, records)
	}
	request.Pages = append(request.Pages, training)
	return nil
}

// checkHeaders refuses fields that were named by a table's first record.
func (d *discoverCommand) checkHeaders(found *cssleuth.Discovery) error {
	values := map[string][]string{}
	for name, finding := range found.Fields {
		values[name] = finding.Values
	}
	for _, p := range d.typed {
		for i, path := range p.tables {
			if err := input.CheckHeader(p.headers[i], values); err != nil {
				return fmt.Errorf("examples %s: %w", path, err)
			}
		}
	}
	return nil
}

// asRecords reads lists side by side, taking an empty text for a value that the record lacks.
func asRecords(examples cssleuth.Examples) (records []recipe.Record) {
	for name, texts := range examples {
		for i, text := range texts {
			if i == len(records) {
				records = append(records, recipe.Record{})
			}
			if records[i][name] = nil; text != "" {
				records[i][name] = &text
			}
		}
	}
	return records
}
