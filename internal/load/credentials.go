package load

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/lazy"
)

// WithoutCredentials returns a URL without its user name, its password and the
// parameters that are named like secrets.
func WithoutCredentials(address string) string {
	drop := func(string, string) string { return "" }
	return replaceCredentials(address, drop, drop)
}

// Masked returns a URL with a mark in the place of each credential. The marks tell
// apart two addresses that differ only there, but say nothing of a password, which
// could be guessed from a digest.
func Masked(address string) string {
	return replaceCredentials(address,
		func(user, _ string) string { return mask(user) },
		func(name, value string) string {
			if isPassword(name) {
				return name + "=" + redacted
			}
			return name + "=" + mask(value)
		})
}

// mask has too little of a digest to confirm a guess at a token.
func mask(value string) string {
	if value == "" || strings.HasPrefix(value, redacted) {
		return value
	}
	sum := sha256.Sum256([]byte(value))
	return fmt.Sprintf("%s-%x", redacted, sum[:2])
}

// quotedAddress finds a URL in a message, or a path in quotes, without the punctuation after it.
var quotedAddress = lazy.Regexp(`(?:\b[A-Za-z]+://|"/)[^\s"]*[^\s":,;.)]`)

// maskAddresses masks each address in a message.
func maskAddresses(message string) string {
	if !strings.ContainsAny(message, "=@") {
		return message
	}
	return quotedAddress().ReplaceAllStringFunc(message, Masked)
}

// replaceCredentials rewrites a URL's login and its secret parameters, and drops those
// that become empty. It works on the text, so that it also covers a URL that does not parse.
func replaceCredentials(address string, login func(user, password string) string, parameter func(name, value string) string) string {
	start, end := findLogin(address)
	before := address[:start]
	if end > start {
		user, password, _ := strings.Cut(address[start:end-1], ":")
		if shown := login(user, password); shown != "" {
			before += shown + "@"
		}
	}
	rest, fragment, hasFragment := strings.Cut(address[end:], "#")
	path, query, hasQuery := strings.Cut(rest, "?")
	rewrite := func(present bool, lead, list, separator string) string {
		var kept []string
		for item := range strings.SplitSeq(list, separator) {
			if !isSecret(item) {
				kept = append(kept, item)
			} else if name, value, _ := strings.Cut(item, "="); parameter(name, value) != "" {
				kept = append(kept, parameter(name, value))
			}
		}
		if !present || kept == nil {
			return ""
		}
		return lead + strings.Join(kept, separator)
	}
	path, matrix, hasMatrix := strings.Cut(path, ";") // ;jsessionid=
	route, routeQuery, hasRouteQuery := strings.Cut(fragment, "?")
	return before + path + rewrite(hasMatrix, ";", matrix, ";") + rewrite(hasQuery, "?", query, "&") +
		rewrite(hasFragment, "#", route, "&") + rewrite(hasRouteQuery, "?", routeQuery, "&")
}

// hostAndPort matches an authority that has no part of a password in it.
var hostAndPort = lazy.Regexp(`^(\[.*\]|[^:]*)(:\d*)?$`)

// findLogin returns where an address has "user:password@". The two are equal if nowhere.
func findLogin(address string) (start, end int) {
	if !strings.Contains(address, "@") {
		return 0, 0
	}
	if scheme, _, found := strings.Cut(address, "://"); found && !strings.ContainsAny(scheme, "/?#@") {
		start = len(scheme) + len("://")
	}
	authorityEnd := func(from int) int { return from + strings.IndexAny(address[from:]+"/", "/?#") }
	end = authorityEnd(start)
	if authority := address[start:end]; !strings.Contains(authority, "@") && !hostAndPort().MatchString(authority) {
		end = authorityEnd(end + max(strings.Index(address[end:], "@"), 0)) // People leave "#" and "/" in a password unescaped.
	}
	return start, start + strings.LastIndex(address[start:end], "@") + 1
}

// isSecret reports whether a parameter is named like a secret, or holds an address
// that has one, as the way back from a login page does.
func isSecret(parameter string) bool {
	name, value, hasValue := strings.Cut(parameter, "=")
	if !hasValue {
		return false
	}
	inner := unescaped(value)
	return NamesSecret(name) || slices.Contains([]string{"key", "auth", "session", "sig"}, plainName(name)) ||
		len(inner) < longestInnerAddress && strings.Contains(inner, "/") && strings.ContainsAny(inner, "?@") && WithoutCredentials(inner) != inner
}

// longestInnerAddress bounds the work on addresses within addresses.
const longestInnerAddress = 4096

// NamesSecret leaves out the names that sites also use for what is public, such as "key".
func NamesSecret(name string) bool {
	endings := strings.Fields(`token secret signature credential authorization jwt hmac sessionid sessid
		apikey appkey authkey accesskey accesskeyid clientkey privatekey secretkey subscriptionkey`)
	plain := plainName(name)
	return isPassword(name) || slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(plain, ending) })
}

func isPassword(name string) bool {
	name = plainName(name)
	return name == "pass" || name == "pw" || slices.ContainsFunc([]string{"password", "passwd", "pwd", "passcode", "passphrase"},
		func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// plainName also drops the brackets of "user[password]".
func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("_-[]", r) {
			return -1
		}
		return r
	}, strings.ToLower(unescaped(name)))
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
