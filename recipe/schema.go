package recipe

import _ "embed" // for the schema

//go:embed recipe.schema.json
var schema string

// JSONSchema returns the JSON Schema of a recipe, as YAML or as JSON.
func JSONSchema() string { return schema }
