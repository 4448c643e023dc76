package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/fleet/internal/machine"
	"github.com/cssleuth/cssleuth/fleet/internal/store"
	"github.com/cssleuth/cssleuth/fleet/internal/watch"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

type watchCommand struct {
	common
	name, accept, alert string
	list, json, stop    bool

	every    time.Duration
	settings watch.Settings
	load     cssleuth.LoadOptions
	// stating has the flags that say how to watch.
	stating []string
}

func newWatchCommand() *cobra.Command {
	c := new(watchCommand)
	cmd := &cobra.Command{
		Use:   "watch PATH",
		Short: "Check recipes live on a schedule, and propose repairs",
		Long: `Have the workers check a folder of recipes live, now and then at an interval. When
one breaks, they store the page, try to repair it, and post the diff to a webhook.
Nothing is changed until you accept it. Run the command again after you edit a recipe.

A recipe's steps are taken at every check, also those that save or submit.`,
		Example: `  cssleuth-fleet watch recipes/ --every 1h --webhook-env SLACK_WEBHOOK
  cssleuth-fleet watch recipes/ --list
  cssleuth-fleet watch recipes/ --accept shop.yaml
  cssleuth-fleet watch recipes/ --stop`,
		RunE: c.run,
	}
	flags, limits := cmd.Flags(), &c.settings.Limits
	flags.SortFlags = false
	flags.DurationVar(&c.every, "every", time.Hour, "time between two checks, such as 30m or 24h")
	flags.StringVar(&c.settings.Webhook.URL, "webhook", "", "post alerts to this `URL`, which is kept in the store")
	flags.StringVar(&c.settings.Webhook.Env, "webhook-env", "", "post alerts to the URL in the workers' variable with this `name`")
	flags.DurationVar(&c.settings.Recheck, "recheck", time.Minute, "pause before the last try of a site that is unreachable")
	flags.IntVar(&limits.PerHost, "per-host", cssleuth.DefaultPerHost, "load up to `N` URLs of one host at once")
	flags.DurationVar(&limits.Delay, "delay", 0, "least time between two pages of one host, such as 500ms")
	flags.IntVar(&limits.Retries, "retries", cssleuth.DefaultRetries, "ask up to `N` more times for a URL whose failure may pass")
	flags.BoolVar(&limits.IgnoreRobots, "ignore-robots", false, "load pages that robots.txt disallows")
	cli.AddLoadFlags(cmd, &c.load)
	for _, name := range slices.Concat(machine.LocalFlags, []string{"browser"}) {
		_ = flags.MarkHidden(name) // Not all are among these flags.
	}
	flags.VisitAll(func(f *pflag.Flag) { c.stating = append(c.stating, f.Name) })
	flags.StringVar(&c.name, "name", "", "the watch's `name` (default: that of PATH)")
	flags.BoolVar(&c.list, "list", false, "show each recipe's last state")
	flags.BoolVar(&c.json, "json", false, "print the list as JSON")
	flags.StringVar(&c.accept, "accept", "", "write the repair that is proposed for this `recipe` over its file")
	flags.StringVar(&c.alert, "alert", "", "accept only the proposal of the alert with this `id`")
	flags.BoolVar(&c.stop, "stop", false, "remove the watch, with its stored pages and proposals")
	c.add(cmd)
	cmd.MarkFlagsMutuallyExclusive("list", "accept", "stop")
	cmd.MarkFlagsMutuallyExclusive("webhook", "webhook-env")
	return cmd
}

func (c *watchCommand) starts(cmd *cobra.Command) bool {
	return !c.list && !c.stop && !cmd.Flags().Changed("accept")
}

func (c *watchCommand) check(cmd *cobra.Command, args []string) error {
	for _, name := range c.stating {
		if cmd.Flags().Changed(name) && !c.starts(cmd) {
			return cli.UsageError(cmd, "--%s says how to watch, and does not go with --list, --accept or --stop", name)
		}
	}
	limits, hook := c.settings.Limits, c.settings.Webhook
	switch {
	case len(args) > 1, len(args) == 0 && (c.name == "" || !c.list && !c.stop):
		return cli.UsageError(cmd, "give one folder of recipes, or one recipe")
	case c.load.Browser != "":
		return cli.UsageError(cmd, "--browser is for the workers: give it to them")
	case c.json && !c.list:
		return cli.UsageError(cmd, "--json goes with --list")
	case c.alert != "" && c.accept == "":
		return cli.UsageError(cmd, "--alert goes with --accept")
	case c.every < time.Second || c.every%time.Second != 0:
		return cli.UsageError(cmd, "--every must be a whole number of seconds, such as 90s, 30m or 24h")
	case limits.PerHost < 1 || limits.Retries < 0 || limits.Delay < 0 || c.settings.Recheck <= 0:
		return cli.UsageError(cmd, "--per-host and --recheck must be positive, and --retries and --delay cannot be negative")
	case hook == watch.Webhook{} && (cmd.Flags().Changed("webhook") || cmd.Flags().Changed("webhook-env")):
		return cli.UsageError(cmd, "the webhook is empty")
	case strings.ContainsAny(hook.Env, ":/"):
		return cli.UsageError(cmd, "--webhook-env takes a variable's name, and --webhook an address")
	}
	return nil
}

