package cli

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth/internal/base/terminal"
)

// AsRoot makes a command a program's, whose errors [Main] prints.
func AsRoot(root *cobra.Command) *cobra.Command {
	root.Version, root.SilenceErrors, root.SilenceUsage = Version(), true, true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return UsageError(cmd, "%w", err) })
	return root
}

// Version is that of the program's module.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// UsageError points to the command's help.
func UsageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%w\nRun '%s --help' for usage and examples", fmt.Errorf(format, args...), cmd.CommandPath())
}

// Tell prints one harmless line on standard error.
func Tell(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrln(terminal.Line(fmt.Sprintf(format, args...)))
}

// TellEach prints lines under one label.
func TellEach(cmd *cobra.Command, label string, lines []string) {
	for _, line := range lines {
		Tell(cmd, "%s: %s", label, line)
	}
}
