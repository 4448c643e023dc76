// Package tables makes a SQLite file, or a file of CSV or JSON, a source that
// answers SQL and can only be read. It stands apart because it links SQLite.
package tables

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs/memdb"

	"github.com/cssleuth/cssleuth/internal/base/lazy"
	"github.com/cssleuth/cssleuth/internal/base/textfile"
	"github.com/cssleuth/cssleuth/internal/input"
)

const (
	sqliteHeader = "SQLite format 3\x00"
	// maxText is the largest file of CSV or JSON, which is held in memory.
	maxText = 128 << 20
)

// A Source is an ask.Source whose language is SQL.
type Source struct {
	// path is that of a database on disk. Without it, memory names one in memory.
	path, memory string
	// scratch is a folder that Close removes.
	scratch   string
	timeLimit time.Duration
	// remarks say, by name, how the columns of a text file were read.
	remarks map[string]string
	// notes are about the whole file.
	notes []string
	// records is the number of rows in a text file.
	records int

	mu sync.Mutex
	// doubts are about the columns that queries have used.
	doubts []string
}

// Recognise reports whether a file, by its name and first bytes, is for [Open] or [Read].
func Recognise(name string, head []byte) bool {
	text := string(bytes.TrimLeft(head, "\ufeff \t\r\n["))
	if strings.HasPrefix(text, sqliteHeader) || strings.HasPrefix(text, `{"source":`) || strings.HasPrefix(text, "source,status,") {
		return true
	}
	if hasExtension(name, "json") {
		return !strings.Contains(text, `"openapi"`) && !strings.Contains(text, `"swagger"`)
	}
	return hasExtension(name, databaseExtensions+" csv tsv tab "+jsonExtensions) ||
		!hasExtension(name, "html htm xhtml mhtml mht") && looksLikeRecords(strings.TrimLeft(string(head), "\ufeff \t\r\n"))
}

var (
	jsonRecords = lazy.Regexp(`^(\[\s*)?\{\s*"`)
	markup      = lazy.Regexp(`<[a-zA-Z!?/]`)
)

// looksLikeRecords reports whether a text starts with JSON objects, or with a header and rows of its length.
func looksLikeRecords(text string) bool {
	if jsonRecords().MatchString(text) {
		return true
	}
	lines, _ := readLines(text, bestSeparator(text, input.Separators), sampleLines) // With an error it has no rows.
	if len(lines) < 2 || len(lines[0].cells) < 2 || slices.ContainsFunc(lines[0].cells, markup().MatchString) {
		return false
	}
	even := slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return len(l.cells) != len(lines[0].cells) })
	return len(even)*3 > len(lines)*2
}

const (
	databaseExtensions = "db db3 sqlite sqlite3"
	jsonExtensions     = "json jsonl ndjson"
)

func hasExtension(name, extensions string) bool {
	return slices.Contains(strings.Fields(extensions), strings.ToLower(strings.TrimPrefix(filepath.Ext(name), ".")))
}

// Open reads a file. A database stays on disk, and each query sees it as it then is.
func Open(ctx context.Context, path string) (*Source, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer file.Close()
	head := make([]byte, len(sqliteHeader))
	n, _ := io.ReadFull(file, head) // A failure comes again below.
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && string(head) == sqliteHeader {
		s := &Source{timeLimit: timeLimit}
		return s.checked(ctx, path, s.locate(path))
	}
	data, err := io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(head[:n]), file), maxText+1))
	if err != nil {
		return nil, unreadable(path, err)
	}
	return Read(ctx, path, data)
}

// Read is [Open] for a file's content.
func Read(ctx context.Context, name string, data []byte) (*Source, error) {
	s := &Source{memory: rand.Text(), timeLimit: timeLimit}
	switch {
	case len(data) > maxText:
		return nil, unreadable(name, fmt.Errorf("it is larger than %d MB: save the records as a SQLite file, and name that", maxText>>20))
	case len(bytes.TrimSpace(data)) == 0:
		return nil, unreadable(name, errors.New("it is empty"))
	case bytes.HasPrefix(data, []byte(sqliteHeader)):
		memdb.Create(s.memory, data)
		return s.checked(ctx, name, nil)
	case hasExtension(name, databaseExtensions):
		return nil, unreadable(name, errors.New("it is not a SQLite database, or it is encrypted"))
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, unreadable(name, fmt.Errorf("%w: save it as CSV, JSON Lines or SQLite", err))
	}
	read := readCSV
	if hasExtension(name, jsonExtensions) || !hasExtension(name, "csv tsv tab") && strings.IndexAny(strings.TrimSpace(text), "[{") == 0 {
		read = readJSON
	}
	records, err := read(text)
	if err == nil {
		err = s.store(ctx, records)
	}
	return s.checked(ctx, name, err)
}

// checked returns the source if there has been no error and it has a table.
func (s *Source) checked(ctx context.Context, name string, err error) (*Source, error) {
	if err == nil {
		var notes []string
		notes, err = reading(ctx, s, runNotes)
		s.notes = append(s.notes, notes...)
	}
	if err != nil {
		_ = s.Close()
		return nil, unreadable(name, err)
	}
	return s, nil
}

// runNotes says what a database lacks of the run of extract that wrote it.
func runNotes(db *conn) (notes []string, err error) {
	names, err := db.tableNames()
	switch {
	case err != nil:
		return nil, err
	case len(names) == 0 && db.number(`SELECT count(*) FROM cssleuth_run`) == 0:
		return nil, errors.New("it has no tables")
	}
	if db.number(`SELECT count(*) FROM cssleuth_run WHERE finished IS NULL`) > 0 {
		if !slices.Contains(names, "records") {
			return nil, errors.New("the run that writes it has not finished, so it has no records yet: wait for the run, or resume it")
		}
		return []string{"the latest run has not finished, so the records are those of the run before it"}, nil
	}
	if n := db.number(`SELECT count(*) FROM cssleuth_pages WHERE status <> 'ok'`); n > 0 {
		notes = append(notes, fmt.Sprintf("pages of the latest run that were not ok, so records may be missing, old or wrong: %d", n))
	}
	return notes, nil
}

func unreadable(name string, err error) error {
	if inPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = inPath.Err
	}
	if errors.Is(err, sqlite3.NOTADB) || errors.Is(err, sqlite3.CORRUPT) || errors.Is(err, sqlite3.IOERR_READ) {
		err = errors.New("the database is damaged or incomplete: copy it again")
	}
	return fmt.Errorf("cannot read %s: %w", name, err)
}

// Warnings returns the reasons to doubt an answer: what was left out of the file,
// and what is unsure about the columns that queries have used.
func (s *Source) Warnings() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Concat(s.notes, s.doubts)
}

// Records returns the number of rows in a file of CSV or JSON, and 0 for a database.
func (s *Source) Records() int { return s.records }

// Doubt adds a warning.
func (s *Source) Doubt(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if text != "" && !slices.Contains(s.notes, text) && !slices.Contains(s.doubts, text) {
		s.doubts = append(s.doubts, text)
	}
}

// Close frees what the source holds.
func (s *Source) Close() error {
	if s.memory != "" {
		memdb.Delete(s.memory)
	}
	return os.RemoveAll(s.scratch)
}
