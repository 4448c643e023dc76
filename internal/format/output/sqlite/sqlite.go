// Package sqlite writes records to the table records of an SQLite file.
//
// A run's rows are staged in a table of their own, which outlives a kill, and
// reach the records in one transaction when the run ends. The package stands apart
// so that only programs which write such files link SQLite.
package sqlite

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/format/output"
)

const (
	// commitAfter is how much work a kill can lose. A commit for each page would wait for the disk too often.
	commitAfter = 250 * time.Millisecond
	// patience is how long another program may keep the file locked.
	patience = 30 * time.Second
)

// A File is an [output.File].
type File struct {
	layout
	path    string
	opts    output.Options
	id      string
	created bool
	// keptPages is how many pages of an earlier run this one continues.
	keptPages int
	summary   output.Summary

	// mu guards the rest from the timer that commits.
	mu                    sync.Mutex
	db                    *conn
	insertRow, insertPage *sqlite3.Stmt
	started, closed       bool
	lastRow               int
}

// Open prepares to write to a database, which need not exist. With a key, the run
// updates the records. Without one, it replaces them.
func Open(path string, opts output.Options, key []string) (*File, error) {
	l, err := layoutOf(opts, key)
	if err != nil {
		return nil, fault.Advise(err, fault.Key)
	}
	f := &File{layout: l, path: path, opts: opts, id: rand.Text()}
	old, err := os.Stat(path)
	if f.created = err != nil; !f.created && !old.Mode().IsRegular() {
		return nil, f.failure(errors.New("it is not an ordinary file"))
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return nil, f.failure(errors.Unwrap(err))
	}
	absolute, err := filepath.Abs(path) // so that no name is taken for a URI or :memory:
	if err != nil {
		return nil, f.failure(err)
	}
	db, err := sqlite3.OpenFlags(absolute, sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE)
	if err != nil {
		return nil, f.failure(err)
	}
	f.db = &conn{Conn: db, err: db.BusyTimeout(patience)}
	// Nothing may cascade into other tables, and views of the records stay as they are written.
	f.db.exec(`PRAGMA foreign_keys = OFF`)
	f.db.exec(`PRAGMA legacy_alter_table = ON`)
	f.db.exec(`PRAGMA cache_size = -32000`)
	f.db.exec(`BEGIN IMMEDIATE`) // fails if the file cannot be written
	f.db.keep(f.checkTable())
	f.db.exec(`ROLLBACK`)
	if err := f.db.err; err != nil {
		f.Abandon()
		return nil, f.failure(err)
	}
	return f, nil
}

func (f *File) failure(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, sqlite3.NOTADB):
		err = errors.New("it is not an SQLite database: name another file")
	case errors.Is(err, sqlite3.BUSY):
		err = errors.New("another program keeps it locked: close that, and resume the run")
	}
	return fmt.Errorf("cannot write %s: %w", f.path, err)
}

// signature is what a run that is continued must have in common with the first.
func (f *File) signature() string {
	return fmt.Sprintf("%s key (%s) paged %t", definition(f.all()), list(f.key), f.opts.Paged)
}

// Resume makes the run continue the file's latest, and returns what that has done.
// After a finished run with a key, the next one starts afresh.
func (f *File) Resume() (*output.Earlier, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var pages []output.Page
	finished := false
	if f.db.has("cssleuth_run") {
		finished = f.db.text(`SELECT finished FROM cssleuth_run`) != ""
		switch {
		case finished && (len(f.key) > 0 || !f.db.has("records")):
		case f.db.text(`SELECT layout FROM cssleuth_run`) != f.signature() && f.db.err == nil:
			return nil, fault.Advise(errors.New("its run had other columns or options: give the recipe, key and limit of pages of the first run"), fault.Key, fault.Pages)
		default:
			f.db.each(func(row *sqlite3.Stmt) {
				pages = append(pages, output.Page{Source: row.ColumnText(0), URL: row.ColumnText(1), Status: row.ColumnText(2), Error: row.ColumnText(3)})
			}, `SELECT source, url, status, error FROM cssleuth_pages ORDER BY number`)
		}
	}
	earlier := output.EarlierPages(pages, finished || !f.opts.Paged)
	f.keptPages = int(earlier.Size)
	return earlier, f.db.err
}

// begin opens a transaction unless one is open. The first also starts the run.
func (f *File) begin() {
	if !f.db.GetAutocommit() {
		return
	}
	f.db.exec(`BEGIN IMMEDIATE`)
	if !f.started {
		f.start()
	} else if f.db.text(`SELECT id FROM cssleuth_run`) != f.id {
		f.db.keep(errors.New("another run has begun to write to it: give each run a file of its own"))
	}
	time.AfterFunc(commitAfter, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.commit()
	})
}

