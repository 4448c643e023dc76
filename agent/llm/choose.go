package llm

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Choose returns the model's answer to one message, held to one of the choices where the
// server can do that. Where it cannot, the answer may be any text, so check it.
func (c *Client) Choose(ctx context.Context, system, user string, choices []string) (string, error) {
	schema := object(map[string]*jsonschema.Schema{"answer": {Type: "string", Enum: enum(choices)}}, "answer")
	q := plain(system, user)
	q.identity = []any{q.identity, choices}
	q.schema = func(dialect) (json.RawMessage, error) { return json.RawMessage(encode(schema)), nil }
	text, err := c.answerTo(ctx, q)
	var chosen struct{ Answer string }
	if _, rest, found := strings.Cut(text, "{"); found && json.NewDecoder(strings.NewReader("{"+rest)).Decode(&chosen) == nil && chosen.Answer != "" {
		return chosen.Answer, nil
	}
	return text, err
}
