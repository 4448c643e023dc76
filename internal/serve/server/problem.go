package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/page"
)

const (
	problemType = "application/problem+json"
	// statusClientLeft is nginx's status for a request that nobody waits for.
	statusClientLeft = 499
)

// A problem is an error as RFC 9457 has it. Programs tell them apart by Code.
type problem struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Code   string `json:"code"`
	Detail string `json:"detail"`
}

func (p *problem) Error() string { return p.Detail }

func refuse(status int, code, format string, args ...any) *problem {
	return &problem{"about:blank", cmp.Or(http.StatusText(status), "Cancelled"), status, code, fmt.Sprintf(format, args...)}
}

func badInput(format string, args ...any) error {
	return refuse(http.StatusBadRequest, "input", format, args...)
}

// problemOf returns nil for an error of no known kind.
func problemOf(ctx context.Context, err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if errors.Is(err, page.ErrEmpty) && errors.Is(err, cssleuth.ErrInput) {
		err = fmt.Errorf("%w: give a source with a page's url or html", err)
	}
	// An error may be of several kinds, so the most telling come first.
	for _, kind := range []struct {
		is     error
		status int
		code   string
	}{
		{cssleuth.ErrForbidden, http.StatusForbidden, "forbidden"},
		{cssleuth.ErrLowConfidence, http.StatusUnprocessableEntity, "low_confidence"},
		{cssleuth.ErrNoSelector, http.StatusUnprocessableEntity, "no_selector"},
		{cssleuth.ErrBrowser, http.StatusServiceUnavailable, "browser"},
		{cssleuth.ErrModel, http.StatusBadGateway, "model"},
		{cssleuth.ErrUnreachable, http.StatusBadGateway, "unreachable"},
		{cssleuth.ErrInput, http.StatusBadRequest, "input"},
	} {
		if errors.Is(err, kind.is) {
			return refuse(kind.status, kind.code, "%s", fault.Explain(ctx, err))
		}
	}
	return nil
}

func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	p := problemOf(clientContext(r), err)
	if p == nil {
		p = refuse(http.StatusInternalServerError, "internal", "the server failed")
	}
	switch p.Code {
	case "internal", "browser", "model":
		// These are the operator's to mend, and may name files or the model's endpoint.
		s.config.Log.Error("request failed", "path", r.URL.Path, "error", fault.Explain(r.Context(), err))
		p.Detail = "the server could not do its part (" + p.Code + "): its log says why"
	case "token":
		w.Header().Set("WWW-Authenticate", "Bearer")
	case "busy":
		w.Header().Set("Retry-After", "1")
	}
	body, _ := json.Marshal(p) // Strings and a number cannot fail.
	write(w, p.Status, problemType, body)
}
