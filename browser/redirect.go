package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/weburl"
)

const (
	// mostRedirects is the Fetch standard's limit.
	mostRedirects = 20
	// mostRenderedRedirects is Chromium's, which counts the first request too.
	mostRenderedRedirects = mostRedirects - 1
	// drainLimit is how much of a redirect's body is read to keep its connection.
	drainLimit = 2 << 10
)

// A route is how far a request has come through redirects and refreshes.
type route struct {
	address *weburl.URL
	hops    int
}

func newRoute(request Request) *route { return &route{address: weburl.New(request.URL)} }

func redirectsError(limit int) error {
	return fmt.Errorf("%w more than %d times", weburl.ErrRedirects, limit)
}

// get follows redirects itself, since http.Client reads a Location and cookies unlike
// a browser. It also returns the address that answered, or failed to.
func (b *Browser) get(ctx context.Context, request Request, r *route) (*http.Response, string, error) {
	for ; r.hops <= mostRedirects; r.hops++ {
		address := r.address
		if r.hops > 0 {
			if err := weburl.CheckRedirect(ctx, redact(address.String())); err != nil {
				return nil, request.URL, err
			}
		}
		response, err := b.ask(ctx, address, request.Identity)
		if err != nil || !isRedirect(response) {
			return response, redact(address.String()), err
		}
		if 0 <= response.ContentLength && response.ContentLength <= drainLimit {
			_, _ = io.Copy(io.Discard, response.Body)
		}
		_ = response.Body.Close()
		location := response.Header.Get("Location")
		if _, fragment, found := strings.Cut(address.String(), "#"); found && !strings.Contains(location, "#") {
			location += "#" + fragment
		}
		if r.address = address.Join(location); !r.address.IsWeb() {
			return nil, request.URL, errors.New("it redirects to something that is not an http or https address")
		}
	}
	return nil, request.URL, fmt.Errorf("%w; it may need a login or a browser", redirectsError(mostRedirects))
}

func isRedirect(response *http.Response) bool {
	switch response.StatusCode {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return response.Header.Get("Location") != ""
	}
	return false
}

// ask makes one request, with the cookies and the identity that are due to its address.
func (b *Browser) ask(ctx context.Context, address *weburl.URL, id Identity) (*http.Response, error) {
	parts := address.Parts()
	id.UserAgent = cmp.Or(id.UserAgent, b.jar.userAgent())
	request := (&http.Request{Method: http.MethodGet, URL: address.Parts(), Header: http.Header{}}).WithContext(ctx)
	if parts.User != nil {
		password, _ := parts.User.Password()
		request.SetBasicAuth(parts.User.Username(), password)
	}
	if cookies := cookieHeader(b.jar, parts); cookies != "" {
		request.Header.Set("Cookie", cookies)
	}
	id.present(request.Header, Origin(address.String()))
	if path := address.Path(); path != parts.EscapedPath() {
		// Only an opaque path is sent untouched. With the host before it, it is sent as a whole address.
		request.URL.Opaque = path
		if strings.HasPrefix(path, "//") || b.asksProxy(request) {
			request.URL.Opaque = "//" + parts.Host + path
		}
	}
	response, err := b.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusUnauthorized && b.asksProxy(request) &&
		(response.Header.Get("Proxy-Authenticate") != "" || b.proxyRejectsPassword(request)) {
		_ = response.Body.Close()
		proxy, _ := b.transport.Proxy(request)
		return nil, proxyRefusal(proxy, response.StatusCode)
	}
	storeCookies(b.jar, parts, response.Header)
	return response, nil
}

// asksProxy reports whether a proxy reads the request, rather than only carrying it.
func (b *Browser) asksProxy(request *http.Request) bool {
	if b.transport.Proxy == nil || request.URL.Scheme != "http" {
		return false
	}
	proxy, _ := b.transport.Proxy(request) // The request itself reports an error.
	return proxy != nil && strings.HasPrefix(proxy.Scheme, "http")
}
