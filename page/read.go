package page

import (
	"bytes"

	"golang.org/x/net/html"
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
	root, err := html.Parse(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return fromParsed(root, origin.URL), nil
}
