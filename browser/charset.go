package browser

import (
	"bytes"
	"cmp"
	"context"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/cssleuth/cssleuth/internal/base/lazy"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/page"
)

// bodyPatience is how long a document is held back to learn its encoding.
const bodyPatience = 5 * time.Second

// defaultEncoding is the setting that Chromium falls back on when a page's first bytes look like UTF-8.
const defaultEncoding = "defaultTextEncodingName=UTF-8"

var declaresUTF8 = lazy.Regexp(`(?i)<meta[^>]+charset\s*=\s*["']?utf-?8`)

// answerDocument labels a document as UTF-8 if its server names no encoding and plain
// fetching would read it so. Chromium never guesses UTF-8 on the web, and shows "Â£".
func (t *Tab) answerDocument(e *fetch.EventRequestPaused) {
	proceed := func() { _ = send(t.ctx, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID}) }
	header := http.Header{}
	for _, h := range e.ResponseHeaders {
		header.Add(h.Name, h.Value)
	}
	if _, streams := t.streams.Load(e.Request.URL); streams || e.ResponseStatusCode != http.StatusOK || !isUnlabelledHTML(header) {
		proceed()
		return
	}
	ctx := t.ctx
	if e.Request.Method == http.MethodGet { // No other request may be made twice.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, min(bodyPatience, cmp.Or(t.request.Timeout, DefaultTimeout)/3))
		defer cancel()
	}
	response, err := chromedp.Call(ctx, fetch.GetResponseBody, fetch.GetResponseBodyParams{RequestID: e.RequestID})
	switch {
	case ctx.Err() != nil:
		// The body may never end, and Chromium does not hand back one that it has begun to collect.
		t.streams.Store(e.Request.URL, true)
		_ = send(t.ctx, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: e.RequestID, ResponseCode: http.StatusTemporaryRedirect, Body: []byte(" "),
			ResponseHeaders: []*fetch.HeaderEntry{{Name: "Location", Value: e.Request.URL}},
		})
	case err != nil || !needsUTF8Label(response.Body) || !t.keepsItsReach(e):
		proceed()
	default:
		headers := slices.DeleteFunc(slices.Clone(e.ResponseHeaders), func(h *fetch.HeaderEntry) bool {
			return strings.EqualFold(h.Name, "Content-Type") || strings.EqualFold(h.Name, "Set-Cookie") // Cookies are stored already.
		})
		_ = send(t.ctx, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: e.RequestID, ResponseCode: http.StatusOK, Body: response.Body,
			ResponseHeaders: append(headers, &fetch.HeaderEntry{Name: "Content-Type", Value: "text/html; charset=utf-8"}),
		})
	}
}

// keepsItsReach reports whether a document can be served anew without loss. Chromium then
// takes it for a public one, so one from a local address needs leave to go on reaching
// others, and only a secure context can have that. The rest rely on defaultEncoding.
func (t *Tab) keepsItsReach(e *fetch.EventRequestPaused) bool {
	space, _ := t.addressSpaces.Load(e.NetworkID)
	if space != network.IPAddressSpaceLoopback && space != network.IPAddressSpaceLocal {
		return true
	}
	address, err := weburl.Parse(e.Request.URL)
	if err != nil {
		return false
	}
	host := address.Hostname()
	if address.Scheme != "https" && !strings.HasSuffix("."+host, ".localhost") && !net.ParseIP(host).IsLoopback() {
		return false
	}
	// Each release of Chromium knows some of these names.
	for _, name := range []string{"local-network-access", "local-network", "loopback-network"} {
		_, _ = chromedp.CallBrowser(t.ctx, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
			Permission: &cdpbrowser.PermissionDescriptor{Name: name}, Setting: cdpbrowser.PermissionSettingGranted,
			Origin: Origin(e.Request.URL), BrowserContextID: cmp.Or(t.process.private, chromedp.FromContext(t.ctx).BrowserContextID),
		})
	}
	return true
}

func isUnlabelledHTML(header http.Header) bool {
	kind := strings.ToLower(contentType(header))
	size, _ := strconv.Atoi(header.Get("Content-Length"))
	return strings.HasPrefix(kind, "text/html") && !namesCharset(kind) && size <= page.MaxSize && !isDownload(header)
}

func needsUTF8Label(body []byte) bool {
	const prescanned = 1024 // how far a browser is sure to look for a <meta>
	if declaresUTF8().Match(body[:min(len(body), prescanned)]) {
		return false
	}
	text, err := page.Decode(body, page.Origin{ContentType: "text/html"})
	return err == nil && slices.ContainsFunc(body, func(c byte) bool { return c >= utf8.RuneSelf }) &&
		(bytes.Equal(text, body) || bytes.Equal(text, bytes.ToValidUTF8(body, []byte("\ufffd"))))
}
