package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/cssleuth/cssleuth/agent"
)

// maxThinking, in characters, makes a tiny model stop thinking and choose.
const maxThinking = 400

// option is an action as a model is told of it.
type option struct {
	name, description string
	args              *jsonschema.Schema
}

// menu is the actions that a state allows.
type menu []option

func newMenu(actions []agent.Action, written Descriptions) (menu, error) {
	var m menu
	for _, action := range actions {
		args, err := jsonschema.ForType(action.ArgsType(), nil)
		if err != nil {
			return nil, fmt.Errorf("the arguments of %s cannot be put to a model: %w", action.Name(), err)
		}
		for name, arg := range args.Properties {
			arg.Description = cmp.Or(arg.Description, written[action.Name()+"."+name])
			arg.Enum = enum(action.Offered(name))
		}
		m = append(m, option{action.Name(), cmp.Or(action.Description(), written[action.Name()]), args})
	}
	return m, nil
}

func enum(values []string) (listed []any) {
	for _, value := range values {
		listed = append(listed, value)
	}
	return listed
}

func (o option) String() string {
	return fmt.Sprintf("- %s %s: %s", o.name, sketch(o.args), o.description)
}

// String lists the actions for the prompt: a local server never shows the schema to its model.
func (m menu) String() string { return m.besides(nil) }

// besides lists the actions, but only by name those that a manual has described.
func (m menu) besides(manual menu) string {
	var lines []string
	for _, o := range m {
		line := o.String()
		if slices.ContainsFunc(manual, func(known option) bool { return known.String() == line }) {
			line = "- " + o.name
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func sketch(s *jsonschema.Schema) string {
	if s.Items != nil {
		return "[" + sketch(s.Items) + "]"
	}
	if !isStruct(s) {
		return cmp.Or(s.Type, strings.Join(s.Types, " or "), "any")
	}
	var fields []string
	for _, name := range s.PropertyOrder {
		field := fmt.Sprintf("%q: %s", name, sketch(s.Properties[name]))
		if !slices.Contains(s.Required, name) {
			field += " or null"
		}
		if description := s.Properties[name].Description; description != "" {
			field += " (" + description + ")"
		}
		fields = append(fields, field)
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

func isStruct(s *jsonschema.Schema) bool {
	return s.AdditionalProperties != nil && s.AdditionalProperties.Not != nil
}

// schema is that of ActionSelector's argument.
func (m menu) schema(d dialect) (json.RawMessage, error) {
	if !d.hasGrammar() {
		return json.Marshal(m.selector(d))
	}
	// A grammar can tie each action to its own arguments, which small models
	// need. OpenAI allows no alternatives at the root.
	var tied jsonschema.Schema
	for i := range m {
		tied.AnyOf = append(tied.AnyOf, m[i:i+1].selector(d))
	}
	return json.Marshal(&tied)
}

func (m menu) selector(d dialect) *jsonschema.Schema {
	thinking, action, args := &jsonschema.Schema{Type: "string"}, &jsonschema.Schema{Type: "string"}, &jsonschema.Schema{}
	if !d.noMaxLength {
		thinking.MaxLength = new(maxThinking)
	}
	for _, o := range m {
		action.Enum = append(action.Enum, o.name)
		shapes := []*jsonschema.Schema{strict(o.args)}
		if d.hasGrammar() { // a small model that must write every argument fills them with guesses
			shapes = append(shapes, strict(requiredOnly(o.args)))
		}
		for _, shape := range shapes {
			if !slices.ContainsFunc(args.AnyOf, func(s *jsonschema.Schema) bool { return encode(s) == encode(shape) }) {
				args.AnyOf = append(args.AnyOf, shape)
			}
		}
	}
	if len(args.AnyOf) == 1 {
		args = args.AnyOf[0]
	}
	return object(map[string]*jsonschema.Schema{"thinking": thinking, "action": action, "args": args}, "thinking", "action", "args")
}

func object(properties map[string]*jsonschema.Schema, order ...string) *jsonschema.Schema {
	return &jsonschema.Schema{
		Type: "object", Properties: properties, PropertyOrder: order, Required: order,
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
}

// hasGrammar reports whether the server makes a grammar of the schema.
func (d dialect) hasGrammar() bool { return d.local && d.mode == modeSchema }

func requiredOnly(s *jsonschema.Schema) *jsonschema.Schema {
	properties := map[string]*jsonschema.Schema{}
	for _, name := range s.Required {
		properties[name] = s.Properties[name]
	}
	return object(properties, s.Required...)
}

// strict returns a copy in which every property is required, and the optional ones may be null.
// It has no list of types, which Gemini refuses. Descriptions are left to the prompt, so as to be
// paid for once.
func strict(s *jsonschema.Schema) *jsonschema.Schema {
	out := *s
	out.Description = ""
	if types := slices.DeleteFunc(slices.Clone(s.Types), func(t string) bool { return t == "null" }); len(types) == 1 {
		out.Type, out.Types = types[0], nil
	}
	if s.Items != nil {
		out.Items = strict(s.Items)
	}
	if !isStruct(s) {
		if s.AdditionalProperties != nil {
			out.AdditionalProperties = strict(s.AdditionalProperties)
		}
		return &out
	}
	out.Properties, out.Required = map[string]*jsonschema.Schema{}, append([]string{}, s.PropertyOrder...)
	for name, property := range s.Properties {
		p := strict(property)
		if p.Type != "" && (slices.Contains(property.Types, "null") || !slices.Contains(s.Required, name)) {
			p = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{p, {Type: "null"}}}
		}
		out.Properties[name] = p
	}
	return &out
}

// withoutNulls drops the nulls that strict mode forces for optional arguments.
func (m menu) withoutNulls(action string, args json.RawMessage) json.RawMessage {
	i := slices.IndexFunc(m, func(o option) bool { return o.name == action })
	var given map[string]json.RawMessage
	if i < 0 || json.Unmarshal(args, &given) != nil {
		return args // the machine refuses it, and says why
	}
	if given == nil {
		return json.RawMessage("{}")
	}
	for name, value := range given {
		if string(value) == "null" && !slices.Contains(m[i].args.Required, name) {
			delete(given, name)
		}
	}
	return json.RawMessage(encode(given))
}
