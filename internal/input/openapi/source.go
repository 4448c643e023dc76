package openapi

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/agent/ask"
	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/netguard"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/internal/load"
)

// Language is that of the queries.
const Language = "HTTP GET requests"

const largestAnswer = 8 << 20

// A Source is an API. It is not safe for concurrent use.
type Source struct {
	// Loader makes the requests.
	Loader *load.Loader

	server     *url.URL
	operations []operation
	others     []string
	offered    map[string]bool // the parameters of the API's own links to next pages
	doubts     []string
}

// Read returns the API that a document describes. home is the document's address, or "".
func Read(data []byte, home string, loader *load.Loader) (*Source, error) {
	d, err := parse(data)
	if err != nil {
		return nil, err
	}
	s := &Source{Loader: loader, offered: map[string]bool{}}
	if s.server, err = d.server(home); err != nil {
		return nil, err
	}
	if s.operations, s.others = d.operations(s.server); len(s.operations) == 0 {
		return nil, errors.New("the document lists no GET operation, and no other is ever made: if its paths are in other files, bundle them into one")
	}
	return s, nil
}

// Origin is the only one that is sent requests.
func (s *Source) Origin() string { return browser.Origin(s.server.String()) }

// Schema lists the operations.
func (s *Source) Schema(_ context.Context, budget int) (ask.Schema, error) {
	return ask.Schema{Language: Language, Outline: s.Loader.Conceal(outline(s.operations, budget))}, nil
}

// Query returns the values of [Source.Report].
func (s *Source) Query(ctx context.Context, query string) ([]string, error) {
	q, err := s.Report(ctx, query)
	return q.Values, err
}

// Report makes a request, given as a path with its query string and, after " | ", what to pick.
func (s *Source) Report(ctx context.Context, query string) (q ask.Query, err error) {
	target, pick, err := splitQuery(query)
	if err != nil {
		return q, err
	}
	address, op, err := s.address(target)
	if err != nil {
		return q, err
	}
	q.Curl = s.Loader.Curl(address.String())
	reply, err := s.Loader.Call(weburl.WithRedirectCheck(ctx, s.checkRedirect), address.String())
	if err != nil {
		if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" || load.FailsEveryPage(err) || errors.Is(err, netguard.ErrForbidden) {
			return q, err
		}
		return q, errors.New(fault.Explain(ctx, err)) // It loses its kind, since another request may do better.
	}
	if len(reply.Body) > largestAnswer {
		return q, fmt.Errorf("the answer is larger than %d MB: ask for less", largestAnswer>>20)
	}
	q.Curl, reply.Body = s.Loader.Curl(reply.URL), s.Loader.Conceal(reply.Body)
	if reply.Status < http.StatusOK || reply.Status >= http.StatusMultipleChoices {
		return q, fmt.Errorf("HTTP %d %s: %.400s", reply.Status, http.StatusText(reply.Status), strings.Join(strings.Fields(reply.Body), " "))
	}
	if q.Values, err = values(reply.Body, pick); err != nil {
		return q, err
	}
	p := readPaging(reply)
	if next, err := url.Parse(p.next); err == nil {
		for name := range next.Query() {
			s.offered[name] = true
		}
	}
	p.next = s.Loader.Conceal(p.next)
	q.Partial = p.partial(op, address.Query())
	if q.Partial == "" && p.mayBeCapped() {
		doubt := fmt.Sprintf("%s gave exactly %d items and no sign of their end, so the API may have left out more", target, p.items)
		if !slices.Contains(s.doubts, doubt) {
			s.doubts = append(s.doubts, doubt)
		}
	}
	return q, nil
}

// Warnings returns the reasons to doubt the lists that requests have got.
func (s *Source) Warnings() []string { return s.doubts }

// checkRedirect holds a redirect to the rules of a query, but for the parameters that the API adds.
func (s *Source) checkRedirect(address string) error {
	path, _, _ := strings.Cut(address, "?")
	if _, _, err := s.address(path); err != nil {
		return fmt.Errorf("it redirects to %s, which is not an operation of this API", load.WithoutCredentials(path))
	}
	return nil
}
