package weburl

import "errors"

// ErrRedirects starts the error for an address whose redirects do not end.
var ErrRedirects = errors.New("it redirects")
