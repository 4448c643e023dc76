package sqlite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/cssleuth/cssleuth/internal/format/output"
)

const (
	// createChanges is the log of all runs with a key. Its old and new are a field's
	// values, or without a field the whole row as JSON.
	createChanges = `CREATE TABLE IF NOT EXISTS cssleuth_changes (run TEXT, change TEXT, key, field TEXT, old, new)`
	logChange     = `INSERT INTO cssleuth_changes SELECT (SELECT started FROM cssleuth_run), `
)

// merge updates the records, r in its statements, by the key of the staged rows, s.
func (f *File) merge() {
	db, changes := f.db, new(output.Changes)
	f.summary.Changes = changes
	f.prepareRecords()
	db.exec(createChanges)
	f.dropBadKeys()
	sameKey := joined(f.key, "r.@ = s.@", " AND ")
	pairs := "cssleuth_staged s JOIN records r ON " + sameKey

	// A row that is not ok may lack a value that the site still has.
	value := func(c column) string {
		return fmt.Sprintf("iif(s.%s = 'ok', s.%s, coalesce(s.%[2]s, r.%[2]s))", f.status.quoted(), c.quoted())
	}
	var differences, assignments []string
	for _, c := range f.fields {
		differs := fmt.Sprintf("r.%s IS NOT %s", c.quoted(), value(c))
		differences, assignments = append(differences, differs), append(assignments, c.quoted()+" = "+value(c))
	}
	db.exec(fmt.Sprintf(`CREATE TEMP TABLE cssleuth_changed AS SELECT s._rowid_ AS staged FROM %s WHERE %s`, pairs, anyOf(differences)))
	changes.Changed = db.number(`SELECT count(*) FROM temp.cssleuth_changed`)
	changes.Unchanged = db.number(`SELECT count(*) FROM `+pairs) - changes.Changed
	const changed = `s._rowid_ IN temp.cssleuth_changed`
	for i, c := range f.fields {
		db.exec(fmt.Sprintf(`%s 'changed', %s, ?, r.%s, %s FROM %s WHERE %s AND %s`, logChange, f.keyOf("s"), c.quoted(), value(c), pairs, changed, differences[i]), c.name)
	}
	about := f.all()[len(f.fields):]
	db.exec(fmt.Sprintf(`UPDATE records AS r SET %s, %s FROM cssleuth_staged s WHERE %s AND (%s OR %s)`,
		strings.Join(assignments, ", "), joined(about, "@ = s.@", ", "), sameKey, changed, joined(about, "r.@ IS NOT s.@", " OR ")))

	f.dropGone(`NOT EXISTS (SELECT 1 FROM cssleuth_staged s WHERE ` + sameKey + `)`)

	added := `FROM cssleuth_staged s WHERE NOT EXISTS (SELECT 1 FROM records r WHERE ` + sameKey + `) ORDER BY s._rowid_`
	db.exec(fmt.Sprintf(`%s 'added', %s, NULL, NULL, NULL %s`, logChange, f.keyOf("s"), added))
	changes.Added = db.exec(fmt.Sprintf(`INSERT INTO records (%s) SELECT %[1]s %s`, list(f.all()), added))
}

// prepareRecords gives the table the recipe's columns, and an index of the key.
func (f *File) prepareRecords() {
	f.db.exec(`CREATE TABLE IF NOT EXISTS records ` + definition(f.all()))
	old := f.db.columnsOf("records")
	for _, c := range f.all() {
		if indexOf(old, c) < 0 {
			f.db.exec(`ALTER TABLE records ADD COLUMN ` + c.String())
		}
	}
	if f.oldKey() != list(f.key) {
		f.db.exec(`DROP INDEX IF EXISTS cssleuth_key`)
		f.db.exec(`CREATE UNIQUE INDEX cssleuth_key ON records (` + list(f.key) + `)`)
	}
}

