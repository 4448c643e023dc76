package noreserve

import (
	"bytes"
	"io"
	"log"
	"syscall"
)

const (
	reservation = 4 << 30
	// Above this limit the reservation is not missed.
	ample = 16 * reservation
)

func init() {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil || limit.Cur > ample {
		return
	}
	// If this fails, Starlark does as it would have.
	_ = syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: min(limit.Cur, reservation), Max: limit.Max})
	filter := &withoutWarning{log.Writer()}
	log.SetOutput(filter)
	Restore = func() {
		_ = syscall.Setrlimit(syscall.RLIMIT_AS, &limit)
		if log.Writer() == filter { // else another package has chosen its own
			log.SetOutput(filter.to)
		}
	}
}

// withoutWarning passes on every line of a log but Starlark's.
type withoutWarning struct{ to io.Writer }

func (w *withoutWarning) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte("Starlark failed to allocate")) {
		return len(line), nil
	}
	return w.to.Write(line)
}
