package cssleuth

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"net/url"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/recipe"
)

// A Source says where a page comes from. Its JSON form holds a URL or HTML and
// cannot name a file, so a decoded request never reads from the disk.
type Source struct {
	// Name is what results call the page. The default is its URL or path.
	Name string `json:"name,omitempty"`
	// URL is the address to load. If the source has content of its own, it is only
	// the address that links are resolved against.
	URL string `json:"url,omitempty"`
	// HTML is the page's content.
	HTML string `json:"html,omitempty"`

	path   string
	read   func() ([]byte, error)
	tab    context.Context
	values map[string]string
	via    *recipe.Recipe
}

// FromURL is the page at an http or https address.
func FromURL(address string) Source { return Source{URL: address} }

// FromFile is a saved page, gzipped or not, in any encoding that a browser reads.
func FromFile(path string) Source { return sourceOf(load.File(path)) }

// FromBytes is a page held in memory, in any form that [FromFile] takes.
func FromBytes(data []byte) Source {
	return Source{read: func() ([]byte, error) { return data, nil }}
}

// FromReader is the page that r holds. The source can be used once.
func FromReader(r io.Reader) Source { return sourceOf(load.Reader(r)) }

// FromDocument is a copy of a whole goquery document as it is now. The document is
// not changed. Links are resolved against its Url, if it has one.
func FromDocument(doc *goquery.Document) Source {
	if doc == nil || doc.Selection == nil || doc.Length() == 0 {
		return FromBytes(nil)
	}
	var copied bytes.Buffer
	err := html.Render(&copied, doc.Get(0))
	source := Source{read: func() ([]byte, error) { return copied.Bytes(), err }}
	if doc.Url != nil {
		source.URL = doc.Url.String()
	}
	return source
}

// FromTab is the page that the caller's own chromedp tab shows at the time of each
// call, with its frames and shadow roots. The tab is only read: it is not reloaded,
// scrolled or closed, and a recipe's steps are not taken in it.
//
// tab is a context from chromedp.NewContext in which an action has run.
func FromTab(tab context.Context) Source { return Source{tab: tab} }

// ParseSource reads a source as a person types it: a URL, a path, or "-" for
// standard input. The text becomes its name.
func ParseSource(text string) Source { return sourceOf(load.ParseSource(text, "")) }

// WithParameters returns the source with values of its own for parameters, which win over
// [LoadOptions.Parameters]. In a batch, one address can so be read once for each row of a
// table. The values are added to its name, as in "https://shop.example/#term=kettle".
func (s Source) WithParameters(values map[string]string) Source {
	if len(values) == 0 {
		return s
	}
	query := url.Values{}
	for name, value := range values {
		query.Set(name, value)
	}
	s.Name, s.values = cmp.Or(s.Name, s.URL)+"#"+query.Encode(), maps.Clone(values)
	return s
}

// Parameters returns the values that [Source.WithParameters] gave it.
func (s Source) Parameters() map[string]string { return maps.Clone(s.values) }

// Path returns the file that the source reads, or "".
func (s Source) Path() string { return s.path }

// String returns the source's name without credentials, for messages and traces.
func (s Source) String() string { return s.internal().String() }

func (s Source) internal() load.Source {
	return load.Source{Name: s.Name, URL: s.URL, HTML: s.HTML, Path: s.path, Read: s.read, Tab: s.tab, Via: s.via}
}

func sourceOf(s load.Source) Source {
	return Source{Name: s.Name, URL: s.URL, HTML: s.HTML, path: s.Path, read: s.Read, tab: s.Tab}
}
