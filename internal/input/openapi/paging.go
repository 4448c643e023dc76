package openapi

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/cssleuth/cssleuth/internal/base/lazy"
	"github.com/cssleuth/cssleuth/internal/load"
)

// The names by which APIs tell of paging, in small letters only.
var (
	nextName  = lazy.Regexp(`^(odata)?next(page)?(url|uri|link|token|cursor|offset)?$|^(continuation(token)?|after)$`)
	moreName  = lazy.Regexp(`^(has(more|next)(pages?|items|results)?|more|(is)?truncated|incompleteresults)$`)
	totalName = lazy.Regexp(`^(total(count|items|results|elements|records|rows|entries|size|hits)?|(odata|filteredtablerows)?count|numfound|nbhits)$`)
	pagesName = lazy.Regexp(`^((total|num|nb)?pages|pagecount|lastpage)$`)
	limitName = lazy.Regexp(`^(limit|perpage|(page)?size|pagelimit|top|max(results|items)?)$`)
	nextLink  = lazy.Regexp(`<([^>]*)>[^<]*\brel="?(?:[^"<]* )?next\b`)
)

func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// paging is what an answer says of the list that it is a part of.
type paging struct {
	next, flag   string
	items, total int64
	pages        int64
	hasList      bool
	// tellsEnd is true if the answer has a place for a sign of more, so that none means the end.
	tellsEnd bool
}

func readPaging(reply load.Reply) (p paging) {
	if gjson.Valid(reply.Body) {
		const depth = 3
		p.read(gjson.Parse(reply.Body), depth)
	}
	if link := nextLink().FindStringSubmatch(strings.Join(reply.Header.Values("Link"), ",")); link != nil {
		p.next, p.hasList = link[1], true
	}
	_, ofRange, _ := strings.Cut(reply.Header.Get("Content-Range"), "/")
	if total, err := strconv.ParseInt(cmp.Or(reply.Header.Get("X-Total-Count"), reply.Header.Get("X-Total"), reply.Header.Get("X-WP-Total"), ofRange), 10, 64); err == nil {
		p.total = total
	}
	return p
}

func (p *paging) read(at gjson.Result, depth int) {
	if at.IsArray() {
		p.items, p.hasList = max(p.items, at.Get("#").Int()), true
	}
	if !at.IsObject() || depth == 0 {
		return
	}
	for key, value := range at.ForEach {
		number, _ := strconv.ParseInt(value.Raw, 10, 64)
		name := letters(key.Str)
		p.tellsEnd = p.tellsEnd || nextName().MatchString(name) || moreName().MatchString(name)
		switch {
		case name == "columns": // They name the cells of a row, and are no items.
		case nextName().MatchString(name):
			if value.IsObject() {
				value = value.Get("href")
			}
			if next := value.String(); next != "false" && next != "0" && !strings.Contains(p.next, "?") {
				p.next = cmp.Or(next, p.next)
			}
		case value.Type == gjson.True && moreName().MatchString(name):
			p.flag = key.Str
		case number > 0 && totalName().MatchString(name):
			p.total = max(p.total, number)
		case number > 0 && pagesName().MatchString(name):
			p.pages = number
		default:
			p.read(value, depth-1)
		}
	}
}

// Doubt says why a reply with so many rows may not be the whole table, or nothing.
func Doubt(reply load.Reply, rows int) string {
	p := readPaging(reply)
	if rows > 0 { // The rows of CSV are a list too.
		p.items, p.hasList = int64(rows), true
	}
	if partial := p.partial(operation{}, nil); partial != "" {
		return "the table is only a part of the data, since " + partial
	}
	if p.mayBeCapped() {
		return fmt.Sprintf("the table has exactly %d rows and no sign of its end, so the server may have left out more", p.items)
	}
	return ""
}

// mayBeCapped reports whether a list has a length at which servers stop, and nothing says that it ends there.
func (p paging) mayBeCapped() bool {
	return p.items > 0 && (p.items%100 == 0 || p.items == 50 || p.items == 250) && p.total == 0 && p.pages == 0 && !p.tellsEnd
}

// partial says why the answer is not the whole list, or nothing.
func (p paging) partial(op operation, asked url.Values) string {
	var signs []string
	if p.total > p.items {
		signs = append(signs, fmt.Sprintf("it has %d items of %d", p.items, p.total))
	}
	if p.pages > 1 {
		signs = append(signs, fmt.Sprintf("there are %d pages", p.pages))
	}
	if p.flag != "" {
		signs = append(signs, p.flag+" is true")
	}
	if p.next != "" {
		signs = append(signs, fmt.Sprintf("the next is %.300s", p.next))
	}
	full := func(limit parameter) bool {
		return limitName().MatchString(letters(limit.name)) && cmp.Or(asked.Get(limit.name), limit.preset) == strconv.FormatInt(p.items, 10)
	}
	switch {
	case !p.hasList:
	case len(signs) > 0:
		return "the API gave one page of several: " + strings.Join(signs, ", and ")
	case p.total == 0 && p.pages == 0 && slices.ContainsFunc(op.parameters, full):
		return fmt.Sprintf("the API gave as many items as the limit of %d, so there may be more", p.items)
	}
	return ""
}
