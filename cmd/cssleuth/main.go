// Command cssleuth finds the CSS selector for texts on a web page, and extracts
// their like from other pages. Run "cssleuth help" for its commands.
package main

import (
	"os"

	"github.com/cssleuth/cssleuth/agent/solver"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

func main() {
	solver.ServeIfChild()
	cli.Main(newRootCommand(os.Args[1:]...))
}