// dropBadKeys leaves one staged row for each key: the first that is ok, or else the first.
func (f *File) dropBadKeys() {
	db, key := f.db, list(f.key)
	leaveOut := func(change, where string) (n int) {
		n = db.exec(fmt.Sprintf(`%s ?, %s, NULL, NULL, %s FROM cssleuth_staged s WHERE %s`, logChange, f.keyOf("s"), asJSON("s", f.all()), where), change)
		if n > 0 {
			db.exec(`DELETE FROM cssleuth_staged AS s WHERE ` + where)
			f.summary.Changes.LeftOut += n
			f.summary.OK = false
		}
		return n
	}
	if n := leaveOut("no key", joined(f.key, "s.@ IS NULL OR s.@ = ''", " OR ")); n > 0 {
		f.summary.Note("records without a value for the key %s were left out (%d, in the table cssleuth_changes): choose a key that every record has", key, n)
	}
	db.exec(fmt.Sprintf(`CREATE INDEX cssleuth_staged_key ON cssleuth_staged (%s, %s <> 'ok')`, key, f.status.quoted()))
	if db.number(`SELECT 1 FROM cssleuth_staged GROUP BY `+key+` HAVING count(*) > 1 LIMIT 1`) == 0 {
		return
	}
	first := fmt.Sprintf(`(SELECT o._rowid_ FROM cssleuth_staged o WHERE %s ORDER BY o.%s <> 'ok', o._rowid_ LIMIT 1)`, joined(f.key, "o.@ = s.@", " AND "), f.status.quoted())
	var differences []string
	for _, c := range f.fields {
		differences = append(differences, fmt.Sprintf(`(kept.%s IS NOT s.%[1]s AND (s.%[1]s IS NOT NULL OR s.%s = 'ok'))`, c.quoted(), f.status.quoted()))
	}
	conflicts := fmt.Sprintf(`EXISTS (SELECT 1 FROM cssleuth_staged kept WHERE kept._rowid_ = %s AND %s)`, first, anyOf(differences))
	example := db.text(fmt.Sprintf(`SELECT %s FROM cssleuth_staged s WHERE %s LIMIT 1`, f.keyOf("s"), conflicts))
	if n := leaveOut("duplicate", conflicts); n > 0 {
		f.summary.Note("records with a duplicate key, such as %.80q, and other values were left out (%d, in the table cssleuth_changes): add a field to the key %s", example, n, key)
	}
	if n := db.exec(`DELETE FROM cssleuth_staged AS s WHERE s._rowid_ <> ` + first); n > 0 {
		f.summary.Note("duplicate records, equal in key and values, were stored once (%d)", n)
	}
}

// dropGone removes the unseen records that the run would have found if they were still there.
func (f *File) dropGone(unseen string) {
	db, changes := f.db, f.summary.Changes
	if changes.Unseen = db.number(`SELECT count(*) FROM records r WHERE ` + unseen); changes.Unseen == 0 {
		return
	}
	// readIn selects those whose source this run read, with pages that meet a condition.
	readIn := func(pages string) string {
		return fmt.Sprintf(`%s AND (r.%s, coalesce(r.%s, '')) IN (SELECT source, coalesce(parameters, '') FROM cssleuth_pages GROUP BY 1, 2 HAVING %s)`,
			unseen, f.source.quoted(), f.parameters.quoted(), pages)
	}
	covered := readIn("count(*) > 0")
	reason := "they came from other sources or parameters"
	switch {
	case f.summary.NotOK > 0:
		reason = "not every page is ok"
	case changes.LeftOut > 0:
		reason = "records were left out"
	case db.number(`SELECT max(more) FROM cssleuth_pages`) > 0:
		reason = "the run did not reach the last page"
	case db.number(fmt.Sprintf(`SELECT 1 FROM records r WHERE r.%s IS NOT NULL AND %s LIMIT 1`, f.url.quoted(), readIn("count(url) = 0"))) > 0:
		reason = "the run read one page of a list that had several; if it has shrunk so, delete its rows that have a url"
	default:
		// The user's own columns go into the log too. JSON cannot hold a blob.
		columns := slices.DeleteFunc(db.columnsOf("records"), func(c column) bool { return strings.EqualFold(c.kind, "BLOB") })
		db.exec(fmt.Sprintf(`%s 'gone', %s, NULL, %s, NULL FROM records r WHERE %s`, logChange, f.keyOf("r"), asJSON("r", columns), covered))
		changes.Gone = db.exec(`DELETE FROM records AS r WHERE ` + covered)
		changes.Unseen -= changes.Gone
	}
	if changes.Unseen > 0 {
		f.summary.Note("rows that this run did not see are kept (%d), since %s", changes.Unseen, reason)
	}
}

// keyOf is the value of a row's key, or a JSON array if that has several.
func (f *File) keyOf(row string) string {
	values := joined(f.key, row+".@", ", ")
	if len(f.key) > 1 {
		return "json_array(" + values + ")"
	}
	return values
}

func asJSON(row string, columns []column) string {
	var members []string
	for _, c := range columns {
		members = append(members, sqlite3.Quote(c.name), row+"."+c.quoted())
	}
	return "json_object(" + strings.Join(members, ", ") + ")"
}

func anyOf(conditions []string) string { return "(" + strings.Join(conditions, " OR ") + ")" }