func (c *watchCommand) run(cmd *cobra.Command, args []string) (err error) {
	if err := c.check(cmd, args); err != nil {
		return err
	}
	if c.settings.Options, err = machine.OptionsOf(c.load); err != nil {
		return err
	}
	path := append(args, "")[0]
	folder, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	server, err := c.Dial(cmd.Context())
	if err != nil {
		return err
	}
	defer server.Close()
	w, err := watch.Find(cmd.Context(), server, cmp.Or(c.name, watch.NameOf(path)))
	isNew := errors.Is(err, watch.ErrNoWatch) && c.starts(cmd)
	switch {
	case err != nil && !isNew:
		return err
	case !isNew && c.name == "" && w.Folder != folder:
		return fmt.Errorf("the watch %s is of %s: if you mean that one, add --name %[1]s, and otherwise another --name", w.Name, w.Folder)
	case c.list:
		return c.printStates(cmd, w, path)
	case c.stop:
		if err = w.Stop(cmd.Context()); err == nil {
			cli.Tell(cmd, "stopped the watch %s", w.Name)
		}
		return err
	case !c.starts(cmd):
		return c.acceptProposal(cmd, w, path)
	}
	w.Folder = folder
	return c.start(cmd, w, path, isNew)
}

// start keeps what a watch has of the store, the queue and the interval, unless a flag names another.
func (c *watchCommand) start(cmd *cobra.Command, w *watch.Watch, path string, isNew bool) error {
	given := func(flag string) bool { return isNew || cmd.Flags().Changed(flag) }
	if given("store") {
		named, err := store.Open(cmd.Context(), c.store)
		if err != nil {
			return err
		}
		if !isNew && named.String() != w.Store.String() {
			return fmt.Errorf("the watch %s is kept in %s: to move it, remove it first with --stop", w.Name, w.Store)
		}
		w.Store = named
	}
	if given("task-queue") {
		w.TaskQueue = c.TaskQueue
	}
	if given("every") {
		w.Every = c.every
	}
	c.settings.Command = append(strings.Fields(cmd.CommandPath()), path, "--name", w.Name)
	for _, name := range []string{"temporal", "namespace", "temporal-profile"} {
		if flag := cmd.Flags().Lookup(name); flag.Changed {
			c.settings.Command = append(c.settings.Command, "--"+name, flag.Value.String())
		}
	}
	started, err := w.Start(cmd.Context(), path, c.settings)
	if err != nil {
		return err
	}
	cli.TellEach(cmd, "notice", started.Notices)
	tellIfPaused(cmd, w)
	cli.Tell(cmd, "the watch %s checks %d of %d recipes now and every %s; --list shows how they stand", w.Name, started.Watched, started.Found, interval(w.Every))
	if started.Unreadable > 0 {
		return cli.ExitStatus(cli.ExitNo)
	}
	return nil
}

func tellIfPaused(cmd *cobra.Command, w *watch.Watch) {
	if w.Paused {
		cli.Tell(cmd, "notice: the schedule is paused in Temporal, and starts no checks until it is unpaused there")
	}
}

func (c *watchCommand) acceptProposal(cmd *cobra.Command, w *watch.Watch, path string) error {
	accepted, err := w.Accept(cmd.Context(), path, c.accept, c.alert)
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), terminal.Block(accepted.Diff))
	cli.TellEach(cmd, "notice", accepted.Notices)
	cli.Tell(cmd, "wrote %s, which the watch checks now", accepted.File)
	return err
}

func (c *watchCommand) printStates(cmd *cobra.Command, w *watch.Watch, path string) error {
	states, err := w.States(cmd.Context())
	if err != nil {
		return err
	}
	tellIfPaused(cmd, w)
	if w.Failure != "" {
		cli.Tell(cmd, "notice: the last run failed: %s", w.Failure)
	}
	doubts := w.Doubts(cmd.Context(), path, states)
	cli.TellEach(cmd, "notice", doubts)
	if c.json {
		return output.JSON(cmd.OutOrStdout(), map[string]any{
			"watch": w.Name, "every_seconds": w.Every.Seconds(), "next": w.Next, "running": w.Running, "paused": w.Paused, "failure": w.Failure, "recipes": states,
			"notices": append([]string{}, doubts...),
		})
	}
	var text strings.Builder
	for _, state := range states {
		text.WriteString(formatState(state))
	}
	next := "the next run is at " + w.Next.Local().Format(time.DateTime)
	if w.Running {
		next = "a run is under way, or waits for a worker"
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%severy %s; %s\n", text.String(), interval(w.Every), next)
	return err
}

func formatState(state watch.State) string {
	lines := []string{fmt.Sprintf("%s: %s", state.Status, state.Recipe)}
	if !state.Checked.IsZero() {
		lines[0] += fmt.Sprintf(" (checked %s, unchanged since %s)", state.Checked.Local().Format(time.DateTime), state.Since.Local().Format(time.DateTime))
	}
	if state.Status != watch.OK {
		lines = append(lines, state.Notices...)
	}
	if state.Proposal != nil {
		lines = append(lines, "proposed in the alert "+state.Proposal.Alert+", for --accept:")
		lines = append(lines, strings.Split(strings.TrimSpace(strings.ReplaceAll(state.Proposal.Diff, "\r\n", "\n")), "\n")...)
	}
	if len(state.Undelivered) > 0 {
		lines = append(lines, fmt.Sprintf("alerts that wait: %d; %s", len(state.Undelivered), cmp.Or(state.DeliveryError, "they are being posted")))
	}
	for i, line := range lines {
		lines[i] = terminal.Line(line)
	}
	return strings.Join(lines, "\n  ") + "\n"
}

// interval writes 1h for 1h0m0s.
func interval(every time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(every.String())
}
