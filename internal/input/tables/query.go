package tables

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ncruces/go-sqlite3"

	"github.com/cssleuth/cssleuth/agent/ask"
)

const (
	maxRows = 1000
	// maxShown is how many characters of a value a result has.
	maxShown = 2000
	// maxResult is the size of all rows together.
	maxResult = 4 << 20
)

var errNotSelect = errors.New("the data can only be read: write one SELECT statement")

// Query returns the values of [Source.Report].
func (s *Source) Query(ctx context.Context, query string) ([]string, error) {
	q, err := s.Report(ctx, query)
	return q.Values, err
}

// Report runs one SELECT statement, and returns each row as "maker=Acme, avg=12.5".
// A result beyond the limits is an error, so that a part never passes for the whole.
func (s *Source) Report(ctx context.Context, query string) (ask.Query, error) {
	return reading(ctx, s, func(db *conn) (q ask.Query, err error) {
		guard := &textGuard{db: db, doubt: s.Doubt}
		if err := guard.addFunctions(); err != nil {
			return q, err
		}
		statement, err := db.prepareOne(query)
		if err != nil {
			return q, err
		}
		defer statement.Close()
		parts := tokenize(query)
		guard.columns = slices.Clone(db.used)
		if err := guard.check(statement, parts); err != nil {
			return q, err
		}
		names := make([]string, statement.ColumnCount())
		for i := range names {
			names[i] = statement.ColumnName(i)
		}
		if sorted := withNullsLast(query, parts); sorted != query {
			if statement, err = db.prepareOne(sorted); err != nil {
				return q, err
			}
			defer statement.Close()
		}
		var filled bool
		switch q.Values, filled, err = resultRows(statement, names); {
		case len(q.Values) == 0:
		case !db.readsData(parts, guard.columns):
			q.Void = "the query reads nothing from a table"
		case !filled:
			q.Void = "the result is only NULL, so no row had a value"
		}
		return q, err
	})
}

// readsData is false for a query that only returns what is written in it.
func (db *conn) readsData(query []token, columns []columnName) bool {
	tables, _ := db.texts(`SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')`) // The query has just read the schema.
	named := slices.ContainsFunc(tables, func(table string) bool { return mentions(query, table) })
	counts := slices.ContainsFunc(query, func(t token) bool { return t.is("count sum total exists") })
	return named && counts || slices.ContainsFunc(columns, func(c columnName) bool { return !among("json_each json_tree", c.table) }) ||
		slices.ContainsFunc(query, func(t token) bool { return t.is("sqlite_schema sqlite_master pragma_table_info pragma_table_list") })
}

// withNullsLast keeps a row without a value from passing for the least, as it would in SQLite's order.
func withNullsLast(sql string, query []token) string {
	var b strings.Builder
	copied := 0
	sorting := []bool{false} // for each open bracket
	for i := 0; i <= len(query); i++ {
		here, before, in := tokenAt(query, i), tokenAt(query, i-1), &sorting[len(sorting)-1]
		frame := here.is("rows range groups") && (tokenAt(query, i+1).is("between unbounded current") || tokenAt(query, i+1).isNumber())
		if *in && (i == len(query) || frame || here.is(", ) ; limit")) {
			if *in = here.is(","); !before.is("desc") && !tokenAt(query, i-2).is("nulls") {
				b.WriteString(sql[copied:before.end] + " NULLS LAST")
				copied = before.end
			}
		}
		switch {
		case here.is("by") && before.is("order"):
			*in = true
		case here.is("("):
			sorting = append(sorting, false)
		case here.is(")") && len(sorting) > 1:
			sorting = sorting[:len(sorting)-1]
		}
	}
	return b.String() + sql[copied:]
}

func (db *conn) prepareOne(query string) (*sqlite3.Stmt, error) {
	if strings.ContainsRune(query, 0) {
		return nil, errors.New("the query has a NUL character")
	}
	statement, tail, err := db.Prepare(query)
	switch {
	case db.denied:
		err = errNotSelect
	case err != nil:
		err = db.explained(err, tokenize(query))
	case statement == nil:
		err = errors.New("the query is empty: write one SELECT statement")
	case !statement.ReadOnly() || statement.ColumnCount() == 0:
		err = errNotSelect
	case slices.ContainsFunc(tokenize(tail), func(t token) bool { return !t.is(";") }):
		err = errors.New("the query has several statements: send one at a time")
	case statement.BindCount() > 0: // which would be NULL
		err = errors.New("the query has a parameter: write its value in its place")
	default:
		return statement, nil
	}
	_ = statement.Close()
	return nil, err
}

