package tables

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/cssleuth/cssleuth/agent/ask"
	"github.com/cssleuth/cssleuth/internal/base/lazy"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
)

// A table is what the schema says of a table or view.
type table struct {
	name    string
	columns []column
	// rows is the count, or empty if that is not known.
	rows string
}

type column struct {
	name, declared, remark string
	samples                []string
}

// Language is that of the queries.
const Language = "SQL (SQLite)"

const mostSamples = 3

// secretName matches the columns whose values no model is sent unasked.
var secretName = lazy.Regexp(`(?i)passw|secret|token$|api_?key|private_?key|session_?(key|id|data)`)

// Schema describes the tables as CREATE TABLE statements, in as much detail as fits.
func (s *Source) Schema(ctx context.Context, budget int) (ask.Schema, error) {
	outline, err := reading(ctx, s, func(db *conn) (string, error) {
		names, err := db.tableNames()
		if err != nil {
			return "", err
		}
		var notes strings.Builder
		for _, note := range s.notes {
			notes.WriteString("-- Note: " + strings.Join(strings.Fields(note), " ") + "\n")
		}
		head := tokens.Truncate(notes.String(), budget/4)
		if head != notes.String() {
			head += "…\n"
		}
		// Counts and samples are a help, for which one slow view may not use up the time.
		surveyEnd := time.Now().Add(s.timeLimit / 2)
		var tables []table
		first := func(n int) []table {
			for len(tables) < n {
				tables = append(tables, db.describe(names[len(tables)], s.remarks, min(time.Until(surveyEnd), s.timeLimit/10)))
			}
			return tables[:n]
		}
		for samples := mostSamples; samples >= 0; samples-- {
			render := func(n int) string { return head + statements(first(n), samples) }
			if tokens.Most(len(names), budget, render) == len(names) {
				return render(len(names)), nil
			}
		}
		return head + abridged(db.spelled(names...), first, budget-tokens.Count(head)), nil
	})
	return ask.Schema{Language: Language, Outline: tokens.Truncate(outline, budget)}, err
}

// abridged names as many tables as it can, and then describes the first few.
func abridged(names []string, first func(int) []table, budget int) string {
	const howToLook = "-- To see columns: SELECT name, type FROM pragma_table_info('TABLE')\n"
	others := func(from, n int) string {
		text, rest := "", names[from:]
		if n = min(n, len(rest)); n > 0 {
			text = "-- Tables not described: " + strings.Join(rest[:n], ", ") + "\n"
		}
		if n < len(rest) {
			text += fmt.Sprintf("-- %d more tables. To find one: SELECT name FROM sqlite_schema WHERE name LIKE '%%WORD%%'\n", len(rest)-n)
		}
		return text + howToLook
	}
	named := tokens.Most(len(names), budget*2/3, func(n int) string { return others(0, n) })
	render := func(n int) string { return statements(first(n), 0) + others(n, named) }
	if n := tokens.Most(len(names), budget, render); n > 0 || len(names) == 0 {
		return render(n)
	}
	wide := first(1)[0]
	narrowed := func(n int) string {
		return statements([]table{{wide.name, wide.columns[:n], wide.rows}}, 0) + fmt.Sprintf("-- It has %d more columns.\n", len(wide.columns)-n) + others(1, named)
	}
	return narrowed(tokens.Most(len(wide.columns), budget, narrowed))
}

