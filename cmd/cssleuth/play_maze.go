package main

import "github.com/spf13/cobra"

func newMazeCommand() *cobra.Command { return &cobra.Command{Use: "maze"} }
