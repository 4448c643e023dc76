package cssleuth

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/cssleuth/cssleuth/internal/load/inert"
	"github.com/cssleuth/cssleuth/page"
)

// A PortraitRequest asks for a page to show to a person.
type PortraitRequest struct {
	Source Source `json:"source"`
	LoadOptions
}

// A Portrait is a page as it was seen once.
type Portrait struct {
	// Source holds the page, and gives the same elements each time it is read. It
	// has a URL only if the page was loaded from one. [DiscoverPortrayed] learns from it.
	Source Source `json:"source"`
	// Picture is one HTML document that looks like the page, runs no script, goes
	// nowhere and asks for no other file. Each element has its index in
	// [page.Page.Elements] as the attribute data-cssleuth.
	Picture string `json:"picture"`
	// Notices says how the page was loaded, and what the picture lacks.
	Notices []string `json:"notices"`
}

// Portray loads a page as [Open] does, and draws it. The picture of a URL has styles,
// images and fonts from the network, that of a file those in the file's own folder
// tree, and that of any other source only those that it holds.
func Portray(ctx context.Context, request PortraitRequest) (*Portrait, error) {
	if err := request.check(); err != nil {
		return nil, kindError{ErrInput, err}
	}
	pages := newLoader(request.LoadOptions).concealing()
	defer pages.close()
	d := &document{source: request.Source}
	if err := d.parse(ctx); err != nil {
		return nil, err
	}
	var portrait *Portrait
	err := pages.showing(ctx, d, nil, func() (err error) {
		portrait, err = pages.portray(ctx, d)
		return err
	})
	return portrait, err
}

func (l *loader) portray(ctx context.Context, d *document) (*Portrait, error) {
	saved, err := d.page.Save(withoutCredentials)
	if err != nil {
		return nil, failf(ErrInput, "%s: %w", d.source.String(), err)
	}
	source := Source{Name: d.source.String(), HTML: string(saved)}
	var options inert.Options
	switch {
	case d.source.remote():
		source.URL, options.Fetch = withoutCredentials(d.page.URL()), l.fromSite(d)
	case d.source.path != "":
		options.Base, options.Fetch = &url.URL{Scheme: "file", Path: "/"}, fromFolder(filepath.Dir(d.source.path))
	}
	if d.tab != nil {
		source.HTML = l.withRawHTML(ctx, d, source.HTML)
		looks, err := d.tab.Looks(ctx)
		if err != nil || json.Unmarshal(looks, &options.Live) != nil {
			d.notices = append(d.notices, "the picture lacks the styles that the page's scripts made")
		}
	}
	picture, lacks := inert.Picture(ctx, d.page, options)
	return &Portrait{source, picture, append(append([]string{}, d.notices...), lacks...)}, ctx.Err()
}

// fromSite fetches a live page's files in its session.
func (l *loader) fromSite(d *document) func(context.Context, string) ([]byte, error) {
	session, unusable := l.request(d)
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
		case d.tab != nil && status != http.StatusNotFound:
			return d.tab.File(ctx, address) // It may need a login that only the browser has.
		}
		return nil, os.ErrNotExist
	}
}

// fromFolder reads file: addresses, whose root is the folder. No link leads out of it.
func fromFolder(folder string) func(context.Context, string) ([]byte, error) {
	return func(_ context.Context, link string) ([]byte, error) {
		address, err := url.Parse(link)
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