// statements writes a column on each line, or without samples a table.
func statements(tables []table, samples int) string {
	var b strings.Builder
	for _, t := range tables {
		if len(t.columns) == 0 && t.rows == "" {
			fmt.Fprintf(&b, "-- %s cannot be read.\n", t.name)
			continue
		}
		var remarks []string
		if t.rows != "" {
			remarks = append(remarks, t.rows+" rows")
		}
		fmt.Fprintf(&b, "CREATE TABLE %s (", t.name)
		for i, c := range t.columns {
			definition := strings.TrimSpace(c.name + " " + strings.Join(strings.Fields(c.declared), " "))
			if i < len(t.columns)-1 {
				definition += ","
			}
			if samples > 0 {
				fmt.Fprintf(&b, "\n  %s%s", definition, comment(strings.Join(c.samples[:min(samples, len(c.samples))], ", "), c.remark))
				continue
			}
			if b.WriteString(" " + definition); c.remark != "" {
				remarks = append(remarks, c.name+": "+c.remark)
			}
		}
		if samples > 0 {
			b.WriteByte('\n')
		}
		fmt.Fprintf(&b, ");%s\n", comment(remarks...))
	}
	return b.String()
}

func comment(parts ...string) string {
	if parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" }); len(parts) == 0 {
		return ""
	}
	return " -- " + strings.Join(parts, "; ")
}

// describe leaves out what it cannot learn in time, or at all, as of a broken view.
func (db *conn) describe(name string, remarks map[string]string, patience time.Duration) table {
	const sampleRows = 100
	t := table{name: db.spelled(name)[0]}
	var names, selected []string
	_ = db.each(fmt.Sprintf(`SELECT c.name, c.type, c.pk = 1 AND max(c.pk) OVER () = 1, k."table", k."to" FROM pragma_table_xinfo(%s) c
		LEFT JOIN pragma_foreign_key_list(%[1]s) k ON k."from" = c.name WHERE c.hidden <> 1 GROUP BY c.cid ORDER BY c.cid`, sqlite3.Quote(name)), func(row *sqlite3.Stmt) {
		own := row.ColumnText(0)
		c := column{name: db.spelled(own)[0], declared: row.ColumnText(1), remark: remarks[own]}
		if row.ColumnBool(2) {
			c.declared += " PRIMARY KEY"
		}
		if parent := row.ColumnText(3); parent != "" {
			if c.declared += " REFERENCES " + db.spelled(parent)[0]; row.ColumnText(4) != "" {
				c.declared += "(" + db.spelled(row.ColumnText(4))[0] + ")"
			}
		}
		t.columns, names = append(t.columns, c), append(names, own)
		selected = append(selected, fmt.Sprintf(`CASE typeof(%s) WHEN 'text' THEN substr(%[1]s, 1, 200) WHEN 'blob' THEN NULL ELSE %[1]s END`, c.name))
	})
	if len(names) == 0 {
		return t
	}
	texts := make([][]string, len(names))
	hurried, cancel := context.WithTimeout(db.GetInterrupt(), patience)
	defer cancel()
	defer db.SetInterrupt(db.SetInterrupt(hurried))
	_ = db.each(fmt.Sprintf(`SELECT %s FROM %s LIMIT %d`, strings.Join(selected, ", "), t.name, sampleRows), func(row *sqlite3.Stmt) {
		for i := range t.columns {
			c, kind, sample := &t.columns[i], row.ColumnType(i), cell(row, i)
			if kind == sqlite3.TEXT {
				texts[i], sample = append(texts[i], row.ColumnText(i)), sampleText(row.ColumnText(i))
			}
			if kind != sqlite3.NULL && len(c.samples) < mostSamples && !slices.Contains(c.samples, sample) {
				c.samples = append(c.samples, sample)
			}
		}
	})
	_ = db.each(`SELECT count(*) FROM `+t.name, func(row *sqlite3.Stmt) { t.rows = row.ColumnText(0) })
	for i := range t.columns {
		if secretName().MatchString(names[i]) {
			t.columns[i].samples = nil
			continue
		}
		switch c := &t.columns[i]; profileOf(names[i], texts[i], decimalPoint).kind {
		case amounts:
			c.remark = fmt.Sprintf("text, so calculate, compare and sort with number(%s)", c.name)
		case otherDates:
			c.remark = fmt.Sprintf("text, so compare and sort with iso_date(%s)", c.name)
		}
	}
	return t
}
