package page

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
)

// MaxSize is the largest page, in bytes, before and after decompression.
const MaxSize = 64 << 20

// Errors for input that is not a page. Test for them with errors.Is.
var (
	ErrEmpty    = errors.New("the page is empty")
	ErrBinary   = errors.New("the input is not HTML")
	ErrTooLarge = errors.New("the page is larger than the limit of 64 MB")
)

// Origin says where a page's bytes came from. Both parts are optional.
type Origin struct {
	// URL is the address that links are resolved against.
	URL string
	// ContentType is the HTTP header, which may name the encoding.
	ContentType string
}

// Parse makes a page of anything that Decode accepts, or that [Page.Save] wrote.
// Where elements nest deeper than 512, some become siblings, much as in a
// browser. The page may keep data, which the caller must not change afterwards.
func Parse(data []byte, origin Origin) (*Page, error) {
	data, err := unpacked(data)
	if err != nil {
		return nil, err
	}
	if isSaved(data) {
		return parseSaved(data, origin)
	}
	return parseHTML(data, origin)
}

func parseHTML(data []byte, origin Origin) (*Page, error) {
	text, err := decode(data, origin)
	if err != nil {
		return nil, err
	}
	return parseText(text)
}

func parseText(text decoded) (*Page, error) {
	root, flattened, err := parseTree(text.html)
	if err != nil {
		return nil, err
	}
	p := fromParsed(root, text.address)
	p.source, p.charset, p.edits.flattened = text.html, text.charset, flattened
	return p, nil
}

// Read is Parse for a stream. It reads at most one byte more than MaxSize.
func Read(r io.Reader, origin Origin) (*Page, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil {
		return nil, fmt.Errorf("reading the page: %w", err)
	}
	return Parse(data, origin)
}

// Decode returns a page's HTML as UTF-8 without a byte order mark. The input
// may be gzipped, an MHTML archive, and in any encoding that a browser reads.
// Input that is UTF-8 already is not copied: the result is a part of data.
//
// A byte order mark decides first, then origin.ContentType, unless it claims UTF-8
// for text that is not. Without those, text that reads as UTF-8 is UTF-8, because
// saving a page often converts it and keeps its <meta>. Other text follows its
// <meta>, and failing that is guessed. XHTML and MHTML are rewritten as HTML.
//
// What [Page.Save] wrote is refused with [ErrSaved], so that it is never rendered again.
func Decode(data []byte, origin Origin) ([]byte, error) {
	data, err := unpacked(data)
	if err != nil {
		return nil, err
	}
	if isSaved(data) {
		return nil, ErrSaved
	}
	text, err := decode(data, origin)
	return text.html, err
}

func unpacked(data []byte) ([]byte, error) {
	if len(data) > MaxSize {
		return nil, ErrTooLarge
	}
	return gunzip(data)
}

// decoded is a page's HTML in UTF-8, with where and how it came.
type decoded struct {
	html    []byte
	address string
	charset string // "" for UTF-8
}

func decode(data []byte, origin Origin) (decoded, error) {
	if isMHTML(data) {
		text, recorded, err := unpackMHTML(data)
		return decoded{html: text, address: cmp.Or(origin.URL, recorded)}, err
	}
	return decodeText(data, origin)
}

func decodeText(data []byte, origin Origin) (text decoded, err error) {
	text.address = origin.URL
	wide := wideEncoding(data)
	if wide != nil {
		if data, err = wide.NewDecoder().Bytes(data); err != nil {
			return text, err
		}
	}
	if err := checkText(data); err != nil {
		return text, err
	}
	var from encoding.Encoding
	if wide == nil {
		if data, from, err = toUTF8(data, origin.ContentType); err != nil {
			return text, err
		}
	}
	text.charset = nameOf(from)
	// Either of these before the doctype would push the head into the body.
	data = bytes.TrimLeft(data, "\ufeff\x00")
	if len(bytes.TrimSpace(data)) == 0 {
		return text, ErrEmpty
	}
	text.html = fromXHTML(data, origin.ContentType)
	return text, nil
}
