package sqlite

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/typed"
	"github.com/cssleuth/cssleuth/internal/format/output"
)

// The tables that keep track of the latest run. A page's last_row is that of the
// staged rows, and its more is 1 if the list goes on after it.
const (
	createRun   = `CREATE TABLE IF NOT EXISTS cssleuth_run (id TEXT, started TEXT, finished TEXT, layout TEXT)`
	createPages = `CREATE TABLE IF NOT EXISTS cssleuth_pages (number INTEGER PRIMARY KEY, source TEXT, url TEXT, parameters TEXT,
		status TEXT, error TEXT, records INTEGER, more INTEGER, last_row INTEGER)`
)

// A column has a name and an SQL type.
type column struct{ name, kind string }

func (c column) quoted() string { return sqlite3.QuoteIdentifier(c.name) }

func (c column) String() string { return c.quoted() + " " + c.kind }

// A layout is the columns of the records.
type layout struct {
	fields, key                     []column
	source, status, url, parameters column
}

func (l layout) all() []column {
	return append(slices.Clone(l.fields), l.source, l.status, l.url, l.parameters)
}

func layoutOf(opts output.Options, key []string) (layout, error) {
	fields := opts.Columns()
	names := []string{"_rowid_"} // which statements need
	for _, field := range fields {
		names = append(names, strings.ReplaceAll(field.Name, "\x00", "\ufffd"))
	}
	var all []column
	for i, name := range output.DistinctNames(append(names, "source", "status", "url", "parameters")...)[1:] {
		if all = append(all, column{name, "TEXT"}); i < len(fields) {
			all[i].kind = sqlType(fields[i].Type)
		}
	}
	n := len(fields)
	l := layout{fields: all[:n], source: all[n], status: all[n+1], url: all[n+2], parameters: all[n+3]}
	for _, name := range key {
		switch i := slices.IndexFunc(fields, func(field output.Column) bool { return field.Name == name }); {
		case i >= 0:
			l.key = append(l.key, all[i])
		case name == l.source.name:
			l.key = append(l.key, l.source)
		case name == l.parameters.name:
			l.key = append(l.key, l.parameters)
		default:
			return l, fmt.Errorf("the key %q is no field of the recipe: choose among %s and %s", name, strings.Join(opts.Fields, ", "), l.source.name)
		}
	}
	return l, nil
}

func sqlType(kind string) string {
	switch kind {
	case typed.Number, typed.Money:
		return "REAL"
	case typed.Integer, typed.Boolean:
		return "INTEGER"
	}
	return "TEXT"
}

// joined writes a pattern for each column, with the quoted name in place of each @.
func joined(columns []column, pattern, separator string) string {
	parts := make([]string, len(columns))
	for i, c := range columns {
		parts[i] = strings.ReplaceAll(pattern, "@", c.quoted())
	}
	return strings.Join(parts, separator)
}

func list(columns []column) string { return joined(columns, "@", ", ") }

func definition(columns []column) string {
	parts := make([]string, len(columns))
	for i, c := range columns {
		parts[i] = c.String()
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// checkTable fails, before any page is read, if the run could not be put into the records.
func (f *File) checkTable() error {
	switch oldKey := f.oldKey(); {
	case !f.db.has("records"):
		return nil
	case !f.db.has("cssleuth_run"):
		return errors.New("it has a table named records that another program made: rename that, or name another file")
	case len(f.key) == 0 && oldKey != "":
		return fault.Advise(fmt.Errorf("its records are updated by the key %s: give that key, or name another file", oldKey), fault.Key)
	case len(f.key) == 0:
		return nil
	}
	old := f.db.columnsOf("records")
	for _, c := range f.all() {
		switch i := indexOf(old, c); {
		case i < 0 && slices.Contains(f.key, c):
			return fmt.Errorf("its records have no column %s to serve as the key: name another file", c.quoted())
		case i >= 0 && old[i].kind != c.kind:
			return fmt.Errorf("its column %s is %s, and the recipe now gives %s: drop the column, or name another file", c.quoted(), old[i].kind, c.kind)
		}
	}
	if f.oldKey() != list(f.key) && f.db.number(fmt.Sprintf(`SELECT 1 FROM records WHERE %s GROUP BY %s HAVING count(*) > 1 LIMIT 1`,
		joined(f.key, "@ IS NOT NULL", " AND "), list(f.key))) > 0 {
		return fault.Advise(fmt.Errorf("several of its records have the same %s: give a key that tells them apart", list(f.key)), fault.Key)
	}
	return nil
}

// oldKey lists the columns that the records were last updated by.
func (f *File) oldKey() string {
	var key []column
	f.db.each(func(row *sqlite3.Stmt) { key = append(key, column{name: row.ColumnText(0)}) }, `SELECT name FROM pragma_index_info('cssleuth_key')`)
	return list(key)
}

func indexOf(columns []column, wanted column) int {
	return slices.IndexFunc(columns, func(c column) bool { return lowerASCII(c.name) == lowerASCII(wanted.name) })
}

// lowerASCII folds a name as SQLite does.
func lowerASCII(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}
