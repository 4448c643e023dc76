package main

import (
	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth/recipe"
)

// addGoalFlags adds the flags that say which values are wanted besides the examples.
func addGoalFlags(cmd *cobra.Command, goal *recipe.Goal) {
	flags := cmd.Flags()
	flags.BoolVar(&goal.All, "all", false, "want the whole list, even from one example")
	flags.IntVar(&goal.Count, "count", 0, "want exactly `N` values on each page")
	flags.StringArrayVar(&goal.Not, "not", nil, "a `text` that must not be among the values (repeatable)")
	flags.BoolVar(&goal.StandardCSS, "standard-css", false, "allow only selectors that a browser accepts")
}
