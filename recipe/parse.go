package recipe

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
)

// Parse reads a recipe from YAML or JSON, in UTF-8 or UTF-16, of at most 4 MB.
// An error names the line at fault.
func Parse(data []byte) (*Recipe, error) {
	source, err := sourceText(data)
	if err != nil {
		return nil, err
	}
	d := decoder{lines: strings.Split(source, "\n")}
	root, err := d.document(source)
	if err != nil {
		return nil, err
	}
	return d.recipe(root)
}

// sourceText returns a file as UTF-8 with plain line feeds.
func sourceText(data []byte) (string, error) {
	if len(data) > maxSize {
		return "", fmt.Errorf("this is not a recipe: it is larger than %d MB", maxSize>>20)
	}
	var err error
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")), len(data) > 1 && data[0] != 0 && data[1] == 0:
		data, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(data)
	case bytes.HasPrefix(data, []byte("\xfe\xff")), len(data) > 1 && data[0] == 0 && data[1] != 0:
		data, err = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Bytes(data)
	}
	if err != nil {
		return "", err
	}
	source := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(data), "\ufeff"))
	if strings.HasPrefix(strings.TrimSpace(source), "<") {
		return "", errors.New("this is a page, not a recipe: a recipe is YAML that starts with version: 1")
	}
	if strings.Contains(source, "\x00") {
		return "", errors.New("this is not a recipe: it is binary data")
	}
	for i, line := range strings.Split(source, "\n") {
		if !utf8.ValidString(line) {
			return "", fmt.Errorf("line %d: the text is not UTF-8: save the recipe as UTF-8", i+1)
		}
	}
	return source, nil
}

// A decoder fills structs from a YAML tree. The library's own strict mode knows
// neither the order of fields nor the text around a mistake.
type decoder struct {
	lines []string
	steps int
}

func errorAt(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", node.Line, fmt.Errorf(format, args...))
}

func (d *decoder) document(source string) (*yaml.Node, error) {
	if root := jsonDocument(source); root != nil {
		return root, nil
	}
	stream := yaml.NewDecoder(strings.NewReader(source))
	var first, second yaml.Node
	if err := stream.Decode(&first); errors.Is(err, io.EOF) {
		return nil, errors.New("the recipe is empty: it needs version: 1 and fields")
	} else if err != nil {
		return nil, d.explain(err)
	}
	switch err := stream.Decode(&second); {
	case err == nil && !isNull(second.Content[0]):
		return nil, errorAt(&second, "a second document starts here: keep one recipe in a file")
	case err != nil && !errors.Is(err, io.EOF):
		return nil, d.explain(err)
	}
	return first.Content[0], nil
}

// explain replaces a syntax error with its usual cause, if a line shows one.
func (d *decoder) explain(err error) error {
	for i, line := range d.lines {
		content := strings.TrimLeft(line, " \t")
		if content == "" || content[0] == '#' {
			continue
		}
		if strings.Contains(line[:len(line)-len(content)], "\t") {
			return fmt.Errorf("line %d: YAML is indented with spaces, not tabs", i+1)
		}
		if strings.HasPrefix(content, "```") {
			return fmt.Errorf("line %d: a Markdown fence is not YAML: remove it", i+1)
		}
		if name, rest, _ := strings.Cut(content, ":"); strings.Contains(name, "\u00a0") || strings.HasPrefix(rest, "\u00a0") {
			return fmt.Errorf("line %d: there is a no-break space, as in text copied from a web page: retype the spaces", i+1)
		}
		name, value, _ := strings.Cut(content, ": ")
		isKey := slices.ContainsFunc(keysOf(reflect.TypeFor[Field]()), func(k key) bool { return k.name == name })
		if !isKey || yaml.Unmarshal([]byte(content), new(any)) == nil {
			continue
		}
		value = strings.TrimSpace(value)
		if len(value) > 1 && value[0] == '"' && value[len(value)-1] == '"' {
			value = value[1 : len(value)-1]
		} else if strings.IndexAny(value, `'"`) == 0 {
			return fmt.Errorf("line %d: the quotes around %s do not pair up", i+1, name)
		}
		return fmt.Errorf("line %d: YAML cannot read this value: write %s: %s", i+1, name, singleQuote(value))
	}
	return fmt.Errorf("invalid YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
}

func singleQuote(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func (d *decoder) recipe(root *yaml.Node) (*Recipe, error) {
	if root.Kind != yaml.MappingNode {
		return nil, errorAt(root, "this is not a recipe: a recipe starts with version: 1")
	}
	// The version comes first, since it explains any unknown key.
	switch declared := valueOf(root, "version"); {
	case declared == nil:
		return nil, errorAt(root, "the version is missing: a recipe starts with version: %d", version)
	case declared.Value != strconv.Itoa(version):
		if number, _ := strconv.ParseFloat(declared.Value, 64); number > version {
			return nil, errorAt(declared, "version %s is newer than this cssleuth reads (%d): upgrade cssleuth", declared.Value, version)
		}
		return nil, errorAt(declared, "version is %q: write version: %d", declared.Value, version)
	}
	var file struct {
		Version string `yaml:"version"`
		Recipe  `yaml:",inline"`
	}
	if err := d.structure(root, reflect.ValueOf(&file).Elem(), "the recipe"); err != nil {
		return nil, err
	}
	if err := file.Rows.check(); err != nil {
		return nil, errorAt(valueOf(root, "rows"), "%w", err)
	}
	if err := file.Check(); err != nil {
		return nil, errorAt(root, "%w", err)
	}
	return &file.Recipe, nil
}

func valueOf(mapping *yaml.Node, name string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == name {
			return pair[1]
		}
	}
	return nil
}

// each visits a mapping's entries in order, refusing a repeated key.
func each(node *yaml.Node, owner string, visit func(name, value *yaml.Node) error) error {
	if node.Kind != yaml.MappingNode && !isNull(node) {
		return errorAt(node, "%s must hold indented lines of the form key: value", owner)
	}
	seen := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		name, value := pair[0], pair[1]
		if line, repeated := seen[name.Value]; repeated {
			return errorAt(name, "%q is already on line %d: rename or remove one", name.Value, line)
		}
		seen[name.Value] = name.Line
		if value.Kind == yaml.AliasNode {
			value = value.Alias
		}
		if err := visit(name, value); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) structure(node *yaml.Node, into reflect.Value, owner string) error {
	keys := keysOf(into.Type())
	return each(node, owner, func(name, value *yaml.Node) error {
		i := slices.IndexFunc(keys, func(k key) bool { return k.name == name.Value })
		if i < 0 {
			return errorAt(name, "unknown key %q in %s: %s", name.Value, owner, suggest(name.Value, keys))
		}
		return d.value(name, value, into.FieldByIndex(keys[i].index))
	})
}

func (d *decoder) value(name, node *yaml.Node, into reflect.Value) error {
	// Aliases can repeat or contain themselves without end.
	const maxSteps = 200_000
	if d.steps++; d.steps > maxSteps {
		return errorAt(name, "the recipe holds more than %d values", maxSteps)
	}
	switch kind := into.Kind(); {
	case into.Type() == reflect.TypeFor[[]Field]():
		return d.fields(node, into.Addr().Interface().(*[]Field))
	case into.Type() == reflect.TypeFor[Scope]():
		var hosts []string
		err := d.value(name, node, reflect.ValueOf(&hosts).Elem())
		into.SetString(string(Within(hosts...)))
		return err
	case into.Type() == reflect.TypeFor[map[string]string]():
		texts := map[string]string{}
		into.Set(reflect.ValueOf(texts))
		return each(node, name.Value, func(key, value *yaml.Node) error {
			var text string
			err := d.value(key, value, reflect.ValueOf(&text).Elem())
			texts[key.Value] = text
			return err
		})
	case encodesItself(into.Type()):
	case kind == reflect.Pointer && !isNull(node):
		into.Set(reflect.New(into.Type().Elem()))
		return d.value(name, node, into.Elem())
	case kind == reflect.Struct:
		return d.structure(node, into, name.Value)
	case kind == reflect.Slice && node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			into.Set(reflect.Append(into, reflect.Zero(into.Type().Elem())))
			if err := d.value(name, item, into.Index(into.Len()-1)); err != nil {
				return err
			}
		}
		return nil
	case kind == reflect.String:
		if err := d.checkUnquoted(name, node); err != nil {
			return err
		}
	}
	if node.Decode(into.Addr().Interface()) != nil {
		return errorAt(node, "%s must be %s", name.Value, describe(into.Kind()))
	}
	return nil
}

