package browser

import (
	"cmp"
	"context"
	"net/http"

	"github.com/chromedp/cdproto/emulation"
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
	u := webAddress(address)
	if u == nil {
		return ""
	}
	parts := u.Parts()
	return parts.Scheme + "://" + parts.Host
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
	if id.Locale != "" {
		// This is refused if another tab has set it for the process that they share.
		_ = send(ctx, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: id.Locale})
	}
	// An empty user agent leaves Chromium its own, and the client hints that go with it.
	return send(ctx, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: id.UserAgent, AcceptLanguage: id.Locale})
}

// present gives the identity to a plain request to an origin.
func (id Identity) present(header http.Header, origin string) {
	header.Set("User-Agent", cmp.Or(id.UserAgent, "Mozilla/5.0 (compatible; cssleuth)"))
	header.Set("Accept", "text/html,application/xhtml+xml,*/*;q=0.8")
	if id.Locale != "" {
		header.Set("Accept-Language", id.Locale)
	}
	for name, values := range id.Headers[origin] {
		header[http.CanonicalHeaderKey(name)] = values
	}
}
