//go:build !linux

package child

import "os/exec"

// tie leaves the child in its parent's group, where Ctrl-C and a closed terminal reach it.
func tie(*exec.Cmd) {}
