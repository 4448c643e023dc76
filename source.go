package cssleuth

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/page"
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

	path string
	read func() ([]byte, error)
	tab  context.Context
}

// FromURL is the page at an http or https address.
func FromURL(address string) Source { return Source{URL: address} }

// FromFile is a saved page, gzipped or not, in any encoding that a browser reads.
func FromFile(path string) Source {
	return Source{Name: path, path: path, read: func() ([]byte, error) { return readFile(path) }}
}

// FromBytes is a page held in memory, in any form that [FromFile] takes.
func FromBytes(data []byte) Source {
	return Source{read: func() ([]byte, error) { return data, nil }}
}

// FromReader is the page that r holds. The source can be used once.
func FromReader(r io.Reader) Source {
	return Source{read: func() ([]byte, error) { return io.ReadAll(io.LimitReader(r, page.MaxSize+1)) }}
}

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

// ParseSource reads a source as a person types it: a URL, a path, or "-" for
// standard input. The text becomes its name.
func ParseSource(text string) Source { return parseSource(text, "") }

// parseSource finds relative paths in a folder.
func parseSource(text, folder string) Source {
	scheme, _, hasScheme := strings.Cut(text, "://")
	source := FromFile(text)
	switch {
	case text == "-":
		source = FromReader(os.Stdin)
	case hasScheme && strings.EqualFold(scheme, "file"):
		if address, err := url.Parse(text); err == nil {
			source = FromFile(localPath(address))
		}
	case hasScheme && !strings.ContainsAny(scheme, `/\`):
		source = FromURL(text)
	case folder != "" && !filepath.IsAbs(text):
		source = FromFile(filepath.Join(folder, text))
	}
	source.Name = text
	return source
}

func localPath(address *url.URL) string {
	path := filepath.FromSlash(address.Path)
	if len(path) > 1 && filepath.VolumeName(path[1:]) != "" { // file:///C:/page.html
		return path[1:]
	}
	return path
}

// Path returns the file that the source reads, or "".
func (s Source) Path() string { return s.path }

func (s Source) name() string { return cmp.Or(s.Name, s.URL, "page") }

// String returns the source's name without credentials, for messages and traces.
func (s Source) String() string {
	switch s.name() {
	case s.URL:
		return withoutCredentials(s.URL)
	case "-":
		return "standard input"
	}
	return s.name()
}

func (s Source) remote() bool { return s.URL != "" && s.HTML == "" && s.read == nil && s.tab == nil }

// content returns the bytes of a source that is not remote.
func (s Source) content(ctx context.Context) ([]byte, error) {
	if s.read == nil {
		return []byte(s.HTML), nil
	}
	// A pipe can stay silent for ever, and its Read cannot be cancelled.
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = s.read()
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// readFile reads at most one byte more than a page may have.
func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, openError(path, err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("this is a folder: name a file in it")
	case info.Size() > page.MaxSize:
		return nil, page.ErrTooLarge
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = content.ReadFrom(io.LimitReader(file, page.MaxSize+1))
	return content.Bytes(), err
}

func openError(path string, err error) error {
	first, _, hasPath := strings.Cut(path, "/")
	likeHost := strings.HasPrefix(first, "www.") || strings.HasPrefix(first, "localhost") ||
		strings.Contains(strings.Trim(first, "."), ".") && (hasPath || strings.HasSuffix(first, ".com"))
	if errors.Is(err, fs.ErrNotExist) && likeHost {
		return fmt.Errorf("%w; for a web page, start with https://", withoutPath(err))
	}
	return err
}

// withoutPath drops the path from a file error, for a message that has it already.
func withoutPath(err error) error {
	if failed, ok := err.(*fs.PathError); ok { //nolint:errorlint // A wrapper's own words must stay.
		return failed.Err
	}
	return err
}
