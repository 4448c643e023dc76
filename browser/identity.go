package browser

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/url"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// An Identity is how a request presents itself, in Chromium and over plain HTTP.
type Identity struct {
	UserAgent string
	// Locale is a language tag, such as de-CH.
	Locale string
	// Width and Height are the viewport's, in CSS pixels.
	Width, Height int
	// Headers has, for each [Origin], what is added to requests to it. No other
	// origin sees them, also after a redirect.
	Headers map[string]http.Header
}

// Origin returns the scheme, host and port of an http or https address, as a
// browser writes them, and "" for anything else.
func Origin(address string) string {
	u, err := url.Parse(address)
	if err != nil || checkAddress(address) != nil {
		return ""
	}
	host := net.JoinHostPort(asciiHost(u.Hostname()), port(u))
	return u.Scheme + "://" + strings.TrimSuffix(host, ":"+usualPort(u.Scheme))
}

// assume gives the identity to a tab. Its headers are added by intercept.
func (id Identity) assume(ctx context.Context) error {
	if id.Width > 0 && id.Height > 0 {
		size := emulation.SetDeviceMetricsOverrideParams{Width: int64(id.Width), Height: int64(id.Height), DeviceScaleFactor: 1}
		if err := send(ctx, emulation.SetDeviceMetricsOverride, size); err != nil {
			return err
		}
	}
	if id.UserAgent == "" && id.Locale == "" {
		return nil
	}
	if id.UserAgent == "" {
		version, err := chromedp.CallBrowser(ctx, cdpbrowser.GetVersion, cdp.Empty{})
		if err != nil {
			return err
		}
		id.UserAgent = version.UserAgent
	}
	if id.Locale != "" {
		// This is refused if another tab has set it for the process that they share.
		_ = send(ctx, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: id.Locale})
	}
	return send(ctx, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: id.UserAgent, AcceptLanguage: id.Locale})
}

// An identifiedTransport presents an identity anew at each hop of a redirect.
type identifiedTransport struct {
	Identity
	next http.RoundTripper
}

func (t identifiedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", cmp.Or(t.UserAgent, "Mozilla/5.0 (compatible; cssleuth)"))
	request.Header.Set("Accept", "text/html,application/xhtml+xml,*/*;q=0.8")
	if t.Locale != "" {
		request.Header.Set("Accept-Language", t.Locale)
	}
	for name, values := range t.Headers[Origin(request.URL.String())] {
		request.Header[http.CanonicalHeaderKey(name)] = values
	}
	return t.next.RoundTrip(request)
}
