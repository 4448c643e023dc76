package page

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A saved page starts with a line that names its form and version. Every version
// ever written must stay readable; testdata/saved has a sample of each.
const (
	htmlHeader   = "<!-- cssleuth saved page "
	treeHeader   = "cssleuth rendered page "
	savedVersion = 1
)

// ErrSaved is what [Decode] returns for a page that [Page.Save] wrote.
var ErrSaved = errors.New("this is a saved fixture, which is read as it was captured and never rendered again")

// Saved reports whether the page was read from what [Page.Save] wrote.
func (p *Page) Saved() bool { return p.saved }

// Save returns the page in a form from which [Parse] gives back the same page. A
// parsed page is its HTML in UTF-8, after a comment with its address. A rendered
// one is a list of its nodes, since parsing its HTML would change the tree.
//
// Each address that is recorded goes through redact first, unless that is nil.
func (p *Page) Save(redact func(address string) string) ([]byte, error) {
	if redact == nil {
		redact = func(address string) string { return address }
	}
	var data []byte
	if p.source != nil {
		// Without a ">", nothing in the address can end the comment.
		address := strings.ReplaceAll(strconv.Quote(redact(p.url)), ">", `\x3e`)
		data = append(fmt.Appendf(nil, "%s%d %s -->\n", htmlHeader, savedVersion, strings.TrimSpace(address+" "+p.linkCharset())), p.source...)
	} else {
		w := treeWriter{out: fmt.Appendf(nil, "%s%d\n", treeHeader, savedVersion), redact: redact}
		w.scope(p)
		data = w.out
	}
	if len(data) > MaxSize {
		return nil, fmt.Errorf("%w once saved", ErrTooLarge)
	}
	return data, nil
}

func withoutBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\ufeff")) }

func isSaved(data []byte) bool {
	data = withoutBOM(data)
	return bytes.HasPrefix(data, []byte(htmlHeader)) || bytes.HasPrefix(data, []byte(treeHeader))
}

func parseSaved(data []byte, origin Origin) (p *Page, err error) {
	first, body, _ := bytes.Cut(withoutBOM(data), []byte("\n"))
	header, isTree := strings.CutPrefix(strings.TrimSpace(string(first)), treeHeader)
	number, rest, _ := strings.Cut(strings.TrimPrefix(header, htmlHeader), " ")
	version, _ := strconv.Atoi(number)
	rest = strings.TrimSuffix(rest, " -->")
	end := strings.LastIndexByte(rest, '"') + 1
	address, unquoting := strconv.Unquote(rest[:end])
	switch {
	case version > savedVersion:
		return nil, fmt.Errorf("the saved page has version %d, newer than this cssleuth reads (%d): upgrade cssleuth", version, savedVersion)
	case version < 1, !isTree && unquoting != nil:
		return nil, damaged(1, "the header is not understood")
	case isTree:
		p, err = readTree(string(body), origin.URL)
	case len(bytes.TrimSpace(body)) == 0:
		return nil, ErrEmpty
	default:
		p, err = parseText(decoded{validUTF8(body), cmp.Or(origin.URL, address), strings.TrimSpace(rest[end:])})
	}
	if err != nil {
		return nil, err
	}
	p.saved = true
	return p, nil
}

func damaged(line int, cause string) error {
	return fmt.Errorf("the saved page is damaged at line %d (%s): restore the file, or take a new snapshot", line, cause)
}

// validUTF8 copies only text that needs mending.
func validUTF8(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	return bytes.ToValidUTF8(text, []byte("\ufffd"))
}
