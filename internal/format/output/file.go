package output

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/cssleuth/cssleuth/internal/extract"
)

// The formats that need a file of their own, and cannot go to a stream.
const (
	XLSX   = "xlsx"
	SQLite = "sqlite"
)

// FormatOf returns the format that a file's name asks for, or "".
func FormatOf(path string) string {
	switch extension := strings.ToLower(filepath.Ext(path)); extension {
	case ".csv", ".json", ".xlsx":
		return extension[1:]
	case ".db", ".sqlite", ".sqlite3":
		return SQLite
	}
	return ""
}

// A File is a Writer whose results take effect when it is closed.
type File interface {
	Writer
	// Abandon ends a run that is cut short. It does nothing after Close.
	Abandon()
	// Summary says what Close did.
	Summary() Summary
}

// A Summary says what a run wrote.
type Summary struct {
	// OK is false if a page is not ok, or a record was left out.
	OK      bool `json:"ok"`
	Pages   int  `json:"pages"`
	NotOK   int  `json:"not_ok"`
	Records int  `json:"records"`
	// Changes is nil unless rows were updated by a key.
	Changes *Changes `json:"changes,omitempty"`
	Notices []string `json:"notices,omitempty"`
}

// Changes counts the rows of a table by what a run did to them.
type Changes struct {
	Added     int `json:"added"`
	Changed   int `json:"changed"`
	Unchanged int `json:"unchanged"`
	Gone      int `json:"gone"`
	// Unseen rows were not in the run, which does not prove that they are gone.
	Unseen int `json:"unseen"`
	// LeftOut records had no key, or that of another record with other values.
	LeftOut int `json:"left_out"`
}

// Count adds a page that has so many records.
func (s *Summary) Count(status string, records int) {
	s.Pages++
	s.Records += records
	if status != extract.OK {
		s.NotOK++
	}
	s.OK = s.NotOK == 0
}

// Note adds a notice.
func (s *Summary) Note(format string, args ...any) {
	s.Notices = append(s.Notices, fmt.Sprintf(format, args...))
}

// SparesOld reports whether the run found too little to replace an earlier one's
// records, and if so says that in a notice.
func (s *Summary) SparesOld() bool {
	spares := s.NotOK == s.Pages && s.Records == 0
	if spares {
		s.Note("no page gave a record, so those of the earlier run stay")
	}
	return spares
}

func (s Summary) String() string {
	text := fmt.Sprintf("%s from %s", counted(s.Records, "record"), counted(s.Pages, "page"))
	if s.NotOK > 0 {
		text += fmt.Sprintf(" (%d not ok)", s.NotOK)
	}
	if c := s.Changes; c != nil {
		text += fmt.Sprintf(": %d added, %d changed, %d gone, %d unchanged", c.Added, c.Changed, c.Gone, c.Unchanged)
	}
	return text
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
