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
	// ErrModel means that the model could not be reached, or refused the request.
	ErrModel = discover.ErrModel
)

// A kindError gives an error one of the kinds and leaves its message alone.
type kindError struct{ kind, cause error }

func (e kindError) Error() string   { return e.cause.Error() }
func (e kindError) Unwrap() []error { return []error{e.kind, e.cause} }

// withKind gives an error of the discover package its kind.
func withKind(err error) error {
	switch {
	case errors.Is(err, ErrNoSelector), errors.Is(err, ErrModel):
		return err
	case errors.Is(err, discover.ErrPrompt):
		return kindError{ErrInput, err}
	}
	return kindError{ErrNoSelector, err}
}

func failf(kind error, format string, args ...any) error {
	return kindError{kind, fmt.Errorf(format, args...)}
}
