package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/page"
)

// Fetch gets a page over plain HTTP, following redirects and prompt refreshes, and running no scripts.
// It reads at most page.MaxSize bytes. A timeout of 0 means DefaultTimeout.
func Fetch(ctx context.Context, address string, timeout time.Duration) (*page.Page, error) {
	b := New(Options{})
	defer b.transport.CloseIdleConnections()
	return b.Fetch(ctx, Request{URL: address, Timeout: timeout})
}

// Fetch is the function [Fetch] with the Browser's proxy and cookies. Of the
// request it heeds URL, Timeout, Identity and Failed. It never starts Chromium.
func (b *Browser) Fetch(ctx context.Context, request Request) (*page.Page, error) {
	address, timeout := request.URL, request.Timeout
	if err := checkAddress(address); err != nil {
		return nil, err
	}
	timeout = cmp.Or(timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, timeoutError(redact(address), timeout))
	defer cancel()
	return b.fetch(ctx, request, newRoute(request))
}

func (b *Browser) fetch(ctx context.Context, request Request, r *route) (*page.Page, error) {
	broken := func(err error) error { return cmp.Or(context.Cause(ctx), unreachableError(request.URL, err)) }

	response, final, err := b.get(ctx, request, r)
	if err != nil {
		return nil, broken(err)
	}
	defer response.Body.Close()
	origin := page.Origin{URL: final, ContentType: contentType(response.Header)}
	if err := statusError(final, response.StatusCode, response.Header.Get("Retry-After")); err != nil {
		if request.Failed != nil {
			if shown, err := page.Read(response.Body, origin); err == nil {
				request.Failed(shown, nil)
			}
		}
		return nil, err
	}
	if isDownload(response.Header) {
		return nil, downloadError(final)
	}
	body := &watchedReader{Reader: response.Body}
	p, err := page.Read(body, origin)
	switch {
	case body.err != nil:
		return nil, broken(body.err)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", final, err)
	}
	if target := refreshTarget(r.address, response.Header, p); target != nil {
		// A browser stays on a page that starts a download.
		if next, err := b.fetch(ctx, request, &route{target, r.hops + 1}); !errors.Is(err, ErrDownload) {
			return next, err
		}
	}
	return p, nil
}

// Get returns the answer to a plain request for the request's URL, whatever its
// status and type. It reads at most page.MaxSize bytes.
func (b *Browser) Get(ctx context.Context, request Request) (status int, body []byte, err error) {
	if err := checkAddress(request.URL); err != nil {
		return 0, nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(request.Timeout, DefaultTimeout))
	defer cancel()
	response, final, err := b.get(ctx, request, newRoute(request))
	if err != nil {
		return 0, nil, unreachableError(request.URL, err)
	}
	defer response.Body.Close()
	weburl.Answered(ctx, final, response.Header)
	body, err = io.ReadAll(io.LimitReader(response.Body, page.MaxSize))
	return response.StatusCode, body, err
}

// newTransport follows the environment's proxy settings unless it is given a way of its own.
func newTransport(options Options) *http.Transport {
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConns: 256, MaxIdleConnsPerHost: 256, IdleConnTimeout: time.Minute}
	transport.OnProxyConnectResponse = checkTunnel
	switch {
	case options.Dial != nil:
		transport.Proxy, transport.DialContext = nil, options.Dial
	case options.Proxy != nil:
		transport.Proxy = http.ProxyURL(options.Proxy)
	}
	return transport
}

// contentType is the last of several that names an encoding, as in a browser. An answer
// without one is HTML, where a file might be XHTML.
func contentType(header http.Header) string {
	kind := "text/html"
	for _, value := range header.Values("Content-Type") {
		if !namesCharset(kind) || namesCharset(value) {
			kind = value
		}
	}
	return kind
}

func namesCharset(contentType string) bool {
	return strings.Contains(strings.ToLower(contentType), "charset")
}

func isDownload(header http.Header) bool {
	disposition, _, _ := mime.ParseMediaType(header.Get("Content-Disposition"))
	kind, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	return disposition == "attachment" || isMedia(kind) || kind == "application/zip"
}

// isMedia reports whether a browser shows this type in a viewer, not as a document.
func isMedia(kind string) bool {
	family, _, _ := strings.Cut(kind, "/")
	return kind == "application/pdf" || family == "audio" || family == "video" ||
		family == "image" && kind != "image/svg+xml"
}

// A watchedReader tells a broken connection from a body that is not a page.
type watchedReader struct {
	io.Reader
	err error
}

func (r *watchedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
	return n, err
}
