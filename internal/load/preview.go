package load

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/internal/load/inert"
	"github.com/cssleuth/cssleuth/internal/load/sent"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A Preview is a page as it was seen once, and a picture of it that is safe to show.
type Preview struct {
	Source  Source
	Picture string
	Notices []string
}

// Preview loads a source and draws it. It takes the steps of the recipe, which may be nil.
func (l *Loader) Preview(ctx context.Context, source Source, r *recipe.Recipe) (preview *Preview, err error) {
	d := &Document{Source: source, Extends: r}
	if err := d.Parse(ctx); err != nil {
		return nil, err
	}
	err = l.Showing(ctx, d, Wanted{}, func() (err error) {
		preview, err = l.draw(ctx, d)
		return err
	})
	return preview, err
}

func (l *Loader) draw(ctx context.Context, d *Document) (*Preview, error) {
	// A preview is saved unasked, and so does without the page's own tokens too.
	l.secrets.addPage(d.Page)
	var saved []byte
	shown, err := l.secrets.redactPage(d.Page)
	if err == nil {
		saved, err = shown.Save(WithoutCredentials)
	}
	if err != nil {
		return nil, fault.Errorf(fault.ErrInput, "%s: %w", d.Source.String(), err)
	}
	source := Source{Name: d.Source.String(), HTML: string(saved)}
	var options inert.Options
	switch {
	case d.Source.Remote():
		source.URL, options.Fetch = WithoutCredentials(d.Page.URL()), l.fromSite(ctx, d)
	case d.Source.Path != "":
		options.Base, options.Fetch = &url.URL{Scheme: "file", Path: "/"}, fromFolder(filepath.Dir(d.Source.Path))
	}
	if d.Tab != nil {
		source.HTML = l.withRawHTML(ctx, d, source.HTML)
		looks, err := d.Tab.Looks(ctx)
		if err != nil || json.Unmarshal(looks, &options.Live) != nil {
			d.Notices = append(d.Notices, "the picture lacks the styles that the page's scripts made")
		}
	}
	picture, lacks := inert.Picture(ctx, shown, options)
	return &Preview{source, picture, append(append([]string{}, d.Notices...), lacks...)}, ctx.Err()
}

// fromSite fetches a live page's files in its session.
func (l *Loader) fromSite(ctx context.Context, d *Document) func(context.Context, string) ([]byte, error) {
	session, unusable := l.Request(ctx, d)
	return func(ctx context.Context, address string) ([]byte, error) {
		if unusable != nil {
			return nil, unusable
		}
		request := session
		request.URL = address
		status, body, err := l.chromium.Get(ctx, request)
		switch {
		case err != nil, status == http.StatusOK && !strings.HasPrefix(http.DetectContentType(body), "text/html"):
			return body, err
		case d.Tab != nil && status != http.StatusNotFound:
			return d.Tab.File(ctx, address) // It may need a login that only the browser has.
		}
		return nil, os.ErrNotExist
	}
}

// fromFolder reads file: addresses, whose root is the folder. No link leads out of it.
func fromFolder(folder string) func(context.Context, string) ([]byte, error) {
	return func(_ context.Context, link string) ([]byte, error) {
		address, err := weburl.Parse(link)
		if err != nil || address.Scheme != "file" || address.Host != "" {
			return nil, os.ErrNotExist
		}
		root, err := os.OpenRoot(folder)
		if err != nil {
			return nil, err
		}
		defer func() { _ = root.Close() }()
		name := strings.TrimPrefix(address.Path, "/")
		if info, err := root.Stat(name); err != nil || !info.Mode().IsRegular() { // A pipe would never open.
			return nil, os.ErrNotExist
		}
		file, err := root.Open(name)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		return io.ReadAll(io.LimitReader(file, page.MaxSize))
	}
}

// withRawHTML adds to a live page's saved form what the server sent, if that may do instead.
func (l *Loader) withRawHTML(ctx context.Context, d *Document, saved string) string {
	raw := l.Raw(ctx, d)
	if raw == nil {
		return saved
	}
	l.secrets.addPage(raw)
	content, err := raw.Save(WithoutCredentials)
	if err != nil {
		return saved
	}
	return sent.Attach(saved, []byte(l.secrets.redact(string(content))))
}
