package load

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A Source is a URL to load, or content: HTML, what Read gives, or the page in a chromedp Tab.
type Source struct {
	Name, URL, HTML string
	// Path is the file that Read reads, if any.
	Path string
	Read func() ([]byte, error)
	Tab  context.Context
	// Run is set in a batch with parameters.
	Run *Run
	// Via is the recipe whose link led here, and in whose session the page is loaded.
	Via *recipe.Recipe
	// Linked is true if the caller did not name the page, so that the caller's steps and open tab are not for it.
	Linked bool
}

// A Run is the values that a source is read with, and the recipe with them filled in, or why there is none.
type Run struct {
	Values map[string]string
	Recipe *recipe.Recipe
	Err    error
}

// URL is the page at an address.
func URL(address string) Source { return Source{URL: address} }

// File is a saved page.
func File(path string) Source {
	return Source{Name: path, Path: path, Read: func() ([]byte, error) { return ReadFile(path) }}
}

// Reader is the page that r holds. The source can be used once.
func Reader(r io.Reader) Source {
	return Source{Read: func() ([]byte, error) { return io.ReadAll(io.LimitReader(r, page.MaxSize+1)) }}
}

// ParseSource reads a URL, a path, or "-" for standard input. It finds relative paths in a folder.
func ParseSource(text, folder string) Source {
	scheme, _, hasScheme := strings.Cut(text, "://")
	source := File(text)
	switch {
	case text == "-":
		source = Reader(os.Stdin)
	case hasScheme && strings.EqualFold(scheme, "file"):
		if address, err := weburl.Parse(text); err == nil {
			source = File(localPath(address))
		}
	case hasScheme && !strings.ContainsAny(scheme, `/\`):
		source = URL(text)
	case folder != "" && !filepath.IsAbs(text):
		source = File(filepath.Join(folder, text))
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

// Label is what results call the page. An address is masked.
func (s Source) Label() string { return s.named(Masked) }

// String returns the source's name without credentials, for messages and traces.
func (s Source) String() string {
	if s.Name == "-" {
		return "standard input"
	}
	return s.named(WithoutCredentials)
}

func (s Source) named(hide func(address string) string) string {
	name := cmp.Or(s.Name, s.URL, "page")
	if name == s.URL || s.Path == "" && strings.Contains(name, "://") || s.lacksScheme() {
		return hide(name)
	}
	return name
}

// lacksScheme reports whether a path is no file's, and may be an address with credentials.
func (s Source) lacksScheme() bool {
	login, _, hasLogin := strings.Cut(s.Path[len(filepath.VolumeName(s.Path)):], "@")
	if !strings.Contains(s.Path, "?") && (!hasLogin || !strings.Contains(login, ":")) {
		return false
	}
	_, err := os.Stat(s.Path)
	return err != nil
}

// Remote reports whether the page has to be asked for at its URL.
func (s Source) Remote() bool { return s.URL != "" && s.HTML == "" && s.Read == nil && s.Tab == nil }

// Content returns the bytes of a source that is not remote.
func (s Source) Content(ctx context.Context) ([]byte, error) {
	if s.Read == nil {
		return []byte(s.HTML), nil
	}
	// A pipe can stay silent for ever, and its Read cannot be cancelled.
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = s.Read()
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// ReadInput is ReadFile for a file that is not a page, such as a task.
func ReadInput(path string) ([]byte, error) {
	data, err := ReadFile(path)
	if errors.Is(err, page.ErrTooLarge) || len(data) > page.MaxSize {
		return nil, inputTooLarge{}
	}
	return data, err
}

type inputTooLarge struct{}

func (inputTooLarge) Unwrap() error { return page.ErrTooLarge }

func (inputTooLarge) Error() string {
	return fmt.Sprintf("the file is larger than the limit of %d MB: check that it is the right one", page.MaxSize>>20)
}

// ReadFile reads at most one byte more than a page may have.
func ReadFile(path string) ([]byte, error) {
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
	likeHost := strings.HasPrefix(first, "www.") ||
		strings.Contains(strings.Trim(first, "."), ".") && (hasPath || strings.HasSuffix(first, ".com"))
	switch {
	case !errors.Is(err, fs.ErrNotExist):
	case isLoopback(first): // a server on this machine seldom has a certificate
		return fmt.Errorf("%w; for a web page, start with http://", WithoutPath(err))
	case likeHost:
		return fmt.Errorf("%w; for a web page, start with https://", WithoutPath(err))
	}
	return err
}

func isLoopback(hostAndPort string) bool {
	host := strings.ToLower((&url.URL{Host: hostAndPort}).Hostname())
	address, err := netip.ParseAddr(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || err == nil && (address.IsLoopback() || address.IsUnspecified())
}

// WithoutPath drops the path from a file error, for a message that has it already.
func WithoutPath(err error) error {
	if failed, ok := err.(*fs.PathError); ok { //nolint:errorlint // A wrapper's own words must stay.
		return failed.Err
	}
	return err
}
