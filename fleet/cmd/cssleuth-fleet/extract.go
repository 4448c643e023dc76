package main

import (
	"context"
	"iter"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth/fleet/internal/job"
	"github.com/cssleuth/cssleuth/fleet/internal/machine"
	"github.com/cssleuth/cssleuth/fleet/internal/store"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

// withJobs makes a command's function of one that needs a client.
func (c *common) withJobs(run func(*cobra.Command, *job.Client, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		temporal, err := c.Dial(cmd.Context())
		if err != nil {
			return err
		}
		defer temporal.Close()
		opened, err := store.Open(cmd.Context(), c.store)
		if err != nil {
			return err
		}
		return run(cmd, &job.Client{Temporal: temporal, TaskQueue: c.TaskQueue, Store: opened, Elsewhere: cmd.Flags().Changed("store")}, args)
	}
}

func newExtractCommand() *cobra.Command {
	var flags common
	var jobs *job.Client
	cmd := cli.NewExtract(func(ctx context.Context, run cli.Run) iter.Seq2[cli.Result, error] { return jobs.Read(ctx, run) })
	cmd.Short = "Apply a recipe or a selector to pages, on the fleet's workers"
	cmd.Long = `Apply a recipe, or a selector of your own, to pages, on the fleet's workers. The flags,
the output and the exit code are those of "cssleuth extract".

The job goes on if this command is stopped. Run the same command again to attach to it.`
	cmd.Example = `  cssleuth-fleet extract shop.yaml --from urls.txt -o shop.csv --temporal temporal.example:7233`
	cmd.Flags().Lookup("concurrency").Usage = "load up to `N` of this job's URLs at once on each worker"
	cmd.Flags().Lookup("browser").Usage = "`path` of Chromium or Chrome for saved files; workers have their own"
	for _, name := range machine.LocalFlags {
		cmd.Flags().Lookup(name).Hidden = true // They are refused with a reason.
	}
	flags.add(cmd)
	extract := cmd.RunE
	cmd.RunE = flags.withJobs(func(cmd *cobra.Command, client *job.Client, args []string) error {
		jobs = client
		return extract(cmd, args)
	})
	return cmd
}

func newAttachCommand() *cobra.Command {
	var flags common
	var out cli.Output
	cmd := &cobra.Command{
		Use:     "attach JOB",
		Short:   "Write a job's results from their start, and wait for the rest",
		Example: `  cssleuth-fleet attach shop-5f1c09a2b7d4 -o shop.db`,
		Args:    oneJob,
		RunE: flags.withJobs(func(cmd *cobra.Command, jobs *job.Client, args []string) error {
			found, err := jobs.Find(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return found.Write(cmd, &out)
		}),
	}
	out.AddFlags(cmd)
	flags.add(cmd)
	return cmd
}

func oneJob(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return cli.UsageError(cmd, "give one JOB, as status lists it")
	}
	return nil
}
