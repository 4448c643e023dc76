package weburl

import "errors"

// ErrRedirects starts the error for an address whose redirects do not end.
var ErrRedirects = errors.New("it redirects")

// ErrProxyRefused starts the error for a request that a proxy would not pass on.
var ErrProxyRefused = errors.New("refused by the proxy")

// ErrRobotsUnknown ends the cause of a page that was not tried, since its robots.txt could not be read.
var ErrRobotsUnknown = errors.New("so what the site allows is unknown")
