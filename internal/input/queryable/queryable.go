// Package queryable opens a source for questions, and tells by its content
// whether it is a page, tables or the description of an API.
package queryable

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/agent/ask"
	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/lazy"
	"github.com/cssleuth/cssleuth/internal/input/openapi"
	"github.com/cssleuth/cssleuth/internal/input/tables"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/page"
)

// headSize is how much of a file tells whether it holds tables.
const headSize = 64 << 10

// Data is an open source.
type Data struct {
	Source   ask.Source
	Language string
	Notices  []string
	Close    func() error
}

// A PageOpener loads a source as a page, with notices.
type PageOpener func(load.Source) (*page.Page, []string, error)

// dataAddress matches the URLs that are tried as data first. Any other is asked for as
// a page, and again only if it is none, since a page's address may work only once.
var dataAddress = lazy.Regexp(`(?i)^[^?#]*//[^?#]*/[^?#]*(\.(json|ya?ml|jsonl|ndjson|csv|tsv|db|sqlite3?)|openapi|api-docs)/?([?#]|$)`)

// Open returns the data in a source, which must be closed.
func Open(ctx context.Context, source load.Source, options load.Options, openPage PageOpener) (data *Data, err error) {
	o := opener{source: source, loader: load.New(options)}
	defer func() {
		if data == nil || !o.keepsLoader {
			o.loader.Close()
		}
	}()
	live := source.Tab != nil || options.Session.Tab
	first := source.Remote() && dataAddress().MatchString(source.URL)
	switch {
	case live:
	case !source.Remote():
		data, err = o.local(ctx)
	case first:
		data, err = o.remote(ctx)
	}
	if data != nil || err != nil {
		return data, err
	}
	p, notices, pageErr := openPage(o.source)
	if source.Remote() && !live && !first && (errors.Is(pageErr, browser.ErrDownload) || errors.Is(pageErr, page.ErrBinary) || pageErr == nil && mayBeData(p)) {
		if data, err = o.remote(ctx); data != nil || err != nil {
			return data, err
		}
	}
	if pageErr != nil {
		return nil, pageErr
	}
	return &Data{ask.Page(p), ask.PageLanguage, notices, func() error { return nil }}, nil
}

// mayBeData reports whether a page is only a text, as a browser shows one.
func mayBeData(p *page.Page) bool {
	for _, n := range p.Elements() {
		if !slices.Contains([]string{"html", "head", "meta", "body", "pre"}, n.Data) && page.Attr(n, "class") != "json-formatter-container" {
			text := page.Text(p.Root()) // A description in JSON may have markup in it.
			return strings.HasPrefix(strings.TrimLeft(text, "[ "), "{") || strings.HasPrefix(text, "openapi:") || strings.HasPrefix(text, "swagger:")
		}
	}
	return true
}

// An opener's methods return no data and no error for what has to be a page.
type opener struct {
	source      load.Source
	loader      *load.Loader
	keepsLoader bool
}

func (o *opener) local(ctx context.Context) (*Data, error) {
	content, err := o.source.Content(ctx)
	if errors.Is(err, page.ErrTooLarge) && o.source.Path != "" { // A table file may be larger than a page.
		if head := readHead(o.source.Path); tables.Recognise(o.source.Path, head) {
			return o.tables(tables.Open(ctx, o.source.Path))
		}
	}
	o.source.Read = func() ([]byte, error) { return content, err } // A pipe can be read only once.
	if err != nil {
		return nil, ctx.Err()
	}
	return o.read(ctx, content, load.WithoutCredentials(o.source.URL))
}

func readHead(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, headSize))
	return head
}

func (o *opener) remote(ctx context.Context) (*Data, error) {
	o.loader.Know(o.source.URL)
	reply, err := o.loader.Call(ctx, o.source.URL)
	if err != nil || reply.Status != http.StatusOK || strings.HasPrefix(strings.TrimSpace(reply.Body), "<") {
		return nil, ctx.Err() // The page's loader may have a login, and words the failure.
	}
	if !strings.Contains(reply.Body, "\x00") { // A database would not survive a change of length.
		reply.Body = o.loader.Conceal(reply.Body)
	}
	data, err := o.read(ctx, []byte(reply.Body), reply.URL)
	if data != nil {
		if table, ok := data.Source.(*tables.Source); ok {
			table.Doubt(o.loader.Redact(openapi.Doubt(reply, table.Records())))
		}
	}
	return data, err
}

func (o *opener) read(ctx context.Context, content []byte, home string) (*Data, error) {
	name := o.source.String()
	if o.source.Remote() {
		name, _, _ = strings.Cut(name, "?")
	}
	switch {
	case openapi.Recognise(content):
		return o.api(ctx, content, home)
	case !tables.Recognise(name, content[:min(len(content), headSize)]):
		return nil, nil //nolint:nilnil // It is a page.
	case isPlainFile(o.source.Path): // A database may have a journal beside it.
		return o.tables(tables.Open(ctx, o.source.Path))
	case len(content) >= page.MaxSize:
		return nil, fault.Errorf(fault.ErrInput, "%s has %d MB or more: save it as a file, and name that", name, page.MaxSize>>20)
	}
	return o.tables(tables.Read(ctx, name, content))
}

func isPlainFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func (o *opener) tables(source *tables.Source, err error) (*Data, error) {
	if err != nil {
		return nil, fault.Wrap(fault.ErrInput, err)
	}
	return &Data{Source: source, Language: tables.Language, Close: source.Close}, nil
}

func (o *opener) api(ctx context.Context, document []byte, home string) (*Data, error) {
	if o.loader.Unusable != nil {
		return nil, o.loader.Unusable
	}
	api, err := openapi.Read(document, home, o.loader)
	if err != nil {
		return nil, fault.Errorf(fault.ErrInput, "%s: %w", o.source.String(), err)
	}
	data := &Data{Source: api, Language: openapi.Language, Close: func() error { o.loader.Close(); return nil }}
	session := o.loader.Session
	// A site's document is not the user's word on where credentials may go.
	if o.source.Remote() && api.Origin() != browser.Origin(o.source.URL) && api.Origin() != browser.Origin(session.Origin) {
		api.Loader = o.loader.Anonymous()
		notice := fmt.Sprintf("the document places the API at another origin, %s", api.Origin())
		if session.HasCredentials() || session.CookieFile != "" {
			notice += ", which is sent no headers, password or cookies unless you name it" + fault.Cite(ctx, fault.Origin)
		}
		data.Notices = append(data.Notices, notice)
	}
	o.keepsLoader = true
	return data, nil
}
