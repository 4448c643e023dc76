package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/base/atomicfile"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
	"github.com/cssleuth/cssleuth/recipe"
)

type repairCommand struct {
	output, follow   string
	write, json      bool
	accept, standard bool
	model            modelFlags
	load             cssleuth.LoadOptions
}

func newRepairCommand() *cobra.Command {
	r := new(repairCommand)
	cmd := &cobra.Command{
		Use:   "repair RECIPE SOURCE",
		Short: "Find a recipe's fields again on a page that has changed",
		Long: `Find a recipe's broken fields again on a page that has changed, and show the
change as a diff. If a field is gone or the evidence is weak, repair declines and
exits with 1. Nothing is written without -o or --write.`,
		Example: `  cssleuth repair shop.yaml https://shop.example/kettles
  cssleuth repair shop.yaml https://shop.example/kettles --write`,
		RunE: r.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&r.output, "output", "o", "", "save the healthy or repaired recipe to this `file`")
	flags.BoolVar(&r.write, "write", false, "change RECIPE itself")
	flags.StringVar(&r.follow, "follow", "", "the page is one that this link `field` leads to")
	flags.BoolVar(&r.accept, "accept", false, "also make the changes that are only suggested")
	flags.BoolVar(&r.standard, "standard-css", false, "use only CSS that browsers know")
	flags.BoolVar(&r.json, "json", false, "print the result as JSON")
	cli.AddLoadFlags(cmd, &r.load)
	cli.AddEvidenceFlags(cmd, &r.load)
	addModelFlags(cmd, &r.model)
	return cmd
}

func (r *repairCommand) run(cmd *cobra.Command, args []string) (err error) {
	switch {
	case len(args) != 2:
		return cli.UsageError(cmd, "give a RECIPE and one SOURCE")
	case r.write && r.output != "":
		return cli.UsageError(cmd, "give -o or --write, not both")
	}
	request := cssleuth.RepairRequest{RecipePath: args[0], Source: cssleuth.ParseSource(args[1]), Follow: r.follow, Accept: r.accept, StandardCSS: r.standard, LoadOptions: r.load}
	if request.Recipe, err = recipe.Load(args[0]); err != nil {
		return cli.OrSwapped(cmd, args, err)
	}
	old, err := os.ReadFile(args[0])
	if err := cmp.Or(err, cli.SpareInputs("-o", r.output, request.Source.Path()), cli.SpareInputs("--record", r.model.config.Record, args[0], request.Source.Path(), r.output)); err != nil {
		return err
	}
	if request.Model, err = r.model.open(cmd); err != nil {
		return err
	}
	mending, err := cssleuth.Repair(cmd.Context(), request)
	if err := errors.Join(err, closeModel(cmd, request.Model, "")); err != nil {
		return err
	}
	mended, err := r.save(mending, args[0], old)
	if err != nil {
		return err
	}
	if cli.TellEach(cmd, "notice", mending.Notices); r.json {
		err = output.JSON(cmd.OutOrStdout(), mending)
	} else {
		changes := diff.Diff(args[0], old, cmp.Or(r.output, args[0]), mended)
		_, err = fmt.Fprint(cmd.OutOrStdout(), terminal.Block(string(changes)+r.describe(mending)))
	}
	if err == nil && mending.Status == cssleuth.RepairDeclined {
		return cli.ExitStatus(cli.ExitNo)
	}
	return err
}

// save returns the text of the mended recipe, and writes it if that was asked for.
func (r *repairCommand) save(mending *cssleuth.Mending, path string, old []byte) (text []byte, err error) {
	if mending.Recipe == nil {
		return old, nil
	}
	mended, text := *mending.Recipe, old
	if r.output != "" {
		if mended, err = withMovedFixtures(mended, path, r.output); err != nil {
			return nil, err
		}
	}
	if mending.Status == cssleuth.RepairDone || !reflect.DeepEqual(mended, *mending.Recipe) {
		if text, err = mended.Rewrite(old); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	if r.output != "" || r.write && mending.Status == cssleuth.RepairDone {
		err = atomicfile.Write(cmp.Or(r.output, path), text)
	}
	return text, err
}

func withMovedFixtures(r recipe.Recipe, from, to string) (_ recipe.Recipe, err error) {
	r.Fixtures, err = movedFixtures(r.Fixtures, from, to)
	r.Follow = slices.Clone(r.Follow)
	for i := 0; err == nil && i < len(r.Follow); i++ {
		r.Follow[i].Recipe, err = withMovedFixtures(r.Follow[i].Recipe, from, to)
	}
	return r, err
}

// movedFixtures returns the same files' paths as seen from another recipe file.
func movedFixtures(fixtures []recipe.Fixture, from, to string) ([]recipe.Fixture, error) {
	from, fromErr := filepath.Abs(filepath.Dir(from))
	to, toErr := filepath.Abs(filepath.Dir(to))
	way, err := filepath.Rel(to, from)
	moved := slices.Clone(fixtures)
	for i, f := range moved {
		moved[i] = recipe.Fixture{Page: filepath.ToSlash(filepath.Join(way, f.Page)), Expected: filepath.ToSlash(filepath.Join(way, f.Expected))}
	}
	if len(moved) == 0 {
		return moved, nil
	}
	return moved, errors.Join(fromErr, toErr, err)
}

func (r *repairCommand) describe(mending *cssleuth.Mending) string {
	some := func(values []string) string {
		const shown = 3
		if len(values) == 0 {
			return "nothing"
		}
		text := strings.Trim(fmt.Sprintf("%.70q", values[:min(len(values), shown)]), "[]")
		if len(values) > shown {
			text += fmt.Sprintf(" and %d more", len(values)-shown)
		}
		return text
	}
	var text strings.Builder
	if rows := mending.Rows; rows != nil {
		fmt.Fprintf(&text, "\nrows: %s\n  were:    %s\n", rows.New.Selector, rows.Old.Selector)
	}
	for i, c := range slices.Concat(mending.Changes, mending.Suggestions) {
		rule := c.New.Selector
		if i >= len(mending.Changes) {
			rule += " (suggested)"
		}
		if c.New == c.Old {
			rule += " (unchanged)"
		}
		fmt.Fprintf(&text, "\n%s: %s\n  learned: %s\n  before:  %s\n  after:   %s\n  because: %s\n",
			c.Field, rule, some(c.Learned), some(c.Before), some(c.After), strings.Join(c.Reasons, "; "))
	}
	switch {
	case mending.Status == cssleuth.RepairHealthy:
		text.WriteString("healthy: the recipe works on this page\n")
	case mending.Status == cssleuth.RepairDeclined:
		text.WriteString("declined: " + strings.Join(mending.Problems, "\ndeclined: ") + "\n")
		if len(mending.Suggestions) > 0 {
			text.WriteString("if the suggestion is right, add --accept\n")
		}
	case r.write || r.output != "":
		text.WriteString("\nrepaired and saved\n")
	default:
		text.WriteString("\nrepaired, but not saved: add --write or -o FILE\n")
	}
	return text.String()
}
