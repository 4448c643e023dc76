package cssleuth

import (
	"path/filepath"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/input"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/recipe"
)

// LoadTask reads a request from a task file, which is JSON in UTF-8 or UTF-16:
//
//	{"pages": [{"source": "a.html", "examples": {"name": ["Steel kettle", "Glass teapot"]}}]}
//
// A page may have "records" instead, as in [{"name": "Tin mug", "price": null}].
// The task may have "samples", a list of sources, and "optional", "prefer" and "avoid".
// Sources are read as by [ParseSource], with paths relative to the file. Fields
// keep the order in which the file first names them.
func LoadTask(path string) (DiscoverRequest, error) {
	data, err := load.ReadInput(path)
	if err != nil {
		return DiscoverRequest{}, fault.Errorf(ErrInput, "task %s: %w", path, load.WithoutPath(err))
	}
	task, err := input.Task(data, filepath.Dir(path))
	if err != nil {
		return DiscoverRequest{}, fault.Errorf(ErrInput, "task %s: %w", path, err)
	}
	request := DiscoverRequest{FieldOrder: task.FieldOrder, Optional: task.Optional, Prefer: task.Prefer, Avoid: task.Avoid}
	for _, sample := range task.Samples {
		request.Samples = append(request.Samples, sourceOf(sample))
	}
	for _, p := range task.Pages {
		request.Pages = append(request.Pages, TrainingPage{Source: sourceOf(p.Source), Examples: Examples(p.Examples), Records: p.Records})
	}
	return request, nil
}

// LoadExamples reads example records from a table as a spreadsheet saves it: a
// header of field names, then a few rows. Cells are parted by commas, semicolons,
// tabs or bars, in UTF-8, UTF-16 or Windows-1252. An empty cell says that the
// record lacks the field. A title or comments may stand above the header.
func LoadExamples(path string) (fields []string, records []recipe.Record, err error) {
	data, err := load.ReadInput(path)
	if err == nil {
		fields, records, err = input.Examples(data)
	}
	if err != nil {
		return nil, nil, fault.Errorf(ErrInput, "examples %s: %w", path, load.WithoutPath(err))
	}
	return fields, records, nil
}
