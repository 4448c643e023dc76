package synth_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
	"github.com/cssleuth/cssleuth/views"
)

// numbered joins a format's text for each number from 1 to count.
func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

func users(count int) []string { return strings.Fields(numbered(count, "user%d ")) }

func goalOn(t *testing.T, source string, examples []string, not ...string) recipe.Goal {
	t.Helper()
	p, err := page.Parse([]byte("<!doctype html>"+source), page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	return recipe.Goal{Samples: []recipe.Sample{{Page: p, Examples: examples}}, Not: not}
}

// wantList checks that the best candidate passes the gate with the wanted values.
func wantList(t *testing.T, goal recipe.Goal, want []string) {
	t.Helper()
	found, err := synth.Rank(t.Context(), goal)
	if err != nil || len(found) == 0 {
		t.Fatalf("no candidates: %v", err)
	}
	verdict, err := views.Validate(goal, found[0].Rule)
	if err != nil || !verdict.Passed || !slices.Equal(verdict.Values, want) {
		t.Errorf("%s gives %q %q (%v), want %q", found[0].Rule.Selector, verdict.Values, verdict.Problems, err, want)
	}
}

func commentTree(from, to int) string {
	if from > to {
		return ""
	}
	middle := (from + to + 1) / 2
	return fmt.Sprintf(`<li><div class="head"><a class="author">user%d</a></div><p>Text</p><ul>%s%s</ul></li>`,
		from, commentTree(from+1, middle), commentTree(middle+1, to))
}

func TestEveryRowOfAListIsTaken(t *testing.T) {
	const reply = `<div class="comment"><a class="author">user%d</a><p>Text</p><div class="replies">`
	const byline = `<div class="byline"><a class="author">user%d</a></div>`
	row := func(class string, number int) string {
		return fmt.Sprintf(`<div class="%s"><b>user%d</b><p>Text</p></div>`, class, number)
	}
	facts := func(pairs ...string) string {
		var items []string
		for pair := range slices.Chunk(pairs, 2) {
			items = append(items, `<li class="fact"><b class="figure">`+pair[0]+`</b> <i>`+pair[1]+`</i>`)
		}
		return `<article class="home"><ul>` + strings.Join(items, "") + "</ul></article>"
	}
	post := func(number int) string { return fmt.Sprintf(`<li class="post">`+byline+`<p>Text</p></li>`, number) }
	for _, test := range []struct {
		name, source   string
		examples, want []string
	}{
		{"a chain of replies", numbered(8, reply), users(3), users(8)},
		{"examples deep in a chain", numbered(8, reply), []string{"user5", "user8"}, users(8)},
		{"a tree of comments", "<ul>" + commentTree(1, 50) + commentTree(51, 100) + "</ul>", users(3), users(100)},
		{"examples at the top of a tree", "<ul>" + commentTree(1, 50) + commentTree(51, 100) + "</ul>", []string{"user1", "user51"}, users(100)},
		{"rows that are never closed", numbered(60, `<div class="row"><a class="author">user%d</a><p>Text</p>`), users(2), users(60)},
		{"examples that share a state", "<main>" + row("unread", 1) + row("unread", 2) + row("read", 3) + row("unread", 4) + "</main>", users(2), users(4)},
		{
			"an opening post",
			`<main><article class="question"><header>` + fmt.Sprintf(byline, 1) + `</header></article><section class="answers"><ol>` + post(2) + post(3) + post(4) + `</ol></section></main>`,
			[]string{"user2", "user3"}, users(4),
		},
		{
			"the same cards in a carousel",
			`<main><div class="carousel"><div class="track"><ul>` + post(8) + post(9) + `</ul></div></div><ol class="results">` + post(1) + post(2) + post(3) + `</ol></main>`,
			users(2), users(3),
		},
		{
			"a like element in a box beside the list",
			`<div><div id="rail"><b class="name">user9</b></div><div>` + numbered(3, `<div><b class="name">user%d</b></div>`) + `</div></div>`,
			users(2), users(3),
		},
		{
			"another field with a class in common",
			numbered(2, `<dd><p class="name math">user%d</p></dd>`) + `<dd><p class="name math">user3</p><p class="note math">user9</p></dd>`,
			users(2), users(3),
		},
		{
			"facts that are named after their values",
			facts("80", "floor", "4", "rooms") + facts("60", "floor", "3", "rooms") + facts("70", "floor", "90", "plot", "1", "room") + facts("2", "rooms", "95", "plot"),
			[]string{"4", "3"}, []string{"4", "3", "1", "2"},
		},
		{
			"each row shows its value twice",
			numbered(4, `<div class="post"><p class="meta wide"><b>user%[1]d</b></p><p class="meta narrow"><b>user%[1]d</b></p></div>`),
			users(2), users(4),
		},
	} {
		t.Run(test.name, func(t *testing.T) { wantList(t, goalOn(t, test.source, test.examples), test.want) })
	}
}

func TestAnExclusionIsOfARow(t *testing.T) {
	card := func(class, name, price, rest string) string {
		return fmt.Sprintf(`<li class="card %s"><a class="thumb"><img></a><h3 class="title"><a>%s</a></h3><div class="meta"><span class="price">%s</span></div>%s</li>`, class, name, price, rest)
	}
	const rated, label = `<p class="rating">4 stars</p>`, `<p class="ad-label">Sponsored</p>`
	shop := func(class string) string {
		return card("", "Ash", "£10", rated) + card("", "Beech", "£20", rated) + card(class, "VPN", "£30", label) +
			card("", "Cedar", "£30", rated) + card("", "Elm", "£40", "") + card(class, "Loans", "£5", label)
	}
	const flagged = `<ul><li class="hit"><span class="flag">Sponsored</span><h3>Gold pen</h3><li class="hit"><h3>Ink pen</h3><li class="hit"><h3>Reed pen</h3>
		<li class="hit"><span class="flag">Sponsored</span><h3>Pen club</h3><li class="hit"><h3>Dip pen</h3></ul>`
	names, prices := []string{"Ash", "Beech", "Cedar", "Elm"}, []string{"£10", "£20", "£30", "£40"}
	for _, test := range []struct {
		name, source, not string
		want              []string
	}{
		{"by what the row holds", shop(""), "VPN", names},
		{"by the row's class", shop("card--partner"), "VPN", names},
		{"a value that a wanted row has too", shop("card--partner"), "£30", prices},
		{"the same, by what the row holds", shop(""), "£30", prices},
		{"not by a wider element", flagged, "Gold pen", []string{"Ink pen", "Reed pen", "Dip pen"}},
	} {
		t.Run(test.name, func(t *testing.T) { wantList(t, goalOn(t, test.source, test.want[:2], test.not), test.want) })
	}
	for css, goal := range map[string]recipe.Goal{".hit": goalOn(t, flagged, []string{"Ink pen", "Reed pen"}, "Gold pen"), ".price": goalOn(t, shop(""), prices[:2], "£30")} {
		if verdict, err := views.Validate(goal, recipe.Rule{Selector: css}); err != nil || verdict.Passed {
			t.Errorf("%s passes with %q (%v)", css, verdict.Values, err)
		}
	}
}

func TestRowsLeftOutAreNamed(t *testing.T) {
	goal := goalOn(t, numbered(3, `<p class="row"><b class="name unread">user%d</b></p>`)+`<p class="row"><b class="name">user4</b></p>`, users(2))
	whole, short := synth.Assess(t.Context(), goal, recipe.Rule{Selector: ".name"}, nil), synth.Assess(t.Context(), goal, recipe.Rule{Selector: ".unread"}, nil)
	if short.Rival == nil || !slices.Equal(short.Rival.Adds, []string{"user4"}) || short.Confidence >= whole.Confidence {
		t.Errorf("the short list has rival %+v and confidence %.2f, the whole one %.2f", short.Rival, short.Confidence, whole.Confidence)
	}
}
