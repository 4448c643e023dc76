package browser

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/cssleuth/cssleuth/internal/base/netguard"
)

// The ways in which a load or a fetch fails. A cancelled one returns the cause
// of its context.
var (
	// ErrNoChromium means that no path was given and no browser is installed.
	// Fetch still works.
	ErrNoChromium = errors.New("no Chromium or Chrome found")
	// ErrLaunch means that the given or found program is missing or does not start.
	ErrLaunch = errors.New("cannot start the browser")
	// ErrAddress means that an address is not a valid http or https URL.
	ErrAddress = errors.New("not an http or https address")
	// ErrUnreachable means that no server answered, or that its answer broke off.
	ErrUnreachable = errors.New("cannot reach")
	// ErrCertificate comes with ErrUnreachable when a certificate is not trusted, has
	// expired or is for another name. No retry cures it.
	ErrCertificate = errors.New("its certificate is not trusted")
	// ErrDownload means that the address is a file to download. It is never saved.
	ErrDownload = errors.New("a download, not a page")
	// ErrTimeout means that there was no usable page within the time limit.
	ErrTimeout = errors.New("timed out")
	// ErrCrashed means that the tab or the whole browser died. A retry may work.
	ErrCrashed = errors.New("the browser crashed")
	// ErrClosed means that the Browser or the Tab has been closed.
	ErrClosed = errors.New("the browser is closed")
	// ErrNoTab means that no open tab, or more than one, fits the address.
	ErrNoTab = errors.New("cannot tell which tab to read")
	// ErrMismatch means that the browser reads a selector differently, or rejects it.
	ErrMismatch = errors.New("the browser disagrees")
)

// A StatusError is an HTTP answer that is not a page: an error, or no content.
type StatusError struct {
	// URL is the address that answered, after redirects.
	URL string
	// Code is the HTTP status code.
	Code int
	// RetryAfter is how long the server asked to be left alone, or 0.
	RetryAfter time.Duration
}

func (e *StatusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%s answered HTTP %d %s", e.URL, e.Code, http.StatusText(e.Code)))
}

// statusError returns nil for a status that comes with a page.
func statusError(address string, code int, retryAfter string) error {
	if code < http.StatusBadRequest && code != http.StatusNoContent && code != http.StatusResetContent {
		return nil
	}
	return &StatusError{URL: redact(address), Code: code, RetryAfter: delay(retryAfter)}
}

// delay reads a Retry-After header, which holds seconds or a date.
func delay(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}

func timeoutError(name string, limit time.Duration) error {
	return fmt.Errorf("%w after %v loading %s", ErrTimeout, limit, name)
}

func downloadError(address string) error {
	return fmt.Errorf("%s is %w; use the address of the page that links to it", redact(address), ErrDownload)
}

func unreachableError(address string, cause error) error {
	if errors.Is(cause, netguard.ErrForbidden) { // which no retry cures
		return fmt.Errorf("%s: %w", redact(address), cause)
	}
	if _, unverified := errors.AsType[*tls.CertificateVerificationError](cause); unverified || isCertificateFailure(cause.Error()) {
		cause = fmt.Errorf("%w (%w); check the address and this computer's clock, or have the system and Chromium trust the authority that issued it", ErrCertificate, cause)
	}
	return fmt.Errorf("%w %s: %w", ErrUnreachable, redact(address), cause)
}

func isCertificateFailure(chromiumError string) bool {
	return strings.HasPrefix(chromiumError, "net::ERR_CERT_") || chromiumError == "net::ERR_PROXY_CERTIFICATE_INVALID"
}