// explained adds to an error the names that do exist.
func (db *conn) explained(err error, query []token) error {
	if !errors.Is(err, sqlite3.ERROR) {
		return err
	}
	const mostNames = 60
	list := func(names []string) string {
		if len(names) > mostNames {
			names = append(names[:mostNames:mostNames], fmt.Sprintf("and %d more", len(names)-mostNames))
		}
		return strings.Join(names, ", ")
	}
	message := strings.TrimPrefix(err.Error(), "sqlite3: SQL logic error: ")
	tables, _ := db.tableNames() // The hint may be left out.
	named := slices.DeleteFunc(slices.Clone(tables), func(table string) bool { return !mentions(query, table) })
	switch noColumn := strings.Contains(message, "no such column"); {
	case noColumn && len(named) > 0:
		for _, table := range named {
			message += fmt.Sprintf(". The columns of %s are: %s", db.spelled(table)[0], list(db.columnNames(table)))
		}
	case noColumn, strings.Contains(message, "no such table"):
		message += ". The tables to name after FROM are: " + list(db.spelled(tables...))
	}
	return errors.New(message)
}

// resultRows also reports whether any value is not NULL.
func resultRows(statement *sqlite3.Stmt, names []string) (rows []string, filled bool, err error) {
	rows, size := []string{}, 0
	cells := make([]string, statement.ColumnCount())
	for statement.Step() {
		if len(rows) == maxRows {
			return nil, false, fmt.Errorf("the result has more than %d rows, so none is shown: use COUNT(*), GROUP BY, WHERE or LIMIT", maxRows)
		}
		for i := range cells {
			filled = filled || statement.ColumnType(i) != sqlite3.NULL
			cells[i] = names[i] + "=" + cell(statement, i)
		}
		rows = append(rows, strings.Join(cells, ", "))
		if size += len(rows[len(rows)-1]); size > maxResult {
			return nil, false, fmt.Errorf("the result is larger than %d MB, so none is shown: select fewer rows or columns", maxResult>>20)
		}
	}
	if err := statement.Err(); errors.Is(err, sqlite3.ERROR) {
		return nil, false, errors.New(strings.TrimPrefix(err.Error(), "sqlite3: SQL logic error: "))
	}
	return rows, filled, statement.Err()
}

// cell writes a value, with quotes only where a text could be taken for something else.
func cell(row *sqlite3.Stmt, i int) string {
	switch row.ColumnType(i) {
	case sqlite3.NULL:
		return "NULL"
	case sqlite3.FLOAT:
		return shortFloat(row.ColumnFloat(i))
	case sqlite3.BLOB:
		return fmt.Sprintf("(%d bytes)", len(row.ColumnRawBlob(i)))
	}
	text, cut := strings.ToValidUTF8(row.ColumnText(i), "\ufffd"), ""
	if length := utf8.RuneCountInString(text); length > maxShown {
		text, cut = fmt.Sprintf("%.*s", maxShown, text), fmt.Sprintf("… (cut, of %d characters)", length)
	}
	if text == "" || text == "NULL" || text != strings.TrimSpace(text) || strings.Contains(text, ", ") || strings.ContainsAny(text, "\n\r") || text[0] == '\'' {
		text = quoted(text)
	}
	return text + cut
}

func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// shortFloat drops the noise of binary fractions. An endless fraction, as of an
// average, keeps four decimals, or six digits if it is small.
func shortFloat(value float64) string {
	size := math.Abs(value)
	if size >= 1e15 || size != 0 && size < 1e-6 {
		return strconv.FormatFloat(value, 'g', -1, 64)
	}
	rounded := func(format byte, precision int) float64 {
		short, _ := strconv.ParseFloat(strconv.FormatFloat(value, format, precision, 64), 64)
		return short
	}
	switch {
	case rounded('g', 12) == rounded('g', 14) && size < 1e8:
		value = rounded('g', 12)
	case size < 10:
		value = rounded('g', 6)
	default:
		value = rounded('f', 4)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}
