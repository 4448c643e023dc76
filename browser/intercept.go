package browser

import (
	"context"
	"net/http"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
)

// blankImage stands in for every image. A refusal would run onerror handlers,
// which put a placeholder in the place of the src that the caller may want.
const blankImage = "GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff!\xf9\x04\x01\x00\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"

// intercept has the requests that need it wait for answerOnline.
func (t *Tab) intercept(ctx context.Context) error {
	var params fetch.EnableParams
	if !t.request.Pictures {
		for _, kind := range []network.ResourceType{network.ResourceTypeImage, network.ResourceTypeFont, network.ResourceTypeMedia} {
			params.Patterns = append(params.Patterns, &fetch.RequestPattern{ResourceType: kind})
		}
	}
	for origin := range t.request.Identity.Headers {
		params.Patterns = append(params.Patterns, &fetch.RequestPattern{URLPattern: origin + "/*"})
	}
	if proxy := t.process.options.Proxy; proxy != nil && proxy.User != nil {
		params = fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: "*"}}, HandleAuthRequests: new(true)}
	}
	params.Patterns = append(params.Patterns, &fetch.RequestPattern{ResourceType: network.ResourceTypeDocument, RequestStage: fetch.RequestStageResponse})
	if len(t.request.Identity.Headers) > 0 {
		// A service worker's requests are not seen here.
		if err := send(ctx, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true}); err != nil {
			return err
		}
	}
	return send(ctx, fetch.Enable, params)
}

// answerOnline skips what only a picture needs, and adds an origin's headers. An
// answer fails only when its request or the tab has gone.
func (t *Tab) answerOnline(e *fetch.EventRequestPaused) {
	switch kind := e.ResourceType; {
	case e.ResponseStatusCode != 0 || e.ResponseErrorReason != "":
		t.answerDocument(e)
		return
	case t.request.Pictures:
	case kind == network.ResourceTypeImage:
		_ = send(t.ctx, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: e.RequestID, ResponseCode: http.StatusOK, Body: []byte(blankImage),
			ResponseHeaders: []*fetch.HeaderEntry{
				{Name: "Content-Type", Value: "image/gif"},
				{Name: "Cache-Control", Value: "no-store"},
				{Name: "Access-Control-Allow-Origin", Value: "*"},
			},
		})
		return
	case kind == network.ResourceTypeFont, kind == network.ResourceTypeMedia:
		_ = send(t.ctx, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted})
		return
	}
	// Chromium drops these headers at a redirect, and asks again for the next hop.
	headers := withHeaders(e.Request.Headers, t.request.Identity.Headers[Origin(e.Request.URL)])
	_ = send(t.ctx, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID, Headers: headers})
}

// withHeaders returns nil, which changes nothing, if there is nothing to add.
func withHeaders(own network.Headers, added http.Header) (all []*fetch.HeaderEntry) {
	if len(added) == 0 {
		return nil
	}
	for name, value := range own {
		if text, ok := value.(string); ok && added.Get(name) == "" {
			all = append(all, &fetch.HeaderEntry{Name: name, Value: text})
		}
	}
	for name := range added {
		all = append(all, &fetch.HeaderEntry{Name: name, Value: added.Get(name)})
	}
	return all
}

// answerChallenge gives the proxy its password, once for each request, and a site none.
func (t *Tab) answerChallenge(e *fetch.EventAuthRequired) {
	answer := &fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseCancelAuth}
	if _, again := t.challenged.LoadOrStore(e.RequestID, true); !again && e.AuthChallenge.Source == fetch.AuthChallengeSourceProxy {
		user := t.process.options.Proxy.User
		answer.Response, answer.Username = fetch.AuthChallengeResponseResponseProvideCredentials, user.Username()
		answer.Password, _ = user.Password()
	}
	_ = send(t.ctx, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: answer})
}
