// Package weburl reads addresses and links as browsers do, by the WHATWG URL standard.
// net/url refuses or rewrites many that work on the web, such as "/50%-off" and "\img\a.png".
package weburl

import (
	"errors"
	"net/url"
	"strings"
	"sync"
	"unicode/utf8"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/cssleuth/cssleuth/internal/base/lazy"
)

// Chromium also escapes these two in paths.
var parser = sync.OnceValue(func() whatwg.Parser {
	return whatwg.NewParser(whatwg.WithPathPercentEncodeSet(whatwg.PathPercentEncodeSet.Set('^', '|')))
})

// errInvalid does not quote the address, which may hold a password.
var errInvalid = errors.New("not a valid URL")

// A URL is an absolute address. It is safe for concurrent use, and nil stands for none.
type URL struct {
	parsed *whatwg.Url
	// root and folder are what a plain link is appended to. Only http and https have them.
	root, folder string
}

// New returns nil if the address is relative or not valid.
func New(address string) *URL {
	if strings.Contains(address, "@") { // A password is not kept.
		return absolute(address)
	}
	return recent.Get(address, absolute)
}

// recent saves parsing a page's address again at each stage of its load.
var recent lazy.Recent[*URL]

func absolute(address string) *URL { return (*URL)(nil).Join(address) }

// Join returns where a link leads from u, or nil.
func (u *URL) Join(link string) *URL {
	parsed := u.parse(link)
	if parsed == nil {
		return nil
	}
	parsed.SearchParams() // The library would fill this in on first use, without a lock.
	joined := &URL{parsed: parsed}
	if scheme := parsed.Scheme(); scheme == "http" || scheme == "https" {
		path := parsed.Pathname()
		address, _, _ := strings.Cut(parsed.Href(true), "?")
		joined.root = strings.TrimSuffix(address, path)
		joined.folder = joined.root + path[:strings.LastIndexByte(path, '/')+1]
	}
	return joined
}

// Resolve is Join for the text alone, and much faster. It returns "" where Join returns nil.
func (u *URL) Resolve(link string) string {
	if whole := u.resolvePlain(link); whole != "" {
		return whole
	}
	if parsed := u.parse(link); parsed != nil {
		return parsed.String()
	}
	return ""
}

func (u *URL) parse(link string) *whatwg.Url {
	var base *whatwg.Url
	if u != nil {
		base = u.parsed
	}
	if !utf8.ValidString(link) { // as in a Location header in a legacy encoding
		link = escapeHigh(link)
	}
	parsed, err := parser().BasicParser(link, base, nil, whatwg.NoState)
	if err != nil {
		return nil
	}
	return parsed
}

func escapeHigh(text string) string {
	const hex = "0123456789ABCDEF"
	var escaped []byte
	for _, c := range []byte(text) {
		if c < utf8.RuneSelf {
			escaped = append(escaped, c)
		} else {
			escaped = append(escaped, '%', hex[c>>4], hex[c&15])
		}
	}
	return string(escaped)
}

// String returns the address as a browser writes it.
func (u *URL) String() string {
	if u == nil {
		return ""
	}
	return u.parsed.String()
}

// IsWeb reports whether the scheme is http or https.
func (u *URL) IsWeb() bool { return u != nil && u.root != "" }

// Path returns the path as it is sent, which a [url.URL] cannot always hold.
func (u *URL) Path() string { return u.parsed.Pathname() }

// Parts returns the address in the standard library's form.
func (u *URL) Parts() *url.URL {
	p := u.parsed
	parts := &url.URL{
		Scheme: p.Scheme(), Host: p.Host(), Path: unescape(p.Pathname()), RawPath: p.Pathname(),
		RawQuery: p.Query(), ForceQuery: p.Query() == "" && strings.HasSuffix(p.Href(true), "?"),
		Fragment: unescape(p.Fragment()), RawFragment: p.Fragment(),
	}
	switch {
	case p.OpaquePath():
		parts.Opaque, parts.Path, parts.RawPath = p.Pathname(), "", ""
	case p.Password() != "":
		parts.User = url.UserPassword(unescape(p.Username()), unescape(p.Password()))
	case p.Username() != "":
		parts.User = url.User(unescape(p.Username()))
	}
	return parts
}

// Parse is [url.Parse] for an absolute address that a browser would take.
func Parse(address string) (*url.URL, error) {
	u := New(address)
	if u == nil {
		return nil, errInvalid
	}
	return u.Parts(), nil
}

// WithUserOf returns the address with the user name and password of another, or with none for nil.
func (u *URL) WithUserOf(other *URL) string {
	var name, password string
	if other != nil {
		name, password = other.parsed.Username(), other.parsed.Password()
	}
	changed := u.parsed.Clone()
	changed.SetUsername(name)
	changed.SetPassword(password)
	return changed.String()
}

// unescape takes a percent sign that starts no escape as itself.
func unescape(text string) string {
	first, rest, found := strings.Cut(text, "%")
	if !found {
		return text
	}
	plain := []byte(first)
	for part := range strings.SplitSeq(rest, "%") {
		digits := part[:min(len(part), 2)]
		if c, err := url.PathUnescape("%" + digits); err == nil {
			plain = append(append(plain, c...), part[2:]...)
		} else {
			plain = append(append(plain, '%'), part...)
		}
	}
	return string(plain)
}
