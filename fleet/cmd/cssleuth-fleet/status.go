package main

import (
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth/fleet/internal/job"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

func newStatusCommand() *cobra.Command {
	var flags common
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status [JOB]",
		Short: "Show how far a job is, or list the running and the latest ones",
		Args:  cobra.MaximumNArgs(1),
		RunE: flags.withJobs(func(cmd *cobra.Command, jobs *job.Client, args []string) (err error) {
			found := make([]*job.Job, 1)
			if len(args) == 0 {
				found, err = jobs.List(cmd.Context())
			} else {
				found[0], err = jobs.Find(cmd.Context(), args[0])
			}
			if err != nil {
				return err
			}
			statuses := []job.Status{}
			for _, j := range found {
				if err := j.Examine(cmd.Context()); err != nil {
					return err
				}
				statuses = append(statuses, j.Status)
			}
			if asJSON {
				return output.JSON(cmd.OutOrStdout(), statuses)
			}
			return printStatuses(cmd.OutOrStdout(), statuses)
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array of the jobs")
	flags.add(cmd)
	return cmd
}

func printStatuses(to io.Writer, statuses []job.Status) error {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "JOB\tSTATE\tSTARTED\tSOURCES\tNOT OK\tNOTE") // Flush reports an error.
	for _, s := range statuses {
		note := s.Problem
		if note == "" && s.State != job.Running && s.Stored != "" {
			note = "its results wait in " + s.Stored
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%d/%d\t%d\t%s\n", terminal.Line(s.ID), s.State, s.Started.Local().Format(time.DateTime),
			s.Done.Sources, s.Total, s.Done.NotOK, terminal.Line(note))
	}
	return table.Flush()
}

func newCancelCommand() *cobra.Command {
	var flags common
	cmd := &cobra.Command{
		Use:   "cancel JOB",
		Short: "End a job, and keep what it has read",
		Args:  oneJob,
		RunE: flags.withJobs(func(cmd *cobra.Command, jobs *job.Client, args []string) error {
			found, err := jobs.Find(cmd.Context(), args[0])
			if err == nil {
				err = found.Cancel(cmd.Context())
			}
			if err == nil {
				cli.Tell(cmd, "cancelled %s; attach writes its results up to the first source that was not read", found.ID)
			}
			return err
		}),
	}
	flags.add(cmd)
	return cmd
}
