package workbench

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/cssleuth/cssleuth/recipe"
)

// A document is a recipe and the text of its file.
type document struct {
	// Recipe, if a request leaves it out, is read from the text.
	Recipe *recipe.Recipe `json:"recipe,omitempty"`
	YAML   string         `json:"yaml,omitempty"`
}

// rewrite makes a document's text say what its recipe does. The recipe it returns is read from that text.
func rewrite(_ context.Context, d document) (document, error) {
	text := []byte(d.YAML)
	var err error
	if d.Recipe != nil {
		text, err = rewritten(*d.Recipe, text)
	}
	if err == nil {
		d.Recipe, err = recipe.Parse(text)
	}
	if err != nil {
		return document{}, inputError{err}
	}
	return document{d.Recipe, string(text)}, nil
}

// rewritten keeps the comments and layout of a file, if a person gave it any.
func rewritten(r recipe.Recipe, file []byte) ([]byte, error) {
	old, err := recipe.Parse(file)
	if err != nil {
		return r.Marshal()
	}
	if plain, _ := old.Marshal(); bytes.Equal(plain, file) { // Parse has checked it.
		return r.Marshal()
	}
	var root yaml.Node
	if yaml.Unmarshal(file, &root) != nil || len(root.Content) != 1 || !lineUp(root.Content[0], r) {
		return r.Rewrite(file)
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	if err := errors.Join(encoder.Encode(&root), encoder.Close()); err != nil {
		return nil, err
	}
	if bytes.Contains(file, []byte("\r\n")) {
		return r.Rewrite(bytes.ReplaceAll(out.Bytes(), []byte("\n"), []byte("\r\n")))
	}
	return r.Rewrite(out.Bytes())
}

// lineUp gives a file's fields the recipe's names and order, and reports whether that changed
// anything. A new name in the place of a lost one is that field renamed, and keeps its comments.
func lineUp(node *yaml.Node, r recipe.Recipe) (changed bool) {
	for pair := range slices.Chunk(node.Content, 2) {
		switch {
		case node.Kind != yaml.MappingNode:
		case pair[0].Value == "follow":
			for i := range min(len(pair[1].Content), len(r.Follow)) {
				changed = lineUp(pair[1].Content[i], r.Follow[i].Recipe) || changed
			}
		case pair[0].Value == "fields" && pair[1].Kind == yaml.MappingNode:
			changed = lineUpFields(pair[1], r.Fields) || changed
		}
	}
	return changed
}

func lineUpFields(node *yaml.Node, fields []recipe.Field) (changed bool) {
	old := slices.Collect(slices.Chunk(node.Content, 2))
	lost := func(pair []*yaml.Node) bool {
		return !slices.ContainsFunc(fields, func(f recipe.Field) bool { return f.Name == pair[0].Value })
	}
	var content []*yaml.Node
	for i, field := range fields {
		at := slices.IndexFunc(old, func(pair []*yaml.Node) bool { return pair[0].Value == field.Name })
		changed = changed || at != i
		switch {
		case at >= 0:
			content = append(content, old[at]...)
		case i < len(old) && lost(old[i]):
			old[i][0].SetString(field.Name)
			content = append(content, old[i]...)
		default:
			content = append(content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: field.Name}, &yaml.Node{Kind: yaml.MappingNode})
		}
	}
	node.Content = content
	return changed
}

// A recipePart is the recipe for the pages that a link field leads to, or without a link the whole.
type recipePart struct {
	link string
	*recipe.Recipe
}

// partsOf lists a recipe and those that it follows, at any depth.
func partsOf(r *recipe.Recipe) []recipePart {
	parts := []recipePart{{"", r}}
	for i := range r.Follow {
		followed := partsOf(&r.Follow[i].Recipe)
		followed[0].link = r.Follow[i].Link
		parts = append(parts, followed...)
	}
	return parts
}

// partOf returns the recipe for the pages that a link field leads to, or nil.
func partOf(r *recipe.Recipe, link string) *recipe.Recipe {
	for _, part := range partsOf(r) {
		if part.link == link {
			return part.Recipe
		}
	}
	return nil
}
