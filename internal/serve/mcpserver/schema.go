package mcpserver

import (
	"context"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// listPortableSchemas lists every tool without type arrays such as
// ["null","array"], for one of which Gemini refuses the whole request. Calls are
// still checked by the original schemas, so they may send null.
func listPortableSchemas(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		if list, ok := result.(*mcp.ListToolsResult); ok && err == nil {
			for i, original := range list.Tools {
				tool := *original
				// Results do hold nulls, and clients check them by the schema.
				tool.InputSchema, tool.OutputSchema = portable(tool.InputSchema, false), portable(tool.OutputSchema, true)
				list.Tools[i] = &tool
			}
		}
		return result, err
	}
}

func portable(schema any, keepNull bool) any {
	original, ok := schema.(*jsonschema.Schema)
	if !ok {
		return schema
	}
	copied := original.CloneSchemas()
	splitTypes(copied, keepNull)
	return copied
}

// splitTypes turns each list of types into one type, or else into anyOf.
func splitTypes(s *jsonschema.Schema, keepNull bool) {
	if s == nil {
		return
	}
	for _, property := range s.Properties {
		splitTypes(property, keepNull)
	}
	for _, inner := range slices.Concat([]*jsonschema.Schema{s.Items, s.AdditionalProperties}, s.AnyOf, s.OneOf, s.AllOf) {
		splitTypes(inner, keepNull)
	}
	types := slices.DeleteFunc(slices.Clone(s.Types), func(name string) bool { return name == "null" && !keepNull })
	s.Types = nil
	if len(types) == 1 {
		s.Type = types[0]
		return
	}
	for _, name := range types {
		s.AnyOf = append(s.AnyOf, &jsonschema.Schema{Type: name})
	}
}
