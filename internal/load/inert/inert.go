// Package inert draws a page as one HTML document that looks like it and does nothing:
// it runs no script, goes nowhere and asks for no other file.
//
// Each element carries its index in [page.Page.Elements] as data-cssleuth. A link has
// its address in data-cssleuth-href, and an image in data-cssleuth-src.
package inert

import (
	"context"
	"net/url"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/page"
)

// Options say what a picture may use besides the page's tree.
type Options struct {
	// Fetch, if set, returns a style sheet, an image or a font. It is called concurrently.
	Fetch func(ctx context.Context, address string) ([]byte, error)
	// Base, if set, is what their addresses are resolved against, in place of the page's.
	Base *url.URL
	// Live, if set, is what the browser knew.
	Live *Live
}

// Live is what a browser knows of the looks of a document or shadow root, and its tree
// does not say. A key is a tag name and a count of earlier such tags, as in "style 0".
type Live struct {
	// Rules has the content of each style sheet that a script has changed.
	Rules map[string]string `json:"rules"`
	// Adopted has the sheets that belong to no element.
	Adopted []string `json:"adopted"`
	// Images has the address that each image chose among its sources.
	Images map[string]string `json:"images"`
	// Inner is by the host of a frame or shadow root.
	Inner map[string]*Live `json:"inner"`
}

// Picture returns the document, and notices about what it lacks.
func Picture(ctx context.Context, p *page.Page, options Options) (document string, notices []string) {
	ctx, cancel := context.WithTimeout(ctx, fetchTime)
	defer cancel()
	d := &drawing{Options: options, numbers: map[*html.Node]int{}, files: newFiles()}
	for number, n := range p.Elements() {
		d.numbers[n] = number
	}
	// Drawing shows which files are wanted, and a style sheet may want more.
	for {
		d.files.rewind()
		document = d.document(p, options.Live)
		if !d.files.fetchWanted(ctx, options.Fetch) {
			return document, d.files.notices()
		}
	}
}

// A drawing is one call of Picture.
type drawing struct {
	Options
	numbers map[*html.Node]int
	files   *files
}

// A resolver makes an address absolute.
type resolver func(string) string

func against(address string) resolver {
	return weburl.New(address).Resolve
}
