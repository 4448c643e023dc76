package crawl

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strings"
	"time"

	"golang.org/x/net/html/charset"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/page"
)

const (
	// largestSitemap is the protocol's limit, once unpacked.
	largestSitemap = 50 << 20
	// deepestIndex is more than the protocol allows, since sites do nest indexes.
	deepestIndex = 4
)

// IsSitemap reports whether a file that starts with these bytes is meant as a sitemap.
func IsSitemap(start []byte) bool {
	return isGzip(start) || bytes.Contains(start, []byte("<urlset")) || bytes.Contains(start, []byte("<sitemapindex")) ||
		bytes.Contains(start, []byte(`"http://www.sitemaps.org/schemas/sitemap/`))
}

func isGzip(data []byte) bool { return bytes.HasPrefix(data, []byte("\x1f\x8b")) }

// Sitemap yields the pages of a sitemap, or of each sitemap of an index, in order and each
// once. An error is the last thing yielded.
func Sitemap(ctx context.Context, source load.Source, options load.Options, retries int) iter.Seq2[load.Source, error] {
	return func(yield func(load.Source, error) bool) {
		pages := load.New(options)
		defer pages.Close()
		w := sitemapWalk{pages: pages, site: source.URL, seen: map[[16]byte]bool{}, yield: yield, crawl: New(Options{
			Concurrency: 1, PerHost: 1, Retries: retries, Backoff: 500 * time.Millisecond,
		})}
		if err := w.read(ctx, source, 0); err != nil && !errors.Is(err, errLeft) {
			yield(load.Source{}, err)
		}
	}
}

var errLeft = errors.New("the loop was left")

type sitemapWalk struct {
	pages *load.Loader
	crawl *Crawl
	// site is the first sitemap's address, or "" if that is a file, which the user vouches for.
	site  string
	seen  map[[16]byte]bool // digests of addresses
	yield func(load.Source, error) bool
}

func (w *sitemapWalk) read(ctx context.Context, source load.Source, depth int) error {
	data, err := w.content(ctx, source)
	if err != nil {
		return err
	}
	addresses, isIndex, err := parseSitemap(data)
	if err == nil && isIndex && depth == deepestIndex {
		err = fmt.Errorf("indexes are nested more than %d deep: name one of the sitemaps", deepestIndex)
	}
	if err != nil {
		return fault.Errorf(fault.ErrInput, "%s: %w", source, err)
	}
	for _, address := range addresses {
		if source.URL != "" && !weburl.New(address).IsWeb() {
			address = weburl.New(load.WithoutCredentials(source.URL)).Resolve(address)
		}
		key := shortDigest(address)
		if w.seen[key] {
			continue
		}
		w.seen[key] = true
		listed, refusal := load.Source{Name: address, URL: withCredentialsOf(w.site, address)}, w.refusal(address)
		switch {
		case isIndex && refusal != nil:
			return fault.Errorf(fault.ErrInput, "%s: %w", listed, refusal)
		case isIndex:
			if err := w.read(ctx, listed, depth+1); err != nil {
				return err
			}
			continue
		case refusal != nil: // The page gets a result that says so.
			listed.Read = func() ([]byte, error) { return nil, refusal }
		}
		if !w.yield(listed, nil) {
			return errLeft
		}
	}
	return nil
}

func (w *sitemapWalk) refusal(address string) error {
	switch parsed := weburl.New(address); {
	case !parsed.IsWeb():
		return errors.New("the sitemap's entry is not an http or https address")
	case w.site != "" && !sameSite(w.site, parsed.Parts()):
		return errors.New("it is not on the sitemap's site: to allow that, save the sitemap and give the file")
	}
	return nil
}

func (w *sitemapWalk) content(ctx context.Context, source load.Source) (data []byte, err error) {
	if source.Read != nil {
		if data, err = source.Read(); err != nil {
			return nil, fault.Wrap(fault.ErrInput, err)
		}
		return data, nil
	} else if !source.Remote() {
		return []byte(source.HTML), nil
	}
	err = w.crawl.Queue(source.URL).Run(ctx, func() string { return source.URL }, func() (err error) {
		var status int
		if status, data, err = w.pages.Download(ctx, source); err == nil && status >= http.StatusMultipleChoices {
			err = fault.Wrap(fault.ErrUnreachable, &browser.StatusError{URL: load.Masked(source.URL), Code: status})
		}
		return err
	})
	return data, w.pages.RedactError(source, err)
}

// parseSitemap reads the protocol's XML, or its plain form of one address on each line.
func parseSitemap(data []byte) (addresses []string, isIndex bool, err error) {
	const advice = "give the address of a sitemap, such as /sitemap.xml"
	if isGzip(data) {
		unpacked, err := gzip.NewReader(bytes.NewReader(data))
		if err == nil {
			data, err = io.ReadAll(io.LimitReader(unpacked, largestSitemap+1))
		}
		if err != nil {
			return nil, false, fmt.Errorf("it cannot be unpacked: %w", err)
		}
	}
	if len(data) > largestSitemap || len(data) == page.MaxSize {
		return nil, false, errors.New("it is too large for a sitemap: split it")
	}
	if data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff"))); !bytes.HasPrefix(data, []byte("<")) {
		lines := bufio.NewScanner(bytes.NewReader(data))
		for lines.Scan() {
			if line := strings.TrimSpace(lines.Text()); weburl.New(line).IsWeb() {
				addresses = append(addresses, line)
			} else if line != "" && line[0] != '#' {
				return nil, false, errors.New("it is neither XML nor a list of addresses: " + advice)
			}
		}
		return addresses, false, lines.Err()
	}
	var document struct {
		XMLName  xml.Name
		Pages    []sitemapEntry `xml:"url"`
		Sitemaps []sitemapEntry `xml:"sitemap"`
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader, decoder.Strict = charset.NewReaderLabel, false // Sites leave & unescaped.
	err = decoder.Decode(&document)
	if kind := document.XMLName.Local; kind != "urlset" && kind != "sitemapindex" {
		return nil, false, errors.New("it is not a sitemap: " + advice)
	} else if err != nil {
		return nil, false, fmt.Errorf("the sitemap is broken or cut off: %w", err)
	}
	entries := document.Pages
	if isIndex = document.XMLName.Local == "sitemapindex"; isIndex {
		entries = document.Sitemaps
	}
	for _, entry := range entries {
		if address := strings.TrimSpace(entry.Address); address != "" {
			addresses = append(addresses, address)
		}
	}
	return addresses, isIndex, nil
}

type sitemapEntry struct {
	Address string `xml:"loc"`
}

func shortDigest(address string) [16]byte {
	sum := sha256.Sum256([]byte(address))
	return [16]byte(sum[:16])
}
