package server

import (
	"cmp"
	"reflect"
	"strings"
)

type object = map[string]any

// An operation is a route that [Post] added.
type operation struct {
	path, summary   string
	request, result reflect.Type
}

// describe derives the OpenAPI document from the routes and their Go types.
func (s *Server) describe() object {
	named := object{}
	requests, results := schemas{named: named, request: true}, schemas{named: named}
	responses := func(result object) object {
		return object{
			"200":     object{"description": "The result.", "content": content(jsonType, result)},
			"default": object{"$ref": "#/components/responses/Problem"},
		}
	}
	paths := object{
		"/health": object{"get": object{
			"operationId": "health", "summary": "Tell that the server is up", "security": []any{},
			"responses": responses(results.of(reflect.TypeFor[health]())),
		}},
		"/openapi.json": object{"get": object{
			"operationId": "openapi", "summary": "Describe the API", "responses": responses(object{"type": "object"}),
		}},
	}
	for _, op := range s.operations {
		paths[op.path] = object{"post": object{
			"operationId": strings.ReplaceAll(strings.TrimPrefix(strings.TrimPrefix(op.path, "/v1"), "/"), "/", "_"),
			"summary":     op.summary,
			"requestBody": object{"required": true, "content": content(jsonType, requests.of(op.request))},
			"responses":   responses(results.of(op.result)),
		}}
	}
	security := []any{}
	if s.config.Token != "" {
		security = append(security, object{"token": []any{}})
	}
	return object{
		"openapi":  "3.1.0",
		"info":     object{"title": "cssleuth", "version": cmp.Or(s.config.Version, "(devel)")},
		"security": security,
		"paths":    paths,
		"components": object{
			"schemas":         named,
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
			"responses": object{"Problem": object{
				"description": "Why there is no result. With status 429, wait as long as Retry-After says.",
				"content":     content(problemType, results.of(reflect.TypeFor[problem]())),
			}},
		},
	}
}

func content(mediaType string, schema object) object {
	return object{mediaType: object{"schema": schema}}
}
