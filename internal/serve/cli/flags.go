package cli

import (
	"errors"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/recipe"
)

// AddLoadFlags adds the flags that say how pages are loaded.
func AddLoadFlags(cmd *cobra.Command, opts *cssleuth.LoadOptions) {
	flags := cmd.Flags()
	flags.BoolVar(&opts.Static, "static", false, "never start a browser: fetch URLs over plain HTTP")
	flags.BoolVar(&opts.Render, "render", false, "always run the page's scripts (for a file, with the network off)")
	flags.StringVar(&opts.Browser, "browser", "", "`path` of Chromium or Chrome (default: the installed one)")
	flags.Var((*TimeoutFlag)(&opts.Timeout), "timeout", "time limit for loading each page")
	flags.Lookup("timeout").DefValue = browser.DefaultTimeout.String() // it is longer with --show-browser
	AddSessionFlags(cmd, &opts.Session)
	addStepFlags(cmd, &opts.Steps)
	addSetFlag(cmd, &opts.Parameters)
	flags.StringArrayVar(&opts.AllowEnv, "allow-env", nil, "let the recipe read the environment variable with this `name` (repeatable)")
}

// A TimeoutFlag is a positive duration, in seconds if it has no unit.
type TimeoutFlag time.Duration

// Type names the value in a help text.
func (t *TimeoutFlag) Type() string { return "duration" }

func (t *TimeoutFlag) String() string { return time.Duration(*t).String() }

// Set takes the flag's text.
func (t *TimeoutFlag) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return errors.New("give a positive time, such as 10s or 2m")
	}
	*t = TimeoutFlag(limit)
	return nil
}

// AddRuleFlags adds the flags that say how a selector's matches are read.
func AddRuleFlags(cmd *cobra.Command, rule *recipe.Rule) {
	flags := cmd.Flags()
	flags.Var(EachFlag(func(host string) { rule.Within = recipe.Within(append(rule.Within.Hosts(), host)...) }),
		"within", "match inside the frame or shadow root of this `CSS` selector (repeatable, outermost first)")
	flags.StringVar(&rule.Attribute, "attribute", "", "read the attribute with this `name` instead of text")
	flags.StringVar((*string)(&rule.Read), "read", "", "`what` to read: text (default), own-text, following-text, lines, value, checked, image or widest-image")
	flags.BoolVar(&rule.Unstruck, "unstruck", false, "leave out what is struck through, such as an old price")
	flags.StringVar(&rule.Cents, "cents", "", "put this `mark`, . or a comma, before raised cents")
	flags.StringVar(&rule.Omit, "omit", "", "leave out the text of the parts that match this `CSS` selector")
	flags.StringVar(&rule.JSON, "json-path", "", "take what was read as JSON, and keep the values at this `path`")
	flags.BoolVar(&rule.Absolute, "absolute", false, "make links absolute")
	flags.StringVar(&rule.After, "after", "", "keep what follows this `text`")
	flags.StringVar(&rule.Before, "before", "", "keep what precedes this `text`")
	flags.StringVar(&rule.Pattern, "pattern", "", "keep the first match of this `regexp`, or its first group")
	CompleteWith(cmd, "read", string(recipe.Text), string(recipe.OwnText), string(recipe.FollowingText), string(recipe.Lines),
		string(recipe.Value), string(recipe.Checked), string(recipe.Image), string(recipe.WidestImage))
}

// CompleteWith gives the words that a shell offers for a flag.
func CompleteWith(cmd *cobra.Command, flag string, words ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

// An EachFlag calls a function for each use of a flag, in command-line order.
type EachFlag func(string)

// Type names the value in a help text.
func (EachFlag) Type() string { return "string" }

func (EachFlag) String() string { return "" }

// Set takes one use of the flag.
func (f EachFlag) Set(text string) error {
	f(text)
	return nil
}
