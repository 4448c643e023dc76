package recipe

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/cssleuth/cssleuth/internal/base/atomicfile"
)

// maxSize bounds a recipe file, which leaves room for thousands of fields.
const maxSize = 4 << 20

// Load reads the recipe file at path. Errors begin with the path.
func Load(path string) (*Recipe, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxSize+1))
	if err != nil {
		return nil, err
	}
	r, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// Save writes the recipe to path atomically. It follows symbolic links and
// keeps the file's mode. A recipe that fails Check is not written.
func (r Recipe) Save(path string) error {
	data, err := r.Marshal()
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data)
}

// Marshal returns the recipe as YAML. Equal recipes give equal bytes. A recipe
// that fails Check is an error, since Parse would refuse it.
func (r Recipe) Marshal() ([]byte, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	document, err := r.document()
	if err == nil {
		err = errors.Join(encoder.Encode(document), encoder.Close())
	}
	if err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

// document returns the tree from which both YAML and JSON are written.
func (r Recipe) document() (*yaml.Node, error) {
	root, err := encode(reflect.ValueOf(r), "")
	if err != nil {
		return nil, err
	}
	number := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!int", Value: strconv.Itoa(version)}
	root.Content = append([]*yaml.Node{text("version", false), number}, root.Content...)
	return root, nil
}

// encode builds the node for a value saved under the given key. Node.Encode
// alone would go through YAML text, which loses leading line breaks.
func encode(value reflect.Value, name string) (*yaml.Node, error) {
	node := &yaml.Node{Kind: yaml.MappingNode}
	var failure error
	add := func(value reflect.Value, name string) {
		child, err := encode(value, name)
		node.Content, failure = append(node.Content, child), errors.Join(failure, err)
	}
	switch {
	case value.Type() == reflect.TypeFor[[]Field]():
		for _, field := range value.Interface().([]Field) {
			node.Content = append(node.Content, text(field.Name, false))
			add(reflect.ValueOf(field), "")
		}
	case encodesItself(value.Type()):
		failure = node.Encode(value.Interface())
	case value.Kind() == reflect.Pointer && !value.IsNil():
		return encode(value.Elem(), name)
	case value.Kind() == reflect.Struct:
		if value.Type() == reflect.TypeFor[Profile]() || value.Type() == reflect.TypeFor[Memory]() || name == "witnesses" {
			node.Style = yaml.FlowStyle // one line, so that the rule stands out
		}
		for _, k := range keysOf(value.Type()) {
			if member := value.FieldByIndex(k.index); !k.optional || !isEmpty(member) {
				node.Content = append(node.Content, text(k.name, false))
				add(member, k.name)
			}
		}
	case value.Type() == reflect.TypeFor[map[string]string]():
		texts := value.Interface().(map[string]string)
		for _, key := range slices.Sorted(maps.Keys(texts)) {
			node.Content = append(node.Content, text(key, false))
			add(reflect.ValueOf(texts[key]), name)
		}
	case value.Kind() == reflect.Slice:
		node.Kind = yaml.SequenceNode
		for i := range value.Len() {
			add(value.Index(i), name)
		}
	case value.Kind() == reflect.String && !utf8.ValidString(value.String()):
		failure = fmt.Errorf("%s is not valid UTF-8: %q", name, value.String())
	case value.Kind() == reflect.String:
		node = text(value.String(), isFreeText(name))
	default:
		failure = node.Encode(value.Interface())
	}
	return node, failure
}

func isEmpty(value reflect.Value) bool {
	return value.IsZero() || (value.Kind() == reflect.Slice || value.Kind() == reflect.Map) && value.Len() == 0
}

// isFreeText reports whether a key's value is always quoted, so that an edit
// which adds a # or a colon keeps its meaning.
func isFreeText(key string) bool {
	return key != "url" && key != "read" && key != "attribute" && key != "shape"
}

func text(s string, quoted bool) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s}
	switch {
	case strings.ContainsFunc(s, func(r rune) bool { return !strconv.IsPrint(r) }):
		node.Style = yaml.DoubleQuotedStyle // the only style that can hold any character
	case quoted || s == "<<" || isOldBoolean(s):
		node.Style = yaml.SingleQuotedStyle // needs no escapes for \ and "
	}
	return node
}

// isOldBoolean reports whether a YAML 1.1 reader takes the word for true or false.
func isOldBoolean(word string) bool {
	switch strings.ToLower(word) {
	case "y", "n", "yes", "no", "on", "off":
		return true
	}
	return false
}
