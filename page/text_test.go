package page_test

import (
	"slices"
	"testing"

	"github.com/cssleuth/cssleuth/page"
)

func TestText(t *testing.T) {
	for source, want := range map[string]string{
		"<b>Ket</b>tle":                          "Kettle",
		"<b>Steel </b> <i> kettle</i>":           "Steel kettle",
		"<p>One</p><p>two</p>three<br>four":      "One two three four",
		"<table><tr><td>1<td>2<tr><th>3</table>": "1 2 3",
		"\n\t a \r\n b ":                         "a b",
		"&nbsp;1&nbsp;299 ket&shy;tle\u200b":     "1\u00a0299 ket\u00adtle",
		"a<!-- b -->c<script>d</script>":         "ac",
		"<style>a</style><noscript>b</noscript>": "",
		"<template>a</template>b":                "b",
	} {
		wantTexts(t, load(t, "<main>"+source+"</main>", page.Origin{}), "main", want)
	}
	wantTexts(t, load(t, `<script> {"a": 1} </script>`, page.Origin{}), "script", `{"a": 1}`)
}

func TestOtherReadings(t *testing.T) {
	p := load(t, "<main>Now <b>only</b> 19<!-- --> kr<br>each<p></p><p>day</p></main>", page.Origin{})
	main, bold := selectAll(t, p, "main")[0], selectAll(t, p, "b")[0]
	if got := page.OwnText(main); got != "Now 19 kr each" {
		t.Errorf("OwnText is %q", got)
	}
	if got := page.FollowingText(bold); got != "19 kr" {
		t.Errorf("FollowingText is %q", got)
	}
	if got := page.Lines(main); !slices.Equal(got, []string{"Now only 19 kr", "each", "day"}) {
		t.Errorf("Lines are %q", got)
	}
	if got := page.Collapse("\n a \t b\u00a0"); got != "a b" {
		t.Errorf("Collapse gives %q", got)
	}
}

func TestLinesOfPreformattedText(t *testing.T) {
	p := load(t, "<main>a\nb<pre><code>one\r\n\n  t<b>wo\nthree</b></code></pre>c\nd</main>", page.Origin{})
	for css, want := range map[string][]string{
		"main": {"a b", "one", "two", "three", "c d"},
		"pre":  {"one", "two", "three"},
		"code": {"one", "two", "three"},
	} {
		if got := page.Lines(selectAll(t, p, css)[0]); !slices.Equal(got, want) {
			t.Errorf("the lines of %s are %q, want %q", css, got, want)
		}
	}
	wantTexts(t, p, "pre", "one two three")
}
