package server

import (
	"context"
	"net/http"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/fault"
)

// members gives the JSON member for each option that a client can set.
var members = fault.Wording{
	fault.All:         `"all"`,
	fault.Avoid:       `"avoid"`,
	fault.Count:       `"count"`,
	fault.Example:     `"examples"`,
	fault.In:          `"in"`,
	fault.Pages:       `"all_pages"`,
	fault.Next:        `"next"`,
	fault.Not:         `"not"`,
	fault.Optional:    `"optional"`,
	fault.Page:        `"pages"`,
	fault.Follow:      `"follow"`,
	fault.Sample:      `"samples"`,
	fault.StandardCSS: `"standard_css"`,
	fault.Type:        `"types"`,
	fault.Render:      `"render"`,
	fault.Static:      `"static"`,

	fault.AllowEnv: "a posted recipe may not read the server's environment, so load the page yourself and post its html",
}

// clientContext puts the client's wording in place of the operator's. Routes
// outside the API serve a page, whose user sees no members.
func clientContext(r *http.Request) context.Context {
	if strings.HasPrefix(r.URL.Path, "/v1/") {
		return fault.WithWording(r.Context(), members)
	}
	return fault.WithWording(r.Context(), nil)
}
