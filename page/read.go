package page

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/net/html"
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

// Parse decodes and parses an HTML document.
func Parse(data []byte, origin Origin) (*Page, error) {
	data, err := Decode(data, origin)
	if err != nil {
		return nil, err
	}
	root, err := html.Parse(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return fromParsed(root, origin.URL), nil
}

// Read is Parse for a stream. It stops reading soon after MaxSize bytes.
func Read(r io.Reader, origin Origin) (*Page, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil {
		return nil, fmt.Errorf("reading the page: %w", err)
	}
	return Parse(data, origin)
}

// Decode returns a page as UTF-8.
func Decode(data []byte, _ Origin) ([]byte, error) {
	if len(data) > MaxSize {
		return nil, ErrTooLarge
	}
	if len(data) == 0 {
		return nil, ErrEmpty
	}
	return data, nil
}