func (f *File) commit() {
	if !f.closed && !f.db.GetAutocommit() {
		f.db.exec(`COMMIT`)
	}
}

// start empties the staged rows, but for those of the pages that are kept.
func (f *File) start() {
	db, all := f.db, f.all()
	f.started = true
	db.exec(createRun)
	db.exec(createPages)
	db.exec(`DELETE FROM cssleuth_pages WHERE number > ?`, f.keptPages)
	f.lastRow = db.number(`SELECT max(last_row) FROM cssleuth_pages`)
	if f.keptPages > 0 && db.has("cssleuth_staged") {
		db.exec(`DELETE FROM cssleuth_staged WHERE _rowid_ > ?`, f.lastRow)
	} else {
		db.exec(`DROP TABLE IF EXISTS cssleuth_staged`)
		db.exec(`CREATE TABLE cssleuth_staged ` + definition(all))
		if f.keptPages > 0 { // of a run that finished
			db.exec(fmt.Sprintf(`INSERT INTO cssleuth_staged (_rowid_, %s) SELECT _rowid_, %[1]s FROM records WHERE _rowid_ <= ?`, list(all)), f.lastRow)
		}
	}
	db.exec(`DELETE FROM cssleuth_run`)
	db.exec(`INSERT INTO cssleuth_run VALUES (?, strftime('%FT%H:%M:%fZ'), NULL, ?)`, f.id, f.signature())
	f.insertRow = db.prepare(fmt.Sprintf(`INSERT INTO cssleuth_staged (%s, _rowid_) VALUES (%s?)`, list(all), strings.Repeat("?, ", len(all))))
	f.insertPage = db.prepare(`INSERT INTO cssleuth_pages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)`)
}

// Write stages a page's rows.
func (f *File) Write(result output.Page) error {
	rows := f.opts.Rows(result)
	url, parameters := orNull(result.URL), orNull(result.ParametersJSON())
	f.mu.Lock()
	defer f.mu.Unlock()
	f.begin()
	for _, row := range rows {
		f.lastRow++
		f.db.run(f.insertRow, append(row.Cells, result.Source, row.Status, url, parameters, f.lastRow)...)
	}
	f.db.run(f.insertPage, result.Source, url, parameters, result.Status, orNull(result.Error), len(rows), result.More, f.lastRow)
	return f.failure(f.db.err)
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// Close puts the staged rows into the records.
func (f *File) Close() error {
	defer f.Abandon()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.begin()
	f.commit() // Should the rest fail, no page has to be read again.
	f.begin()
	f.db.each(func(page *sqlite3.Stmt) { f.summary.Count(page.ColumnText(0), page.ColumnInt(1)) }, `SELECT status, records FROM cssleuth_pages`)
	if len(f.key) > 0 {
		f.merge()
	} else {
		f.replace()
	}
	f.db.exec(`DROP TABLE IF EXISTS cssleuth_staged`)
	f.db.exec(`UPDATE cssleuth_run SET finished = strftime('%FT%H:%M:%fZ')`)
	f.commit()
	return f.failure(f.db.err)
}

// replace keeps the table itself, with its indexes, if its columns are the same.
func (f *File) replace() {
	f.db.exec(`DROP TABLE IF EXISTS cssleuth_before`)
	if f.summary.NotOK > 0 && f.summary.Records > 0 && f.db.has("records") {
		if old := f.db.number(`SELECT count(*) FROM records`); old > f.summary.Records {
			f.db.exec(`CREATE TABLE cssleuth_before AS SELECT * FROM records`)
			f.summary.Note("not every page is ok and the earlier run had more rows, so its %d are kept in the table cssleuth_before until the next run", old)
		}
	}
	switch all := f.all(); {
	case f.db.has("records") && f.summary.SparesOld():
	case slices.Equal(f.db.columnsOf("records"), all):
		f.db.exec(`DELETE FROM records`)
		f.db.exec(fmt.Sprintf(`INSERT INTO records (_rowid_, %s) SELECT _rowid_, %[1]s FROM cssleuth_staged`, list(all)))
	default:
		f.db.exec(`DROP TABLE IF EXISTS records`)
		f.db.exec(`ALTER TABLE cssleuth_staged RENAME TO records`)
	}
}

// Abandon keeps the staged rows for a run that resumes, and leaves the records as they were.
func (f *File) Abandon() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		return
	}
	f.commit()
	f.closed = true
	// Whatever could not be committed is rolled back, and the caller has an error to tell already.
	_, _, _ = f.insertRow.Close(), f.insertPage.Close(), f.db.Close()
	if file, err := os.Lstat(f.path); err == nil && f.created && file.Size() == 0 {
		_ = os.Remove(f.path)
	}
}

// Summary says what Close did. It counts the pages of a resumed run too.
func (f *File) Summary() output.Summary { return f.summary }
