package weburl

import "strings"

// resolvePlain resolves the links that the standard would only append to something, which
// are nearly all, at a fraction of the parser's cost. It returns "" for the others.
func (u *URL) resolvePlain(link string) string {
	if link == "" || !isPlain(link) {
		return ""
	}
	rest, absolute := strings.CutPrefix(link, "https://")
	if !absolute {
		rest, absolute = strings.CutPrefix(link, "http://")
	}
	first, _, hasPath := strings.Cut(rest, "/")
	switch {
	case absolute && hasPath && isPlainHost(first):
		return link
	case absolute, !u.IsWeb(), strings.HasPrefix(link, "//"):
		return ""
	case link[0] == '/':
		return u.root + link
	case strings.IndexByte(".%?#", link[0]) >= 0, strings.Contains(first, ":"):
		return ""
	}
	return u.folder + link
}

// isPlain reports whether a link has nothing to escape and no segment such as "..".
func isPlain(link string) bool {
	for i := range len(link) {
		switch c := link[i]; c {
		case '"', '\'', '<', '>', '\\', '^', '`', '{', '|', '}':
			return false
		case '/':
			if next := link[i+1:]; strings.HasPrefix(next, ".") || strings.HasPrefix(next, "%2") {
				return false
			}
		default:
			if c <= ' ' || c > '~' {
				return false
			}
		}
	}
	return true
}

// isPlainHost leaves ports, IP addresses and international names to the parser.
func isPlainHost(host string) bool {
	last := host[strings.LastIndexByte(host, '.')+1:]
	return last != "" && last[0] >= 'a' && !strings.Contains(host, "xn--") &&
		!strings.ContainsFunc(host, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '.' && r != '-' })
}
