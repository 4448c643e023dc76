package main

import (
	"encoding/json"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestMCPSchemasHaveNoTypeArrays(t *testing.T) {
	a := newAssistant(t)
	listed, err := a.session.ListTools(t.Context(), nil)
	noError(t, err)
	var walk func(place string, value any)
	walk = func(place string, value any) {
		items, _ := value.([]any)
		for _, item := range items {
			walk(place, item)
		}
		for key, inner := range at(value) {
			if _, isArray := inner.([]any); isArray && key == "type" {
				t.Errorf("%s has the types %v", place, inner)
			}
			walk(place+"."+key, inner)
		}
	}
	results := map[string]any{}
	for _, tool := range listed.Tools {
		walk(tool.Name, []any{tool.InputSchema, tool.OutputSchema})
		results[tool.Name] = tool.OutputSchema
	}

	// Null is still taken, and results still meet the listed schemas.
	for _, call := range [][2]string{
		{"open", `{"html": "<h1>Tin</h1><p class=price>$4.00", "wait_for": null}`},
		{"discover", `{"page": "p1", "examples": {"cost": ["$4.00"]}, "also": null, "not": null, "prefer": null}`},
		{"open", `{"html": "<h1>Sold out</h1>"}`},
		{"extract", `{"page": "p2", "recipe": "r1"}`},
	} {
		result, err := a.session.CallTool(t.Context(), &mcp.CallToolParams{Name: call[0], Arguments: json.RawMessage(call[1])})
		if noError(t, err); result.IsError {
			t.Fatalf("%s: %v", call, result.Content[0])
		}
		var schema jsonschema.Schema
		encoded, _ := json.Marshal(results[call[0]])
		noError(t, json.Unmarshal(encoded, &schema))
		resolved, err := schema.Resolve(nil)
		noError(t, err)
		noError(t, resolved.Validate(result.StructuredContent))
	}
}
