package input

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/recipe"
)

const taskShape = `{"pages": [{"source": "a.html", "examples": {"value": ["first", "second"]}}]}`

// Task reads a task file, whose sources are relative to a folder.
func Task(data []byte, folder string) (learn.Request, error) {
	var request learn.Request
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return request, errors.New("the file is not UTF-8 text: save it as UTF-8")
	}
	data = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimRight(string(data), "\x1a")))
	if len(bytes.TrimSpace(data)) == 0 {
		return request, errors.New("the file is empty: a task looks like " + taskShape)
	}
	// Checking the syntax first gives exact positions, and covers trailing text.
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: not valid JSON: %w", lineAt(data, syntax.Offset), err)
		}
		return request, err
	}
	r := taskReader{Decoder: json.NewDecoder(bytes.NewReader(data)), folder: folder}
	if err := r.task(); err != nil {
		return request, fmt.Errorf("line %d: %w", lineAt(data, r.InputOffset()), err)
	}
	return r.request, r.request.Check()
}

func lineAt(data []byte, offset int64) int {
	return 1 + bytes.Count(data[:max(offset-1, 0)], []byte("\n"))
}

// A taskReader walks the tokens, because decoding into structs would lose the
// order of the fields, repeated keys and the line of a mistake.
type taskReader struct {
	*json.Decoder
	folder  string
	request learn.Request
}

func (r *taskReader) task() error {
	return r.object("the task", func(key string) error {
		switch key {
		case "pages":
			return r.list(`"pages"`, r.page)
		case "samples":
			return r.list(`"samples"`, r.sample)
		case "optional":
			return r.texts(key, "a field's name", &r.request.Optional)
		case "prefer":
			return r.texts(key, "a name to prefer", &r.request.Prefer)
		case "avoid":
			return r.texts(key, "a name to avoid", &r.request.Avoid)
		}
		return fmt.Errorf(`unknown key %q: a task looks like %s, and may have "samples", "optional", "prefer" and "avoid"`, key, taskShape)
	})
}

func (r *taskReader) texts(key, what string, into *[]string) error {
	return r.list(strconv.Quote(key), func() error {
		text, err := r.text(what)
		*into = append(*into, text)
		return err
	})
}

func (r *taskReader) sample() error {
	text, err := r.text("a sample's URL or path")
	if err == nil && text == "" {
		err = errors.New("a sample is empty: give a URL or a path")
	}
	r.request.Samples = append(r.request.Samples, load.ParseSource(text, r.folder))
	return err
}

func (r *taskReader) page() error {
	training := learn.TrainingPage{Examples: learn.Examples{}}
	err := r.object("a page", func(key string) error {
		switch key {
		case "source":
			text, err := r.text(`"source"`)
			training.Source = load.ParseSource(text, r.folder)
			return err
		case "examples":
			return r.object(`"examples"`, func(field string) error { return r.examples(field, training.Examples) })
		case "records":
			return r.list(`"records"`, func() error { return r.record(&training) })
		}
		return fmt.Errorf(`unknown key %q: a page has "source" and "examples" or "records"`, key)
	})
	if err == nil && training.Source.Name == "" {
		err = errors.New(`the page has no "source": give a URL or a path`)
	}
	r.request.Pages = append(r.request.Pages, training)
	return err
}

func (r *taskReader) record(training *learn.TrainingPage) error {
	record := recipe.Record{}
	training.Records = append(training.Records, record)
	return r.object("a record", func(field string) error {
		r.name(field)
		var value *string
		if r.Decode(&value) != nil {
			return fmt.Errorf("the value of %q must be text, in double quotes, or null", field)
		}
		record[field] = value
		return nil
	})
}

func (r *taskReader) name(field string) {
	if !slices.Contains(r.request.FieldOrder, field) {
		r.request.FieldOrder = append(r.request.FieldOrder, field)
	}
}

func (r *taskReader) examples(field string, into learn.Examples) error {
	r.name(field)
	into[field] = []string{}
	return r.list(fmt.Sprintf("the examples of %q", field), func() error {
		example, err := r.text("an example")
		into[field] = append(into[field], example)
		return err
	})
}

func (r *taskReader) object(what string, value func(key string) error) error {
	seen := map[string]bool{}
	return r.nested('{', what+" must be an object, as in "+taskShape, func() error {
		key, err := r.text("a key")
		if err != nil {
			return err
		}
		if seen[key] {
			return fmt.Errorf("the key %q stands twice in %s: keep one", key, what)
		}
		seen[key] = true
		return value(key)
	})
}

func (r *taskReader) list(what string, item func() error) error {
	return r.nested('[', what+" must be a list, in square brackets", item)
}

func (r *taskReader) nested(opening json.Delim, otherwise string, each func() error) error {
	if token, err := r.Token(); err != nil || token != opening {
		return errors.New(otherwise)
	}
	for r.More() {
		if err := each(); err != nil {
			return err
		}
	}
	_, err := r.Token()
	return err
}

func (r *taskReader) text(what string) (string, error) {
	token, _ := r.Token()
	text, ok := token.(string)
	if !ok {
		return "", errors.New(what + " must be text, in double quotes")
	}
	return text, nil
}
