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
)

// Lines yields the entries of a list as people save it: in UTF-8 or UTF-16, with
// any line ends, blank lines and # comments. Each comes as soon as its line ends.
func Lines(r io.Reader) iter.Seq2[string, error] {
	const longestLine = 1 << 20
	return func(yield func(string, error) bool) {
		lines := bufio.NewScanner(transform.NewReader(r, utf.BOMOverride(transform.Nop)))
		lines.Buffer(nil, longestLine)
		lines.Split(splitLines)
		for lines.Scan() {
			// Joined files have a byte order mark in the middle.
			entry := strings.TrimFunc(lines.Text(), func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
			if strings.ContainsRune(entry, 0) {
				yield("", errors.New("this is not text: give one URL on each line"))
				return
			}
			if entry = withoutComment(entry); entry != "" && !yield(entry, nil) {
				return
			}
		}
		if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield("", fmt.Errorf("a line is longer than %d MB: give one URL on each line", longestLine>>20))
		} else if err != nil {
			yield("", err)
		}
	}
}

func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 {
		return end + 1, data[:end], nil
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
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
