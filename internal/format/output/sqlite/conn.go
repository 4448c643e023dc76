package sqlite

import (
	"fmt"
	"strings"

	"github.com/ncruces/go-sqlite3"
)

// A conn keeps its first error and does nothing after it, so that a series of
// statements needs one check.
type conn struct {
	*sqlite3.Conn
	err error
}

// each runs a statement, and calls visit for each row.
func (c *conn) each(visit func(*sqlite3.Stmt), sql string, args ...any) {
	statement := c.prepare(sql)
	if statement == nil {
		return
	}
	defer statement.Close()
	c.bind(statement, args)
	for c.err == nil && statement.Step() {
		visit(statement)
	}
	c.keep(statement.Err())
}

// exec runs a statement, and returns how many rows it changed.
func (c *conn) exec(sql string, args ...any) int {
	c.each(func(*sqlite3.Stmt) {}, sql, args...)
	return int(c.Changes())
}

// number returns the one value of a query, or 0.
func (c *conn) number(sql string, args ...any) (n int) {
	c.each(func(row *sqlite3.Stmt) { n = row.ColumnInt(0) }, sql, args...)
	return n
}

// text returns the one value of a query, or "".
func (c *conn) text(sql string, args ...any) (text string) {
	c.each(func(row *sqlite3.Stmt) { text = row.ColumnText(0) }, sql, args...)
	return text
}

func (c *conn) prepare(sql string) *sqlite3.Stmt {
	if c.err != nil {
		return nil
	}
	statement, _, err := c.Prepare(sql)
	c.keep(err)
	return statement
}

// run executes a prepared statement.
func (c *conn) run(statement *sqlite3.Stmt, args ...any) {
	if c.bind(statement, args); c.err == nil {
		c.keep(statement.Exec())
	}
}

func (c *conn) bind(statement *sqlite3.Stmt, args []any) {
	for i := 0; i < len(args) && c.err == nil; i++ {
		switch arg := args[i].(type) {
		case nil:
			c.err = statement.BindNull(i + 1)
		case string:
			c.err = statement.BindText(i+1, strings.ToValidUTF8(arg, "\ufffd"))
		case float64:
			c.err = statement.BindFloat(i+1, arg)
		case int64:
			c.err = statement.BindInt64(i+1, arg)
		case int:
			c.err = statement.BindInt(i+1, arg)
		case bool:
			c.err = statement.BindBool(i+1, arg)
		default:
			c.err = fmt.Errorf("a value of the type %T cannot be stored", arg)
		}
	}
}

func (c *conn) keep(err error) {
	if c.err == nil {
		c.err = err
	}
}

func (c *conn) has(name string) bool {
	return c.number(`SELECT count(*) FROM sqlite_schema WHERE name = ? COLLATE NOCASE`, name) > 0
}

// columnsOf returns nil if there is no such table.
func (c *conn) columnsOf(table string) (columns []column) {
	c.each(func(row *sqlite3.Stmt) { columns = append(columns, column{row.ColumnText(0), row.ColumnText(1)}) },
		`SELECT name, type FROM pragma_table_info(?, 'main')`, table)
	return columns
}
