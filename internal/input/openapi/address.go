package openapi

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/cssleuth/cssleuth/browser"
)

// splitQuery parts a query into what is asked for and what is picked from the answer.
func splitQuery(query string) (target, pick string, err error) {
	target, pick, _ = strings.Cut(strings.TrimSpace(query)+" ", " | ")
	method, rest, _ := strings.Cut(target, " ")
	switch strings.ToUpper(method) {
	case "GET":
		target = rest
	case "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT":
		err = errors.New("only GET requests are made")
	}
	return strings.TrimSpace(target), strings.TrimSpace(pick), err
}

// address returns the URL for a target, if the document allows it. It is put together
// anew from the server's origin, so that nothing in the target can name another.
func (s *Source) address(target string) (*url.URL, operation, error) {
	path, query, _ := strings.Cut(target, "?")
	whole := strings.Contains(path, "://")
	if whole {
		u, err := url.Parse(path)
		if err != nil || u.User != nil || browser.Origin(path) != s.Origin() {
			return nil, operation{}, fmt.Errorf("requests go only to %s: give a path from the schema", s.Origin())
		}
		path = u.EscapedPath()
	}
	path = "/" + strings.TrimPrefix(path, "/")
	if err := checkPath(path); err != nil {
		return nil, operation{}, err
	}
	op, full, found := s.match(unescape(path), whole)
	if !found {
		return nil, op, fmt.Errorf("the document lists no GET operation for %s. The nearest are:\n%s", path, nearest(s.operations, path))
	}
	var pairs []string
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		if !strings.Contains(pair, " ") { // Beside a space that is not encoded, a plus means itself.
			pair = strings.ReplaceAll(pair, "+", " ")
		}
		name, value, _ := strings.Cut(pair, "=")
		name = unescape(name)
		// An API ignores a filter that it does not know, and its answer would pass for a filtered one.
		if overridesMethod(name) || !op.open && !op.takes(name) && !s.offered[name] {
			return nil, op, fmt.Errorf("the document lists no parameter %q here:\n%s", name, op.describe(noDescriptions))
		}
		pairs = append(pairs, url.QueryEscape(name)+"="+strings.NewReplacer("+", "%20", "%2C", ",").Replace(url.QueryEscape(unescape(value))))
	}
	return &url.URL{Scheme: s.server.Scheme, Host: s.server.Host, Path: full, RawQuery: strings.Join(pairs, "&")}, op, nil
}

// overridesMethod knows the parameters by which frameworks take a GET for another method.
func overridesMethod(name string) bool {
	name = strings.ToLower(name)
	return name == "_method" || strings.Contains(name, "http-method") || strings.HasSuffix(name, "httpmethod")
}

// checkPath refuses what a server could read as another path, however often it decodes.
func checkPath(path string) error {
	if strings.ContainsAny(path, "{}") {
		return errors.New("put a value in the place of each {name} in the path")
	}
	for last := ""; path != last; path, last = unescape(path), path {
		dots := slices.ContainsFunc(strings.Split(path, "/"), func(segment string) bool {
			return segment != "" && strings.Trim(segment, ". ") == ""
		})
		lower := strings.ToLower(path)
		if dots || strings.Contains(path, "//") || strings.ContainsAny(path, `\;`) || strings.ContainsFunc(path, unicode.IsControl) ||
			strings.Contains(lower, "%2f") || strings.Contains(lower, "%5c") || strings.Contains(lower, "%2e") {
			return errors.New(`a path cannot have "//", "..", a backslash, a semicolon, or an encoded slash or dot: give one from the schema`)
		}
	}
	return nil
}

// match finds the operation of a path, which may lack the server's own unless it is whole.
// As the standard has it, a path without placeholders comes first, whatever its methods.
func (s *Source) match(path string, whole bool) (best operation, full string, found bool) {
	for _, op := range s.operations {
		candidates := []string{op.base + path, path}
		if whole {
			candidates = candidates[1:]
		}
		i := slices.IndexFunc(candidates, op.pattern.MatchString)
		if i >= 0 && (!found || strings.Count(op.path, "{") < strings.Count(best.path, "{")) {
			best, full, found = op, candidates[i], true
		}
	}
	isOther := func(other string) bool {
		return strings.EqualFold(strings.TrimSuffix(other, "/"), strings.TrimSuffix(full, "/"))
	}
	return best, full, found && (!strings.Contains(best.path, "{") || !slices.ContainsFunc(s.others, isOther))
}
