// Package fault has the kinds of failure that every layer reports, and the options
// of a request that errors and notices point to.
package fault

import (
	"errors"
	"fmt"
)

// The kinds. The root package documents them, and exports them under the same names.
var (
	ErrNoSelector    = errors.New("no selector found")
	ErrLowConfidence = errors.New("confidence is too low")
	ErrInput         = errors.New("bad input")
	ErrUnreachable   = errors.New("page could not be reached")
	ErrBrowser       = errors.New("browser could not be started")
	ErrModel         = errors.New("the model could not be used")
)

// Wrap gives an error one of the kinds and leaves its message alone.
func Wrap(kind, cause error) error { return kindError{kind, cause} }

// Errorf returns a new error of a kind.
func Errorf(kind error, format string, args ...any) error {
	return Wrap(kind, fmt.Errorf(format, args...))
}

type kindError struct{ kind, cause error }

func (e kindError) Error() string { return e.cause.Error() }

func (e kindError) Unwrap() []error { return []error{e.kind, e.cause} }
