package input

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cssleuth/cssleuth/internal/base/placeholder"
	"github.com/cssleuth/cssleuth/internal/base/textfile"
)

// Parameters reads a table that has the parameters' names for a header, and a row for
// each run. Cells stay text, and an empty one is an empty value.
func Parameters(data []byte) (names []string, runs []map[string]string, err error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, nil, fmt.Errorf("%w: save the sheet as CSV in UTF-8", err)
	}
	rows := exampleRows(text)
	if len(rows) < 2 {
		return nil, nil, errors.New("there are no runs: write the parameters' names on the first line, and the values for a run on each of the next")
	}
	header := rows[0]
	for _, name := range header.cells {
		switch {
		case name == "":
		case !slices.Equal(placeholder.Names("{{"+name+"}}"), []string{name}):
			return nil, nil, fmt.Errorf("line %d: %.40q is not a parameter's name: put a line with the names above the values", header.line, name)
		case slices.Contains(names, name):
			return nil, nil, fmt.Errorf("line %d: two columns are named %q: keep one", header.line, name)
		default:
			names = append(names, name)
		}
	}
	for _, r := range rows[1:] {
		record, err := exampleRecord(header.cells, r.cells)
		if err != nil {
			return nil, nil, fmt.Errorf("line %d: %w", r.line, err)
		}
		values := map[string]string{}
		for name, cell := range record {
			if values[name] = ""; cell != nil {
				values[name] = *cell
			}
		}
		runs = append(runs, values)
	}
	return names, runs, nil
}
