package tables

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"
)

const (
	timeLimit = 10 * time.Second
	// maxMemory is for one query. Sorting counts, since nothing may spill to disk.
	maxMemory = 256 << 20
	// maxLength is of a text or blob while a query works on it.
	maxLength = 16 << 20
)

var errMemory = fmt.Errorf("the query needs more than %d MB of memory: select fewer rows or columns", maxMemory>>20)

// A conn is a connection that can only read.
type conn struct {
	*sqlite3.Conn
	// used has the columns that statements have read.
	used []columnName
	// denied is true once the authorizer has refused something.
	denied bool
}

type columnName struct{ table, name string }

// sql fills in a statement, whose first argument is the column and second the table.
func (c columnName) sql(format string, more ...any) string {
	return fmt.Sprintf(format, append([]any{sqlite3.QuoteIdentifier(c.name), sqlite3.QuoteIdentifier(c.table)}, more...)...)
}

// locate finds the database. A write-ahead log that lacks its index is read in a
// copy, because SQLite would put a new index into the user's folder.
func (s *Source) locate(path string) (err error) {
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	if s.path, err = filepath.Abs(path); err != nil || sizeOf(path+"-wal") <= 0 || sizeOf(path+"-shm") >= 0 {
		return err
	}
	if s.scratch, err = os.MkdirTemp("", "cssleuth-ask-"); err != nil {
		return err
	}
	s.path = filepath.Join(s.scratch, "copy.db")
	return errors.Join(copyFile(s.path, path), copyFile(s.path+"-wal", path+"-wal"))
}

// sizeOf returns -1 for a file that does not exist.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return -1
	}
	return info.Size()
}

func copyFile(to, from string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}

// restingState is empty unless the database is in WAL mode and has no log, as when no
// program has it open. Then it is a text that any writer would change.
func restingState(path string) string {
	const versionAt, walVersion = 18, 2
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var version [1]byte
	_, _ = file.ReadAt(version[:], versionAt) // SQLite reports a short file.
	info, err := file.Stat()
	if log := sizeOf(path + "-wal"); err != nil || version[0] != walVersion || log > 0 || log == 0 && sizeOf(path+"-shm") >= 0 {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime())
}

// reading does some work within the limits. It has a connection of its own, so that
// no lock is held while a model thinks and no query leaves anything to the next.
func reading[T any](ctx context.Context, s *Source, work func(*conn) (T, error)) (T, error) {
	limited, cancel := context.WithTimeout(ctx, s.timeLimit)
	defer cancel()
	var result, none T
	done := make(chan error, 1)
	// SQLite cannot be interrupted inside one function call, and the caller need not wait for that.
	go func() {
		done <- s.connect(limited, func(db *conn) (err error) {
			result, err = work(db)
			return err
		})
	}()
	var err error
	select {
	case err = <-done:
	case <-limited.Done():
	}
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case limited.Err() != nil:
		err = fmt.Errorf("the query was stopped after %v: write a simpler one", s.timeLimit)
	case err == nil:
		return result, nil
	case errors.Is(err, sqlite3.BUSY):
		err = errors.New("another program keeps the database locked: try again when it has finished")
	case errors.Is(err, sqlite3.READONLY_ROLLBACK):
		err = errors.New("a program stopped while it wrote the database: resume that, or open the file once with sqlite3, which repairs it")
	case errors.Is(err, sqlite3.NOMEM):
		err = errMemory
	case errors.Is(err, sqlite3.TOOBIG):
		err = fmt.Errorf("a value is larger than %d MB: leave it out of the query", maxLength>>20)
	}
	return none, err
}

func (s *Source) memoryAddress() string { return "file:/" + s.memory + "?vfs=memdb" }

func (s *Source) connect(ctx context.Context, work func(*conn) error) (err error) {
	defer recoverMemory(&err, errMemory)
	address, resting := s.memoryAddress()+"&mode=ro", ""
	if s.path != "" {
		address = "file://" + (&url.URL{Path: "/" + strings.TrimPrefix(filepath.ToSlash(s.path), "/")}).EscapedPath() + "?mode=ro"
		if resting = restingState(s.path); resting != "" {
			address += "&immutable=1" // or SQLite would leave a log and its index behind
		}
	}
	opened, err := sqlite3.OpenContext(sqlite3.WithMaxMemory(ctx, maxMemory), address)
	if err != nil {
		return err
	}
	defer opened.Close()
	db := &conn{Conn: opened}
	db.SetInterrupt(ctx)
	if err := db.restrict(); err != nil {
		return err
	}
	if err = work(db); resting != "" && resting != restingState(s.path) {
		return errors.New("another program changed the database meanwhile: try again")
	}
	return err
}

