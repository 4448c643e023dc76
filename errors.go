package cssleuth

import (
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/netguard"
)

// The kinds of failure. Test for them with [errors.Is].
var (
	// ErrNoSelector means that no rule passed validation.
	ErrNoSelector = fault.ErrNoSelector
	// ErrLowConfidence means that a rule passed, but below the confidence asked for.
	ErrLowConfidence = fault.ErrLowConfidence
	// ErrInput means that a request, task, recipe or page is not usable as given.
	ErrInput = fault.ErrInput
	// ErrUnreachable means that a URL gave no page.
	ErrUnreachable = fault.ErrUnreachable
	// ErrBrowser means that the browser could not be started.
	ErrBrowser = fault.ErrBrowser
	// ErrModel means that the model could not be reached, or refused the request.
	ErrModel = fault.ErrModel
	// ErrForbidden means that a [Guard] refused the page's address, or one that it redirects to.
	ErrForbidden = netguard.ErrForbidden
)
