package tables

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs/memdb"

	"github.com/cssleuth/cssleuth/internal/base/typed"
	"github.com/cssleuth/cssleuth/internal/extract"
)

const maxColumns = 1000

// A sheet is the records of a text file.
type sheet struct {
	names []string
	// A row may be shorter than the names. A cell is nil, a string, an int64 or a float64.
	rows  [][]any
	notes []string
	// likelyFormat is of numbers, if the file hints at one.
	likelyFormat string
}

// count notes something that happened n times, if it did.
func (t *sheet) count(what string, n int) {
	if n > 0 {
		t.notes = append(t.notes, fmt.Sprintf("%s: %d", what, n))
	}
}

// A runTally counts what is amiss in the output of extract.
type runTally struct{ failed, empty, doubtful int }

func isStatus(text string) bool {
	return slices.Contains([]string{extract.OK, extract.Missing, extract.Suspect, extract.Blocked, extract.Failed}, text)
}

// page counts a page that has no records.
func (r *runTally) page(status string) {
	if status == extract.Failed || status == extract.Blocked {
		r.failed++
	} else {
		r.empty++
	}
}

func (r *runTally) report(t *sheet) {
	t.count("pages that failed and were left out", r.failed)
	t.count("pages that had no records and were left out", r.empty)
	t.count("records whose status is not ok, so their values may be missing or wrong", r.doubtful)
}

// store makes the sheet the table records of a database in memory.
func (s *Source) store(ctx context.Context, t *sheet) (err error) {
	switch {
	case len(t.rows) == 0:
		return errors.New(strings.Join(append([]string{"it has no records"}, t.notes...), "; "))
	case len(t.names) == 0 || len(t.names) > maxColumns:
		return fmt.Errorf("it has %d columns, and a table has from 1 to %d", len(t.names), maxColumns)
	}
	s.remarks = map[string]string{}
	var definitions []string
	taken := map[string]bool{}
	for i, name := range t.names {
		if name = strings.Join(strings.Fields(strings.ReplaceAll(name, "\x00", " ")), " "); name == "" {
			name = fmt.Sprintf("column%d", i+1)
		}
		for n, own := 2, name; taken[strings.ToLower(name)]; n++ {
			name = fmt.Sprintf("%s_%d", own, n)
		}
		taken[strings.ToLower(name)] = true
		s.remarks[name] = t.convert(i, name)
		definitions = append(definitions, sqlite3.QuoteIdentifier(name)+" "+t.sqlType(i))
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	s.notes, s.records = t.notes, len(t.rows)

	defer recoverMemory(&err, errors.New("a record is too large"))
	memdb.Create(s.memory, nil)
	db, err := sqlite3.OpenContext(ctx, s.memoryAddress())
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetInterrupt(ctx)
	if err := db.Exec(`BEGIN; CREATE TABLE records (` + strings.Join(definitions, ", ") + `)`); err != nil {
		return err
	}
	insert, _, err := db.Prepare(`INSERT INTO records VALUES (?` + strings.Repeat(", ?", len(definitions)-1) + `)`)
	if err != nil {
		return err
	}
	defer insert.Close()
	for _, row := range t.rows {
		if err := errors.Join(bind(insert, row), insert.Exec()); err != nil {
			return err
		}
	}
	return db.Exec(`COMMIT`)
}

func bind(insert *sqlite3.Stmt, row []any) error {
	err := insert.ClearBindings()
	for i := 0; i < len(row) && err == nil; i++ {
		switch value := row[i].(type) {
		case string:
			err = insert.BindText(i+1, value)
		case int64:
			err = insert.BindInt64(i+1, value)
		case float64:
			err = insert.BindFloat(i+1, value)
		}
	}
	return err
}

// convert turns a column's texts into numbers or ISO dates, if all of them are
// such. It returns what the schema should say of that.
func (t *sheet) convert(i int, name string) (remark string) {
	var texts []string
	var cells []*any
	hasNumbers := false
	for _, row := range t.rows {
		if i >= len(row) {
			continue
		}
		if text, isText := row[i].(string); isText && strings.TrimSpace(text) == "" {
			row[i] = nil
		} else if isText {
			texts, cells = append(texts, strings.TrimSpace(text)), append(cells, &row[i])
		} else if row[i] != nil {
			hasNumbers = true
		}
	}
	values, remark := t.typedValues(name, texts)
	if hasNumbers && !slices.ContainsFunc(texts, func(text string) bool { return !typed.IsNull(text) }) {
		values = make([]any, len(texts))
	}
	for n, value := range values {
		*cells[n] = value
	}
	return remark
}

// typedValues returns nil for texts that stay as they are.
func (t *sheet) typedValues(name string, texts []string) (values []any, remark string) {
	if values := programNumbers(name, texts); values != nil {
		return values, ""
	}
	kind := proposedType(name, texts...)
	if kind == "" || kind == typed.Boolean || kind == typed.Time {
		return nil, ""
	}
	p := profileOf(name, texts, cmp.Or(t.likelyFormat, decimalPoint))
	values = make([]any, len(texts))
	for n, text := range texts {
		if values[n] = p.reader.Value(text); values[n] == nil && !typed.IsNull(text) {
			return nil, ""
		}
		if number, ok := values[n].(float64); ok && kind == typed.Integer {
			values[n] = int64(number)
		}
	}
	percentages := len(slices.DeleteFunc(slices.Clone(p.texts), func(text string) bool { return !strings.Contains(text, "%") }))
	switch {
	case p.kind == isoDates, p.kind == versions, len(p.currencies) > 1, percentages > 0 && percentages < len(p.texts):
		return nil, ""
	case len(p.currencies) == 1:
		remark = "in " + p.currencies[0]
	case percentages > 0:
		remark = "in percent"
	}
	t.notes = append(t.notes, p.doubts...)
	return values, remark
}

// programNumbers reads a column in which some number has an exponent, as programs write it.
func programNumbers(name string, texts []string) []any {
	if !slices.ContainsFunc(texts, func(text string) bool {
		return strings.Contains(strings.ToLower(text), "e-") || strings.Contains(strings.ToLower(text), "e+")
	}) ||
		proposedType(name, "1") == "" {
		return nil
	}
	values := make([]any, len(texts))
	for n, text := range texts {
		if values[n] = plainNumber(text); values[n] == nil && !typed.IsNull(text) {
			return nil
		}
	}
	return values
}

// sqlType is empty for a column of both numbers and texts, so that each stays what it is.
func (t *sheet) sqlType(i int) string {
	var texts, integers, floats bool
	for _, row := range t.rows {
		if i < len(row) {
			switch row[i].(type) {
			case string:
				texts = true
			case int64:
				integers = true
			case float64:
				floats = true
			}
		}
	}
	switch {
	case !integers && !floats:
		return "TEXT"
	case texts:
		return ""
	case floats:
		return "REAL"
	}
	return "INTEGER"
}
