package output

import (
	"archive/zip"
	"bufio"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/cssleuth/cssleuth/internal/base/atomicfile"
	"github.com/cssleuth/cssleuth/internal/extract"
)

// Excel's limits.
const (
	mostSheetRows = 1 << 20
	mostColumns   = 1 << 14
	longestCell   = 1<<15 - 1 // in UTF-16 units
)

// A workbook streams rows into a scratch file, which Close puts in the destination's place.
type workbook struct {
	path    string
	opts    Options
	columns []Column
	letters []string
	summary Summary

	scratch *os.File
	archive *zip.Writer
	// sheet has the first error of any write to it.
	sheet *bufio.Writer
	// sheets has the number of rows in each, with its header.
	sheets   []int
	mostRows int

	cut, asText, zoned cellCount
}

// A cellCount counts the cells that could not be written as they are.
type cellCount struct {
	n     int
	first string
}

// CreateXLSX starts a spreadsheet. Until it is closed, the path is left as it is.
func CreateXLSX(path string, opts Options) (File, error) {
	w := &workbook{path: path, opts: opts, mostRows: mostSheetRows}
	w.columns = append(opts.Columns(), Column{Name: "source"}, Column{Name: "status"})
	if opts.Paged {
		w.columns = append(w.columns, Column{Name: "url"})
	}
	if opts.Parameters {
		w.columns = append(w.columns, Column{Name: "parameters"})
	}
	if len(w.columns) > mostColumns {
		return nil, fmt.Errorf("a sheet holds %d columns, and the recipe needs %d: write CSV", mostColumns, len(w.columns))
	}
	for i := range w.columns {
		w.letters = append(w.letters, columnLetters(i))
	}
	folder := filepath.Dir(path)
	switch old, err := os.Stat(path); {
	case err != nil:
	case old.IsDir():
		return nil, fmt.Errorf("%s is a folder: name a file", path)
	case old.Mode()&0o222 == 0:
		return nil, &fs.PathError{Op: "write", Path: path, Err: fs.ErrPermission}
	case !old.Mode().IsRegular():
		folder = ""
	}
	var err error
	if w.scratch, err = os.CreateTemp(folder, ".*.tmp"); err != nil {
		return nil, &fs.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)}
	}
	_ = os.Remove(w.scratch.Name()) // Where an open file can be removed, a kill leaves nothing behind.
	w.archive = zip.NewWriter(w.scratch)
	w.archive.RegisterCompressor(zip.Deflate, func(to io.Writer) (io.WriteCloser, error) { return flate.NewWriter(to, flate.BestSpeed) })
	return w, nil
}

func (w *workbook) Write(result Page) error {
	laid := w.opts.Rows(result)
	w.summary.Count(result.Status, len(laid))
	if len(laid) == 0 && result.Status != extract.OK {
		laid = []Row{{Cells: make([]any, len(w.opts.Columns())), Status: result.Status}} // the status still needs a row
	}
	for i := range laid {
		laid[i].Cells = append(laid[i].Cells, result.Source, laid[i].Status)
		if w.opts.Paged {
			laid[i].Cells = append(laid[i].Cells, result.URL)
		}
		if w.opts.Parameters {
			laid[i].Cells = append(laid[i].Cells, result.ParametersJSON())
		}
	}
	for i, row := range laid {
		if w.sheet == nil || w.sheets[len(w.sheets)-1] == w.mostRows {
			if err := w.startSheet(laid[i:]); err != nil {
				return err
			}
		}
		if err := w.row(row.Cells, false); err != nil {
			return err
		}
	}
	return nil
}

// startSheet makes columns as wide as the first rows need.
func (w *workbook) startSheet(first []Row) error {
	if err := w.endSheet(); err != nil {
		return err
	}
	w.sheets = append(w.sheets, 0)
	part, err := w.archive.CreateHeader(partHeader(fmt.Sprintf("xl/worksheets/sheet%d.xml", len(w.sheets))))
	if err != nil {
		return err
	}
	w.sheet = bufio.NewWriterSize(part, 64<<10)
	fmt.Fprint(w.sheet, sheetOpening, "<cols>")
	var names []string
	for i, column := range w.columns {
		names = append(names, column.Name)
		width := max(displayWidth(column.Name)+2, 12)
		for _, row := range first {
			if text, ok := row.Cells[i].(string); ok {
				width = max(width, displayWidth(text))
			}
		}
		fmt.Fprintf(w.sheet, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, min(max(width, leastWidth(column.Type)), widestColumn)+2)
	}
	fmt.Fprint(w.sheet, "</cols><sheetData>")
	var header []any
	for _, name := range DistinctNames(names...) {
		header = append(header, name)
	}
	return w.row(header, true)
}

func (w *workbook) endSheet() error {
	if w.sheet == nil {
		return nil
	}
	fmt.Fprintf(w.sheet, `</sheetData><autoFilter ref="A1:%s%d"/></worksheet>`, w.letters[len(w.letters)-1], w.sheets[len(w.sheets)-1])
	return w.sheet.Flush()
}

func (w *workbook) row(cells []any, header bool) error {
	w.sheets[len(w.sheets)-1]++
	number := strconv.Itoa(w.sheets[len(w.sheets)-1])
	out := append(w.sheet.AvailableBuffer(), `<row r="`+number+`">`...)
	for i, value := range cells {
		switch place := w.letters[i] + number; {
		case header:
			out = w.appendText(out, place, value.(string), styleHeader)
		case value != nil && value != "":
			out = w.appendCell(out, place, value, w.columns[i].Type)
		}
	}
	_, err := w.sheet.Write(append(out, "</row>"...))
	return err
}

func (w *workbook) count(cells *cellCount, place string) {
	if cells.n++; cells.n == 1 {
		cells.first = fmt.Sprintf("'%s'!%s", sheetName(len(w.sheets)), place)
	}
}

func (w *workbook) Close() error {
	defer w.Abandon()
	if old, err := os.Stat(w.path); err == nil && old.Size() > 0 && w.summary.SparesOld() {
		return nil
	}
	if w.sheet == nil {
		if err := w.startSheet(nil); err != nil {
			return err
		}
	}
	if err := errors.Join(w.endSheet(), writeParts(w.archive, len(w.sheets)), w.archive.Close()); err != nil {
		return err
	}
	if _, err := w.scratch.Seek(0, io.SeekStart); err != nil {
		return err
	}
	return atomicfile.Copy(w.path, w.scratch)
}

func (w *workbook) Abandon() {
	_ = w.scratch.Close() // Nothing in it is needed any more.
	_ = os.Remove(w.scratch.Name())
}

func (w *workbook) Summary() Summary {
	summary := w.summary
	summary.Notices = slices.Clone(summary.Notices)
	if len(w.sheets) > 1 {
		summary.Note("a sheet holds %d rows, so the records are on %d sheets", w.mostRows, len(w.sheets))
	}
	note := func(cells cellCount, what string) {
		if cells.n > 0 {
			summary.Note("%s (%s, first %s)", what, counted(cells.n, "cell"), cells.first)
		}
	}
	note(w.cut, "text was cut to the 32,767 characters that a cell holds; SQLite and CSV keep it whole")
	note(w.asText, "numbers and dates that a spreadsheet cannot hold exactly are written as text")
	note(w.zoned, "a spreadsheet has no time zones, so times that state one are given in UTC")
	return summary
}

// columnLetters returns A for 0, and AA for 26.
func columnLetters(i int) string {
	if i < 26 {
		return string(rune('A' + i))
	}
	return columnLetters(i/26-1) + columnLetters(i%26)
}
