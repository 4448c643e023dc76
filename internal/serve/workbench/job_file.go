package workbench

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/format/output/sqlite"
)

type tableRequest struct {
	ID string `json:"id"`
	// As is csv, xlsx or sqlite.
	As string `json:"as"`
}

// file says in the name if the table is not whole, since a file travels without its notes.
func (all *jobs) file(_ context.Context, request tableRequest) (*download, error) {
	j, err := all.find(request.ID)
	if err != nil {
		return nil, err
	}
	j.mu.Lock()
	progress, table := j.progress, j.table
	j.mu.Unlock()
	d := &download{Name: j.name, Notes: []string{}}
	switch {
	case progress.End == "":
		return nil, badInput("the run has not ended: wait for it, or cancel it")
	case len(table) == 0:
		return nil, badInput("the run read no page, so it has no table")
	case progress.End == jobCancelled, progress.End == jobFailed:
		d.Name, d.Notes = d.Name+"-"+progress.End, append(d.Notes, "The run did not end by itself, so the table is not whole. Its last row says so.")
		table = append(slices.Clip(table), output.Page{Source: table[0].Source, Status: progress.End, Error: progress.Error})
	case progress.End == jobLimited:
		d.Name, d.Notes = d.Name+"-partial", append(d.Notes, "The list has more pages than were read.")
	case len(progress.Problems) > 0:
		d.Name, d.Notes = d.Name+"-partial", append(d.Notes, "Not every page is ok: see the status column.")
	}
	// A list of one page, which the recipe does not turn, needs no column for its pages.
	opts := output.OptionsFor(j.request.Recipe)
	opts.Paged = j.request.Pages > 1 && (j.request.Recipe.Next != nil || progress.Pages > 1)
	switch request.As {
	case "csv":
		d.Name, d.Type = d.Name+".csv", "text/csv"
		d.Data, err = csvOf(table, opts)
	case output.XLSX:
		d.Name, d.Type = d.Name+".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
		err = d.throughDisk(table, func(path string) (output.File, error) { return output.CreateXLSX(path, opts) })
	case output.SQLite:
		d.Name, d.Type = d.Name+".db", "application/vnd.sqlite3"
		err = d.throughDisk(table, func(path string) (output.File, error) { return sqlite.Open(path, opts, nil) })
	default:
		err = badInput("%q is not a format of tables: ask for csv, xlsx or sqlite", request.As)
	}
	return d, err
}

func csvOf(table []output.Page, opts output.Options) ([]byte, error) {
	var out bytes.Buffer
	w, err := output.New(&out, "csv", opts)
	if err == nil {
		err = writeTable(w, table)
	}
	return out.Bytes(), err
}

// throughDisk writes a format that needs a file, in a folder that only the user can read.
func (d *download) throughDisk(table []output.Page, create func(path string) (output.File, error)) (err error) {
	folder, err := os.MkdirTemp("", "cssleuth-table-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	path := filepath.Join(folder, "table")
	w, err := create(path)
	if err != nil {
		return inputError{err}
	}
	defer w.Abandon()
	if err := writeTable(w, table); err != nil {
		return err
	}
	d.Notes = append(d.Notes, w.Summary().Notices...)
	d.Data, err = os.ReadFile(path)
	return err
}

func writeTable(w output.Writer, table []output.Page) error {
	for _, read := range table {
		if err := w.Write(read); err != nil {
			return err
		}
	}
	return w.Close()
}
