package recipe

import (
	"bytes"
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v3"
)

// MarshalJSON writes the recipe in the shape of its file, fields in order.
func (r Recipe) MarshalJSON() ([]byte, error) {
	document, err := r.document()
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if err := writeJSON(&out, document); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

// UnmarshalJSON reads what MarshalJSON writes, as strictly as Parse.
func (r *Recipe) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	parsed, err := Parse(data)
	if err != nil {
		return err
	}
	*r = *parsed
	return nil
}

func writeJSON(out *bytes.Buffer, node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		var value any
		if err := node.Decode(&value); err != nil {
			return err
		}
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false) // the caller's encoder decides
		return encoder.Encode(value)
	}
	brackets, separators := "[]", ",,"
	if node.Kind == yaml.MappingNode {
		brackets, separators = "{}", ",:"
	}
	out.WriteByte(brackets[0])
	for i, child := range node.Content {
		if i > 0 {
			out.WriteByte(separators[i%2])
		}
		if err := writeJSON(out, child); err != nil {
			return err
		}
	}
	return out.WriteByte(brackets[1])
}

// jsonDocument returns the tree of a JSON text, or nil if source is not JSON.
// The YAML parser rejects some JSON, such as an escaped emoji.
func jsonDocument(source string) *yaml.Node {
	if !json.Valid([]byte(source)) {
		return nil
	}
	tokens := json.NewDecoder(strings.NewReader(source))
	tokens.UseNumber()
	open := []*yaml.Node{{}}
	for line, offset := 1, 0; ; {
		token, err := tokens.Token()
		if err != nil { // the text is valid, so this is its end
			return open[0].Content[0]
		}
		end := int(tokens.InputOffset())
		line += strings.Count(source[offset:end], "\n")
		node := &yaml.Node{Kind: yaml.ScalarNode, Line: line, Column: 1, Value: strings.TrimLeft(source[offset:end], " \t\n,:")}
		offset = end
		parent := open[len(open)-1]
		switch token {
		case json.Delim('}'), json.Delim(']'):
			open = open[:len(open)-1]
			continue
		case json.Delim('{'):
			node.Kind, open = yaml.MappingNode, append(open, node)
		case json.Delim('['):
			node.Kind, open = yaml.SequenceNode, append(open, node)
		}
		if s, isString := token.(string); isString {
			node.Value, node.Style = s, yaml.DoubleQuotedStyle
		}
		parent.Content = append(parent.Content, node)
	}
}