func describe(kind reflect.Kind) string {
	switch kind {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "text: put it in single quotes"
	case reflect.Slice:
		return "a list"
	case reflect.Array:
		return "two whole numbers, as in [1, 20]"
	case reflect.Int:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	}
	return "a value of another kind"
}

// checkUnquoted catches text of which YAML silently drops a part: "#id" and the
// end of "main #id" are comments. A remark, as in "h1 # the title", is let be.
func (d *decoder) checkUnquoted(name, node *yaml.Node) error {
	if node.Kind != yaml.ScalarNode || node.Style != 0 || name.Value == "version" || node.Line > len(d.lines) {
		return nil
	}
	line := []rune(d.lines[node.Line-1])
	written := strings.TrimSpace(string(line[min(node.Column-1, len(line)):]))
	rest, _ := strings.CutPrefix(written, node.Value)
	comment, isComment := strings.CutPrefix(strings.TrimSpace(rest), "#")
	isRemark := strings.HasPrefix(comment, " ") || comment == "" && node.Value != ""
	if !isComment || isRemark || !isFreeText(name.Value) {
		return nil
	}
	written, _, _ = strings.Cut(written, " # ")
	return errorAt(node, "YAML reads an unquoted # as the start of a comment: write %s: %s", name.Value, singleQuote(strings.TrimSpace(written)))
}

func (d *decoder) fields(node *yaml.Node, into *[]Field) error {
	return each(node, "fields", func(name, value *yaml.Node) error {
		field := Field{Name: name.Value}
		if value.Kind == yaml.ScalarNode && !isNull(value) {
			return errorAt(value, "field %q needs its keys on the lines below it, such as selector: %s", field.Name, singleQuote(value.Value))
		}
		if err := d.structure(value, reflect.ValueOf(&field).Elem(), fmt.Sprintf("field %q", field.Name)); err != nil {
			return err
		}
		if err := field.check(); err != nil {
			return errorAt(culprit(field, name, value), "%w", err)
		}
		*into = append(*into, field)
		return nil
	})
}

// culprit finds the key at fault in a field that fails its check: the selector
// if it fails alone, else the first key whose addition makes the field fail.
func culprit(field Field, name, mapping *yaml.Node) *yaml.Node {
	partial := Field{Name: field.Name, Rule: Rule{Selector: field.Selector}}
	from, into := reflect.ValueOf(field), reflect.ValueOf(&partial).Elem()
	for _, k := range keysOf(from.Type()) {
		into.FieldByIndex(k.index).Set(from.FieldByIndex(k.index))
		if node := valueOf(mapping, k.name); partial.check() != nil {
			if node == nil {
				break
			}
			return node
		}
	}
	return name
}
