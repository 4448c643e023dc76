package load

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
)

// A Reply is what a plain request was answered with.
type Reply struct {
	// URL is the address that answered, after any redirects.
	URL    string
	Status int
	Header http.Header
	Body   string
}

const acceptJSON = "application/json, */*;q=0.5"

// Call is [Loader.Download] for data: it asks for JSON, and gives the header too.
func (l *Loader) Call(ctx context.Context, address string) (reply Reply, err error) {
	request, err := l.Request(ctx, &Document{Source: URL(address)})
	if err != nil {
		return reply, err
	}
	origin := browser.Origin(address)
	header := http.Header{"Accept": {acceptJSON}}
	maps.Copy(header, request.Identity.Headers[origin])
	request.Identity.Headers[origin] = header
	watched := weburl.WithAnswerWatcher(ctx, func(final string, header http.Header) { reply.URL, reply.Header = final, header })
	status, body, err := l.chromium.Get(watched, request)
	reply.Status, reply.Body = status, string(body)
	return reply, l.RedactError(URL(address), Classify(ctx, l.blameProxy(err)))
}

// Conceal takes the session's secrets out of a text. Unlike [Loader.Redact] it leaves
// alone what is only named like one, such as the token of a list's next page.
func (l *Loader) Conceal(text string) string { return l.secrets.redact(text) }

// Know adds the credentials in an address to the secrets.
func (l *Loader) Know(address string) { l.secrets.addAddress(address) }

// Anonymous returns a loader that goes the same way and hides the same secrets, but
// sends no headers, password or cookies of the caller's. It is closed with l.
func (l *Loader) Anonymous() *Loader {
	options := l.Options
	s := &options.Session
	s.Headers, s.HeaderEnv, s.BasicAuthEnv, s.CookieFile = nil, nil, "", ""
	other := New(options)
	other.secrets = l.secrets
	l.mu.Lock()
	defer l.mu.Unlock()
	l.others["anonymous"] = other
	return other
}

// Curl returns a command for a POSIX shell that does what [Loader.Call] does.
// A variable stands in the place of each secret.
func (l *Loader) Curl(address string) string {
	s := l.Session
	words := []string{"curl", "-g"}
	headers := map[string]string{"Accept": shellQuote("Accept: " + acceptJSON)}
	if l.origin(address) == browser.Origin(address) {
		for name, variable := range s.HeaderEnv {
			headers[http.CanonicalHeaderKey(name)] = shellQuote(name+": ") + shellVariable(variable)
		}
		for name, value := range s.Headers {
			word := shellQuote(name+": ") + shellVariable(strings.ToUpper(strings.ReplaceAll(name, "-", "_")))
			if lower := strings.ToLower(name); strings.HasPrefix(lower, "accept") || strings.HasSuffix(lower, "version") {
				word = shellQuote(name + ": " + value)
			}
			headers[http.CanonicalHeaderKey(name)] = word
		}
		if s.BasicAuthEnv != "" {
			words = append(words, "-u", shellVariable(s.BasicAuthEnv))
		}
	}
	if s.Locale != "" {
		headers["Accept-Language"] = cmp.Or(headers["Accept-Language"], shellQuote("Accept-Language: "+s.Locale))
	}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		words = append(words, "-H", headers[name])
	}
	if s.UserAgent != "" {
		words = append(words, "-A", shellQuote(s.UserAgent))
	}
	switch {
	case s.CookieFile == "":
	case l.Guard != nil || strings.HasSuffix(s.CookieFile, ".json"): // not for a stranger to know, or for curl to read
		words = append(words, "-b", shellVariable("COOKIES"))
	default:
		words = append(words, "-b", shellQuote(s.CookieFile))
	}
	if s.Proxy != "" {
		words = append(words, "-x", shellQuote(WithoutCredentials(s.Proxy)))
		if s.ProxyAuthEnv != "" || strings.Contains(s.Proxy, "@") {
			words = append(words, "-U", shellVariable(cmp.Or(s.ProxyAuthEnv, "PROXY_LOGIN")))
		}
	}
	return strings.Join(append(words, shellQuote(l.Conceal(address))), " ")
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// shellVariable stops the command if the variable is not set.
func shellVariable(name string) string {
	const digits, letters = "0123456789", "_ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	if strings.Trim(name, digits+letters) != "" || strings.IndexAny(name, letters) != 0 {
		return `"$(printenv ` + shellQuote(name) + `)"`
	}
	return `"${` + name + `:?}"`
}
