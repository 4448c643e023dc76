package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode"

	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cssleuth/cssleuth/internal/base/textfile"
)

// Lines yields the entries of a list as people save it: in UTF-8 or UTF-16, with any
// line ends, blank lines and # comments, or as a column of a table. Each comes as
// soon as its line ends, so the first source alone tells a table from a plain list.
func Lines(r io.Reader) iter.Seq2[string, error] { return entries(r, "", 1) }

// FileLines is Lines for a file, whose name and further lines also tell its form.
func FileLines(r io.Reader, name string) iter.Seq2[string, error] { return entries(r, name, 100) }

func entries(r io.Reader, name string, sampleSize int) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		list := newListReader(r)
		preamble, sample := list.start(sampleSize)
		form, sample, err := chooseForm(preamble, sample, list.separators, name)
		for err == nil {
			var next record
			if len(sample) > 0 {
				next, sample = sample[0], sample[1:]
			} else if next = list.next(form.separator); next.text == "" {
				break
			}
			var found []string
			found, err = form.entries(next)
			for _, entry := range found {
				if HasScheme(entry) { // A file's name stays the bytes that it is.
					entry = textfile.UTF8(entry)
				}
				if entry != "" && !yield(entry, nil) {
					return
				}
			}
		}
		if err == nil {
			err = list.err
		}
		if err != nil {
			yield("", err)
		}
	}
}

// A record is a line of a list, or several if a quoted cell goes on.
type record struct {
	text string
	line int
}

type listReader struct {
	lines      *bufio.Scanner
	line       int
	separators string // that the list may have
	err        error
}

const longestLine = 1 << 20

func newListReader(r io.Reader) *listReader {
	lines := bufio.NewScanner(transform.NewReader(r, utf.BOMOverride(transform.Nop)))
	lines.Buffer(nil, longestLine)
	lines.Split(anyLineEnd())
	return &listReader{lines: lines, separators: Separators}
}

// start reads the records before the first that has a source, and a sample from there on.
func (l *listReader) start(sampleSize int) (preamble, sample []record) {
	const longestPreamble = 20
	for len(sample) < sampleSize && len(preamble) < longestPreamble {
		next := l.next(l.separators)
		switch {
		case next.text == "":
			return preamble, sample
		case len(sample) > 0 || next.hasSource(l.separators):
			sample = append(sample, next)
		default:
			preamble = append(preamble, next)
		}
	}
	return preamble, sample
}

// next returns a record without text at the end.
func (l *listReader) next(separators string) (r record) {
	const mostLines = 200
	for l.err == nil && l.lines.Scan() {
		l.line++
		// Joined files have a byte order mark in the middle, and DOS ends a file with Ctrl-Z.
		line := strings.Trim(l.lines.Text(), "\ufeff\x1a")
		declared, isDeclaration := DeclaredSeparator(line)
		switch {
		case strings.ContainsRune(line, 0):
			l.err = errors.New("this is not text: give one URL on each line, or save the sheet as CSV")
			return r
		case r.text != "":
			r.text += "\n" + line
		case l.line == 1 && isDeclaration:
			l.separators = declared
			continue
		case trim(line) == "" || isComment(trim(line)):
			continue
		default:
			r = record{line, l.line}
		}
		if !r.isOpen(separators) || l.line-r.line >= mostLines || len(r.text) > longestLine {
			return r
		}
	}
	if err := l.lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		l.err = fmt.Errorf("a line is longer than %d MB: give one URL on each line", longestLine>>20)
	} else if err != nil {
		l.err = err
	}
	return r
}

func trim(line string) string {
	return strings.TrimFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\x1a' })
}

// isComment is false for a row of a table that starts with a number such as #12.
func isComment(line string) bool {
	rest, marked := strings.CutPrefix(line, "#")
	after := strings.TrimLeft(rest, "0123456789")
	return marked && (after == rest || after == "" || !strings.Contains(Separators, after[:1]))
}

// anyLineEnd does not wait to see whether a line feed follows a carriage return.
func anyLineEnd() bufio.SplitFunc {
	afterReturn := false
	return func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		if afterReturn && len(data) > 0 && data[0] == '\n' {
			advance, data = 1, data[1:]
		}
		if end := bytes.IndexAny(data, "\r\n"); end >= 0 {
			afterReturn = data[end] == '\r'
			return advance + end + 1, data[:end], nil
		}
		if atEOF && len(data) > 0 {
			return advance + len(data), data, nil
		}
		return 0, nil, nil
	}
}

// withoutComment leaves a URL's fragment alone, and a file name such as "page #2.html".
func withoutComment(entry string) string {
	for i, r := range entry {
		if r == '#' && (i == 0 || HasScheme(entry) && (entry[i-1] == ' ' || entry[i-1] == '\t')) {
			return strings.TrimSpace(entry[:i])
		}
	}
	return entry
}

// HasScheme reports whether an entry starts as a URL does. A drive letter is no scheme.
func HasScheme(entry string) bool {
	scheme, _, found := strings.Cut(entry, ":")
	return found && len(scheme) > 1 && strings.Trim(strings.ToLower(scheme), "abcdefghijklmnopqrstuvwxyz0123456789+-.") == ""
}
