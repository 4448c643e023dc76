package browser

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/chromedp"

	"github.com/cssleuth/cssleuth/page"
)

// bodyPatience is how long a document is held back to learn its encoding.
const bodyPatience = 5 * time.Second

var declaresUTF8 = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)<meta[^>]+charset\s*=\s*["']?utf-?8`)
})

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
	case err != nil || !needsUTF8Label(response.Body):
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
