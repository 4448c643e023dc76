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
)

const (
	maxRows = 1000
	// maxShown is how many characters of a value a result has.
	maxShown = 2000
	// maxResult is the size of all rows together.
	maxResult = 4 << 20
)

var errNotSelect = errors.New("the data can only be read: write one SELECT statement")

// Query runs one SELECT statement, and returns each row as "maker=Acme, avg=12.5".
// A result beyond the limits is an error, so that a part never passes for the whole.
func (s *Source) Query(ctx context.Context, query string) ([]string, error) {
	return reading(ctx, s, func(db *conn) ([]string, error) {
		guard := &textGuard{db: db, doubt: s.doubt}
		if err := guard.addFunctions(); err != nil {
			return nil, err
		}
		statement, err := db.prepareOne(query)
		if err != nil {
			return nil, err
		}
		defer statement.Close()
		if err := guard.check(statement, tokenize(query)); err != nil {
			return nil, err
		}
		return resultRows(statement)
	})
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

func resultRows(statement *sqlite3.Stmt) ([]string, error) {
	rows, size := []string{}, 0
	cells := make([]string, statement.ColumnCount())
	for statement.Step() {
		if len(rows) == maxRows {
			return nil, fmt.Errorf("the result has more than %d rows, so none is shown: use COUNT(*), GROUP BY, WHERE or LIMIT", maxRows)
		}
		for i := range cells {
			cells[i] = statement.ColumnName(i) + "=" + cell(statement, i)
		}
		rows = append(rows, strings.Join(cells, ", "))
		if size += len(rows[len(rows)-1]); size > maxResult {
			return nil, fmt.Errorf("the result is larger than %d MB, so none is shown: select fewer rows or columns", maxResult>>20)
		}
	}
	if err := statement.Err(); errors.Is(err, sqlite3.ERROR) {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "sqlite3: SQL logic error: "))
	}
	return rows, statement.Err()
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