// recoverMemory turns the driver's panic for a lack of memory into an error.
func recoverMemory(err *error, lack error) {
	switch cause := recover(); {
	case cause == nil:
	case strings.Contains(fmt.Sprint(cause), "out of memory"):
		*err = lack
	default:
		*err = fmt.Errorf("SQLite failed: %v", cause)
	}
}

func (db *conn) restrict() error {
	db.Limit(sqlite3.LIMIT_ATTACHED, 0)
	db.Limit(sqlite3.LIMIT_LENGTH, maxLength)
	_, defensive := db.Config(sqlite3.DBCONFIG_DEFENSIVE, true)
	_, quotes := db.Config(sqlite3.DBCONFIG_DQS_DML, false) // or a mistyped "name" would be a string
	return errors.Join(defensive, quotes, db.BusyTimeout(timeLimit/2),
		db.Exec(`PRAGMA temp_store = MEMORY; PRAGMA query_only = ON`), db.SetAuthorizer(db.authorize))
}

// describingPragmas take the name of a table or index, and set nothing.
const describingPragmas = "table_info table_xinfo table_list index_list index_info foreign_key_list"

func (db *conn) authorize(action sqlite3.AuthorizerActionCode, first, second, _, _ string) sqlite3.AuthorizerReturnCode {
	switch {
	case action == sqlite3.AUTH_READ:
		if read := (columnName{first, second}); second != "" && !slices.Contains(db.used, read) {
			db.used = append(db.used, read)
		}
	case action == sqlite3.AUTH_SELECT, action == sqlite3.AUTH_RECURSIVE:
	case action == sqlite3.AUTH_FUNCTION && second != "load_extension":
	case action == sqlite3.AUTH_PRAGMA && among(describingPragmas, strings.ToLower(first)):
	default:
		db.denied = true
		return sqlite3.AUTH_DENY
	}
	return sqlite3.AUTH_OK
}

func among(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

// each runs one of the package's own statements, and calls visit for each row.
func (db *conn) each(sql string, visit func(*sqlite3.Stmt)) error {
	statement, _, err := db.Prepare(sql)
	if err != nil {
		return err
	}
	defer statement.Close()
	for statement.Step() {
		visit(statement)
	}
	return statement.Err()
}

// texts returns the first column of a query.
func (db *conn) texts(sql string) (texts []string, err error) {
	err = db.each(sql, func(row *sqlite3.Stmt) { texts = append(texts, row.ColumnText(0)) })
	return texts, err
}

// number returns the one value of a query, or 0 if it fails, as it does without its table.
func (db *conn) number(sql string) (n int) {
	_ = db.each(sql, func(row *sqlite3.Stmt) { n = row.ColumnInt(0) })
	return n
}

// tableNames lists the tables and views, but for those in which SQLite and extract keep their books.
func (db *conn) tableNames() ([]string, error) {
	return db.texts(`SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'
		AND name NOT IN ('cssleuth_run', 'cssleuth_pages', 'cssleuth_staged', 'cssleuth_before') ORDER BY name <> 'records', type, rowid`)
}

// columnNames returns a table's columns as a query must spell them.
func (db *conn) columnNames(table string) []string {
	names, _ := db.texts(`SELECT name FROM pragma_table_xinfo(` + sqlite3.Quote(table) + `)`) // A broken view has none.
	return db.spelled(names...)
}

// spelled puts quotes around the names that need them.
func (db *conn) spelled(names ...string) []string {
	spelled := make([]string, len(names))
	for i, name := range names {
		if spelled[i] = name; !db.isBare(name) {
			spelled[i] = sqlite3.QuoteIdentifier(name)
		}
	}
	return spelled
}

// isBare asks SQLite whether a name can do without quotes, since it knows its keywords.
func (db *conn) isBare(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return !isWordRune(r) }) &&
		db.number(fmt.Sprintf(`SELECT %s = 'bare' FROM (SELECT 'bare' AS "%[1]s")`, name)) == 1
}
