package page

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/text/encoding"

	"github.com/cssleuth/cssleuth/internal/base/weburl"
)

// Resolve makes a link absolute as a browser does, against <base> and the page's
// address. A saved page has no address, so its canonical link stands in. With none
// of these a relative link comes back as it is, as does one that is not valid.
func (p *Page) Resolve(link string) string {
	if whole := p.base().Resolve(link); whole != "" {
		if from := p.queryEncoding(link); from != nil && strings.HasPrefix(whole, "http") {
			return p.base().Resolve(withQueryIn(from, link))
		}
		return whole
	}
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\r' || r == '\t' {
			return -1
		}
		return r
	}, strings.TrimSpace(link))
}

// queryEncoding returns the legacy encoding in which the site expects a link's query,
// or nil if that makes no difference.
func (p *Page) queryEncoding(link string) encoding.Encoding {
	if !hasWideQuery(link) {
		return nil
	}
	return legacyEncoding(p.charset)
}

func hasWideQuery(link string) bool {
	_, query, _ := strings.Cut(link, "?")
	return strings.ContainsFunc(query, func(r rune) bool { return r >= utf8.RuneSelf })
}

// withQueryIn escapes what is not ASCII in a link's query. A character that the encoding
// lacks goes as a character reference.
func withQueryIn(to encoding.Encoding, link string) string {
	link, fragment, hasFragment := strings.Cut(link, "#")
	before, query, hasQuery := strings.Cut(link, "?")
	if hasQuery {
		encoder, out := encoding.HTMLEscapeUnsupported(to.NewEncoder()), []byte(before+"?")
		for _, r := range query {
			text := string(r)
			if r >= utf8.RuneSelf {
				text, _ = encoder.String(text) // Nothing is unsupported.
				text = url.QueryEscape(text)
			}
			out = append(out, text...)
		}
		link = string(out)
	}
	if hasFragment {
		link += "#" + fragment
	}
	return link
}

// linkCharset returns the page's charset if a link may depend on it, so that other
// pages are saved in a form that earlier releases read.
func (p *Page) linkCharset() string {
	if legacyEncoding(p.charset) == nil {
		return ""
	}
	for n := range p.root.Descendants() {
		if slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return hasWideQuery(a.Val) }) {
			return p.charset
		}
	}
	return ""
}

func (p *Page) findBase() *weburl.URL {
	first := func(css, attribute string) string {
		if found, _ := p.Select(css); len(found) > 0 {
			return Attr(found[0], attribute)
		}
		return ""
	}
	address := p.url
	if address == "" {
		address = first(`link[rel="canonical"]`, "href")
	}
	if address == "" {
		address = first(`meta[property="og:url"]`, "content")
	}
	base := weburl.New(address)
	href := first("base[href]", "href")
	if href == "" {
		return base
	}
	declared := base.Join(href)
	if scheme, _, _ := strings.Cut(declared.String(), ":"); scheme == "data" || scheme == "javascript" {
		return base
	}
	return cmp.Or(declared, base)
}
