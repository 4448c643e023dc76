package server

import (
	"context"
	"net/http"

	"github.com/cssleuth/cssleuth"
)

type health struct {
	Status  string `json:"status"`
	Version string `json:"version"`
}

func (s *Server) addAPI() {
	Post(s, "/v1/discover", "Find a selector for example texts",
		func(ctx context.Context, request cssleuth.DiscoverRequest) (*cssleuth.Discovery, error) {
			request.Model = s.config.Model
			return cssleuth.Discover(ctx, request)
		})
	Post(s, "/v1/extract", "Apply a recipe to a page", cssleuth.Extract)
	Post(s, "/v1/check", "Check a recipe on pages with known values", cssleuth.Check)
	Post(s, "/v1/repair", "Find a recipe's broken fields again",
		func(ctx context.Context, request cssleuth.RepairRequest) (*cssleuth.Mending, error) {
			request.Model = s.config.Model
			return cssleuth.Repair(ctx, request)
		})
	Post(s, "/v1/audit", "Try a selector on changed copies of a page", cssleuth.Audit)
	Post(s, "/v1/import", "Make a recipe of a list of selectors, and audit them", cssleuth.Import)
	Post(s, "/v1/suggest", "List what repeats on a page", cssleuth.Suggest)
	Post(s, "/v1/ask", "Have the server's model answer a question about a page, a table or an API",
		func(ctx context.Context, request cssleuth.AskRequest) (*cssleuth.Answer, error) {
			request.Model = s.config.Model
			return cssleuth.Ask(ctx, request)
		})
	Post(s, "/v1/focus", "Show a page's skeleton, opened along the paths to a text", focus)
	Post(s, "/v1/select", "Count and list a selector's matches", selection)
	Post(s, "/v1/validate", "Judge whether a rule finds the examples and only their like", validate)

	s.Public("GET /health", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.answer(w, r, health{"ok", s.config.Version})
	}))
	s.Handle("GET /openapi.json", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.answer(w, r, s.describe())
	}))
}
