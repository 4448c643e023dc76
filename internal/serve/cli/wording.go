package cli

import (
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/base/fault"
)

// FlagWording gives the flag for each option that the library's messages point to.
// Where another command has the flag, that is named too.
var FlagWording = fault.Wording{
	fault.All:         "--all",
	fault.Avoid:       "--avoid",
	fault.Count:       "--count",
	fault.Example:     "-e %s",
	fault.Field:       "--field",
	fault.Follow:      "--follow",
	fault.In:          "--in",
	fault.Next:        "discover --next",
	fault.Not:         "--not %s",
	fault.Optional:    "--optional %s",
	fault.Page:        "--page",
	fault.Sample:      "--sample",
	fault.Selector:    "--selector",
	fault.StandardCSS: "--standard-css",
	fault.Type:        "--type %s",

	fault.AllowEnv:     "--allow-env %s",
	fault.Browser:      "--browser",
	fault.BrowserURL:   "--browser-url",
	fault.IgnoreRobots: "--ignore-robots",
	fault.Origin:       "--origin",
	fault.Pages:        "--pages %s",
	fault.Profile:      "--profile",
	fault.Proxy:        "--proxy",
	fault.ProxyAuthEnv: "--proxy-auth-env",
	fault.Render:       "--render",
	fault.Scroll:       "--scroll",
	fault.Screenshot:   "--screenshot",
	fault.ShowBrowser:  "--show-browser",
	fault.Static:       "--static",
	fault.StepLimit:    "--step-limit",
	fault.Tab:          "--tab",

	fault.BaseURL:       "--base-url",
	fault.ContextTokens: "--context-tokens",
	fault.MaxTokens:     "--max-tokens",
	fault.Model:         "--model",
	fault.Record:        "--record",

	fault.ExportTo: "--to %s",
	fault.Format:   "--format",
	fault.Key:      "--key",
	fault.Repair:   "repair --write",
	fault.Update:   "check --update",

	fault.Allow:     "--allow",
	fault.BodyLimit: "--body-limit",
	fault.Host:      "--host",
}

// OrSwapped returns a command's error, or its likely cause if a SOURCE stands before the RECIPE.
func OrSwapped(cmd *cobra.Command, args []string, err error) error {
	at := slices.IndexFunc(args, func(arg string) bool {
		extension := filepath.Ext(cssleuth.ParseSource(arg).Path())
		return extension == ".yaml" || extension == ".yml"
	})
	if at > 0 {
		return UsageError(cmd, "the recipe comes first: put %s before the page", args[at])
	}
	return err
}
