package recipe

import (
	"bytes"
	"errors"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Rewrite returns a recipe file changed to hold r. What stays the same keeps its
// place and quoting, and a key that stays keeps its comments.
func (r Recipe) Rewrite(file []byte) ([]byte, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	fresh, err := r.document()
	if err != nil {
		return nil, err
	}
	source, err := sourceText(file)
	if err != nil {
		return nil, err
	}
	var old yaml.Node
	if jsonDocument(source) != nil || yaml.Unmarshal([]byte(source), &old) != nil || len(old.Content) != 1 {
		return r.Marshal()
	}
	old.Content[0] = merge(old.Content[0], fresh)
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(&old), encoder.Close()); err != nil {
		return nil, err
	}
	// Anchors and merge keys can make an edit mean something else.
	if back, err := Parse(out.Bytes()); err != nil || !sameRecipe(*back, r) {
		return nil, errors.New("the file cannot be changed without losing its layout: write out its YAML anchors")
	}
	if bytes.Contains(file, []byte("\r\n")) {
		return bytes.ReplaceAll(out.Bytes(), []byte("\n"), []byte("\r\n")), nil
	}
	return out.Bytes(), nil
}

func sameRecipe(a, b Recipe) bool {
	first, _ := a.Marshal() // both have been checked
	second, _ := b.Marshal()
	return bytes.Equal(first, second)
}

// merge returns a node with the fresh one's content and the old one's looks.
func merge(old, fresh *yaml.Node) *yaml.Node {
	var before, after any
	if old.Decode(&before) == nil && fresh.Decode(&after) == nil && reflect.DeepEqual(before, after) {
		return old
	}
	fresh.HeadComment, fresh.LineComment, fresh.FootComment = old.HeadComment, old.LineComment, old.FootComment
	switch {
	case old.Kind != fresh.Kind:
	case old.Kind == yaml.SequenceNode:
		for i := range min(len(old.Content), len(fresh.Content)) {
			fresh.Content[i] = merge(old.Content[i], fresh.Content[i])
		}
	case old.Kind == yaml.MappingNode:
		fresh.Content = mergePairs(old.Content, fresh.Content)
	}
	return fresh
}

// mergePairs keeps the old keys in their order and adds new ones at the end. The
// comments of a key that goes move to the first key.
func mergePairs(old, fresh []*yaml.Node) (merged []*yaml.Node) {
	values := map[string]*yaml.Node{}
	for i := 0; i < len(fresh); i += 2 {
		values[fresh[i].Value] = fresh[i+1]
	}
	var orphans []string
	for i := 0; i < len(old); i += 2 {
		key, value := old[i], old[i+1]
		if now, stays := values[key.Value]; stays {
			now = merge(value, now)
			// After a block, the encoder would move the comment on to the next key.
			if now != value && now.Kind != yaml.ScalarNode && now.Style&yaml.FlowStyle == 0 && key.LineComment == "" {
				key.LineComment, now.LineComment = now.LineComment, ""
			}
			merged = append(merged, key, now)
			delete(values, key.Value)
		} else {
			orphans = append(orphans, key.HeadComment, key.LineComment, value.LineComment, key.FootComment)
		}
	}
	for i := 0; i < len(fresh); i += 2 {
		if values[fresh[i].Value] != nil {
			merged = append(merged, fresh[i], fresh[i+1])
		}
	}
	for _, comment := range orphans {
		if comment != "" && len(merged) > 0 {
			merged[0].HeadComment = strings.TrimPrefix(merged[0].HeadComment+"\n"+comment, "\n")
		}
	}
	return merged
}
