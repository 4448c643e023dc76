package selector

import (
	"errors"
	"strings"
	"testing"
)

func TestCascadiaServesOrdinarySelectorsOnALongList(t *testing.T) {
	const rows = 50_000
	page := parsePage(t, "<main><ul class=list>"+strings.Repeat(`<li class="row a"><b>Tax</b> <i k=v>1</i></li> `, rows))
	for _, css := range []string{
		"main .list > .row i", "li > :nth-child(2)", "li:has(b) i:last-of-type", `b:contains("tax") + i`, "b ~ [k=v]", "li:not(.b)",
	} {
		if found, engine, err := mustParse(t, css).Query(page, false); len(found) != rows || engine != Cascadia {
			t.Errorf("%s: %d matches from engine %d, %v", css, len(found), engine, err)
		}
	}
}

func TestCascadiaIsSparedSlowSelectors(t *testing.T) {
	for _, c := range slowCases(t) {
		s, err := Parse(c.css)
		if err != nil {
			continue
		}
		found, _, err := s.Query(c.page, false)
		if got := len(found); errors.Is(err, ErrTooCostly) != (c.matches == refused) || err == nil && got != c.matches {
			t.Errorf("%s: got %d, %v; want %d", c.name, got, err, c.matches)
		}
	}
}
