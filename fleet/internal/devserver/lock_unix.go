//go:build unix

package devserver

import (
	"errors"
	"os"
	"syscall"
)

// heldByAnother takes a lock that lasts until the file is closed, unless another holds it.
func heldByAnother(file *os.File) bool {
	return errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}
