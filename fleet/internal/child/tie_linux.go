package child

import (
	"os/exec"
	"syscall"
)

// tie has the child killed with its parent. In a group of its own it misses
// Ctrl-C, and so serves the parent until that has wound up.
func tie(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}
