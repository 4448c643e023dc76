package browser

import (
	"net/http"
	"regexp"
	"strings"
	"sync"

	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/page"
)

// promptRefresh matches a refresh, as HTML writes it, that waits a second at most.
// A page that waits longer is meant to be read.
var promptRefresh = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)^\s*(?:0*[01](?:\.[\d.]*)?|\.[\d.]*)(?:\s*[;,]|\s)\s*(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.*))`)
})

// refreshTarget returns the other page that an answer sends a browser on to at once, or nil.
func refreshTarget(address *weburl.URL, header http.Header, p *page.Page) *weburl.URL {
	if target := parseRefresh(header.Get("Refresh"), address, address); target != nil {
		return target
	}
	refreshes, _ := p.Select(`meta[http-equiv="refresh" i]:not(noscript *)`) // The selectors are valid.
	if len(refreshes) == 0 {
		return nil
	}
	base := address
	if bases, _ := p.Select("base[href]"); len(bases) > 0 {
		if named := address.Join(page.Attr(bases[0], "href")); named.IsWeb() {
			base = named
		}
	}
	for _, meta := range refreshes {
		if target := parseRefresh(page.Attr(meta, "content"), base, address); target != nil {
			return target
		}
	}
	return nil
}

func parseRefresh(content string, base, current *weburl.URL) *weburl.URL {
	if content == "" {
		return nil
	}
	match := promptRefresh().FindStringSubmatch(content)
	if match == nil {
		return nil
	}
	link := strings.Join(match[1:], "")
	if target := base.Join(link); link != "" && target.IsWeb() && documentAddress(target) != documentAddress(current) {
		return target
	}
	return nil
}

func documentAddress(address *weburl.URL) string {
	document, _, _ := strings.Cut(address.String(), "#")
	return document
}
