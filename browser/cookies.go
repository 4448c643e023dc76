package browser

import (
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// Browsers pass a cookie's name and value on as they came. net/http drops or
// requotes those with quotes, commas, spaces or letters outside ASCII, so it is
// left only the attributes and the jar.

func cookieHeader(jar http.CookieJar, address *url.URL) string {
	var pairs []string
	for _, c := range jar.Cookies(address) {
		pair := c.Value
		if c.Quoted {
			pair = `"` + pair + `"`
		}
		if c.Name != "" {
			pair = c.Name + "=" + pair
		}
		if httpguts.ValidHeaderFieldValue(pair) && !strings.Contains(pair, ";") {
			pairs = append(pairs, pair)
		}
	}
	return strings.Join(pairs, "; ")
}

func storeCookies(jar http.CookieJar, address *url.URL, header http.Header) {
	for _, line := range header.Values("Set-Cookie") {
		pair, attributes, _ := strings.Cut(line, ";")
		name, value, named := strings.Cut(pair, "=")
		if !named {
			name, value = "", pair
		}
		cookie, err := http.ParseSetCookie("name=;" + attributes)
		if err != nil {
			continue
		}
		if cookie.Name, cookie.Value = strings.Trim(name, " \t"), strings.Trim(value, " \t"); cookie.Name+cookie.Value != "" {
			jar.SetCookies(address, []*http.Cookie{cookie})
		}
	}
}
