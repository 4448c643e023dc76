package crawl

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// agent is the product token by which a robots.txt can address us.
const agent = "cssleuth"

// robotsLimit is how much of a robots.txt is read. RFC 9309 asks for at least 500 KiB.
const robotsLimit = 1 << 20

// A group is what a robots.txt asks of one agent, from all the groups that name it.
type group struct {
	rules []pathRule // in order of precedence
	delay time.Duration
}

type pathRule struct {
	allow bool
	// pattern is in the spelling of canonical. inQuery is the same after escapeQuery.
	pattern, inQuery string
}

// parseRobots reads a robots.txt by RFC 9309. Lines that it does not know are skipped.
func parseRobots(body []byte) *group {
	if len(body) > robotsLimit { // A rule that is cut short would match more than it says.
		body = body[:bytes.LastIndexAny(body[:robotsLimit+1], "\r\n")+1]
	}
	var ours, anyones group
	chosen := &anyones
	// Only a rule ends a group's list of agents. A Crawl-delay, which is no part of
	// the standard, is for the agents that stand right above it.
	var ruled, delayed []*group
	var afterRule, afterDelay bool
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(string(body), "\ufeff"), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		key, value, isRecord := strings.Cut(line, ":")
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.Trim(value, " \t")
		switch {
		case !isRecord:
		case key == "user-agent":
			if afterRule {
				ruled = nil
			}
			if afterRule || afterDelay {
				delayed = nil
			}
			afterRule, afterDelay = false, false
			switch token := productToken(value); {
			case strings.EqualFold(token, agent):
				chosen, ruled, delayed = &ours, including(ruled, &ours), including(delayed, &ours)
			case token == "*":
				ruled, delayed = including(ruled, &anyones), including(delayed, &anyones)
			}
		case key == "allow", key == "disallow":
			afterRule = true
			for _, g := range ruled {
				g.add(key == "allow", value)
			}
		case key == "crawl-delay":
			afterDelay = true
			if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
				for _, g := range delayed {
					g.delay = max(g.delay, time.Duration(min(seconds, 1e9)*float64(time.Second)))
				}
			}
		}
	}
	chosen.sort()
	return chosen
}

func including(groups []*group, g *group) []*group {
	if slices.Contains(groups, g) {
		return groups
	}
	return append(groups, g)
}

// productToken leaves out a version or a remark, as in "cssleuth/1.0".
func productToken(name string) string {
	if end := strings.IndexAny(name, "/ \t(;,"); end >= 0 {
		return name[:end]
	}
	return name
}

func (g *group) add(allow bool, pattern string) {
	if pattern == "" {
		return
	}
	pattern, anchored := strings.CutSuffix(pattern, "$")
	parts := strings.Split(pattern, "*")
	for i := range parts {
		parts[i] = canonical(parts[i])
	}
	if pattern = strings.Join(parts, "*"); anchored {
		pattern += "$"
	}
	g.rules = append(g.rules, pathRule{allow, pattern, escapeQuery(pattern)})
}

// sort puts the longest pattern first, and of two as long the one that allows.
func (g *group) sort() {
	weight := func(r pathRule) int {
		if r.allow {
			return 2*len(r.inQuery) + 1
		}
		return 2 * len(r.inQuery)
	}
	slices.SortFunc(g.rules, func(a, b pathRule) int { return cmp.Compare(weight(b), weight(a)) })
}

// allows takes the path and query of a request.
func (g *group) allows(target string) bool {
	target = canonical(target)
	inQuery := escapeQuery(target)
	for _, rule := range g.rules {
		if matches(rule.pattern, target) || inQuery != target && matches(rule.inQuery, inQuery) || rule.inQuery != rule.pattern && matches(rule.inQuery, target) {
			return rule.allow || target == "/robots.txt"
		}
	}
	return true
}

// matches reports whether a target starts with a pattern, in which * is any text and a last $ the end.
func matches(pattern, target string) bool {
	pattern, anchored := strings.CutSuffix(pattern, "$")
	part, pattern, more := strings.Cut(pattern, "*")
	target, found := strings.CutPrefix(target, part)
	for found && more {
		if part, pattern, more = strings.Cut(pattern, "*"); anchored && !more {
			return strings.HasSuffix(target, part)
		}
		_, target, found = strings.Cut(target, part)
	}
	return found && (!anchored || target == "")
}

// canonical gives every spelling of a path the same one. Delimiters stay as they
// are written, since %2F is not a slash. * and $ are escaped, as a rule has to write them.
func canonical(path string) string {
	const hex, delimiters = "0123456789ABCDEF", "/?:@!&'()+,;="
	var out strings.Builder
	for i := 0; i < len(path); i++ {
		b := path[i]
		bare := strings.IndexByte(delimiters, b) >= 0
		if b == '%' && i+2 < len(path) {
			if decoded, err := url.PathUnescape(path[i : i+3]); err == nil {
				b, i = decoded[0], i+2
			}
		}
		if bare || 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9' || strings.IndexByte("-._~", b) >= 0 {
			out.WriteByte(b)
		} else {
			out.Write([]byte{'%', hex[b>>4], hex[b&15]})
		}
	}
	return out.String()
}

// escapeQuery escapes the delimiters that delimit nothing in a query, so that
// ?to=https://a and ?to=https%3A%2F%2Fa are the same.
func escapeQuery(target string) string {
	path, query, found := strings.Cut(target, "?")
	if !found {
		return target
	}
	out := []byte(path + "?")
	for i := range len(query) {
		if b := query[i : i+1]; strings.IndexByte("/?:@!'(),", b[0]) >= 0 {
			out = append(out, url.QueryEscape(b)...)
		} else {
			out = append(out, b...)
		}
	}
	return string(out)
}
