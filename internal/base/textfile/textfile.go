// Package textfile reads text as editors and spreadsheets save it.
package textfile

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrBinary is the error for a file that is not text.
var ErrBinary = errors.New("the file is not text")

// Decode returns a file as UTF-8 with line feeds. The file is UTF-8, UTF-16 with a
// byte order mark, or else Windows-1252, with any line ends.
func Decode(data []byte) (string, error) {
	text, err := Bytewise(data)
	return UTF8(text), err
}

// Bytewise is Decode for text whose bytes must stay as they are, even if they are not UTF-8.
func Bytewise(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return "", ErrBinary
	}
	// Joined files have a byte order mark in the middle, and DOS ends a file with Ctrl-Z.
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "", "\x1a", "").Replace(string(data)), nil
}

// UTF8 takes text that is not UTF-8 for Windows-1252.
func UTF8(text string) string {
	if !utf8.ValidString(text) {
		text, _ = charmap.Windows1252.NewDecoder().String(text) // which has a character for every byte
	}
	return text
}
