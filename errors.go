package cssleuth

import (
	"errors"
	"fmt"

	"github.com/cssleuth/cssleuth/agent/discover"
)

// The kinds of failure. Test for them with [errors.Is].
var (
	// ErrNoSelector means that no rule passed validation.
	ErrNoSelector = discover.ErrNoSelector
	// ErrLowConfidence means that a rule passed, but below the confidence asked for.
	ErrLowConfidence = errors.New("confidence is too low")
	// ErrInput means that a request, task, recipe or page is not usable as given.
	ErrInput = errors.New("bad input")
	// ErrUnreachable means that a URL gave no page.
	ErrUnreachable = errors.New("page could not be reached")
	// ErrBrowser means that the browser could not be started.
	ErrBrowser = errors.New("browser could not be started")
)

// A kindError gives an error one of the kinds and leaves its message alone.
type kindError struct{ kind, cause error }

func (e kindError) Error() string   { return e.cause.Error() }
func (e kindError) Unwrap() []error { return []error{e.kind, e.cause} }

func failf(kind error, format string, args ...any) error {
	return kindError{kind, fmt.Errorf(format, args...)}
}
