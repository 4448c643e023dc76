package page

import (
	"cmp"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/weburl"
)

// Resolve makes a link absolute as a browser does, against <base> and the page's
// address. A saved page has no address, so its canonical link stands in. With none
// of these a relative link comes back as it is, as does one that is not valid.
func (p *Page) Resolve(link string) string {
	if whole := p.base().Resolve(link); whole != "" {
		return whole
	}
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\r' || r == '\t' {
			return -1
		}
		return r
	}, strings.TrimSpace(link))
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
