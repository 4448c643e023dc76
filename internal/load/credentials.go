package load

import (
	"net/url"
	"slices"
	"strings"
)

// WithoutCredentials returns a URL without its user name, its password and the
// parameters that are named like secrets. It works on the text, so that it also
// covers a URL that does not parse.
func WithoutCredentials(address string) string {
	address, fragment, _ := strings.Cut(address, "#")
	address, query, _ := strings.Cut(address, "?")
	if scheme, rest, found := strings.Cut(address, "://"); found {
		authority, _, _ := strings.Cut(rest, "/")
		address = scheme + "://" + rest[strings.LastIndex(authority, "@")+1:]
	}
	if at := strings.Index(strings.ToLower(address), ";jsessionid="); at >= 0 {
		address = address[:at]
	}
	return address + publicParameters("?", query) + publicParameters("#", fragment)
}

func publicParameters(lead, parameters string) string {
	kept := strings.Join(slices.DeleteFunc(strings.Split(parameters, "&"), isSecret), "&")
	if kept == "" {
		return ""
	}
	return lead + kept
}

func isSecret(parameter string) bool {
	name, _, hasValue := strings.Cut(parameter, "=")
	if unescaped, err := url.QueryUnescape(name); err == nil {
		name = unescaped
	}
	name = strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(name))
	endings := []string{"token", "secret", "password", "passwd", "signature", "credential", "apikey", "accesskey", "sessionid", "sessid"}
	return hasValue && (slices.Contains([]string{"key", "auth", "authorization", "jwt", "pass", "pwd", "session", "sig"}, name) ||
		slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) }))
}
