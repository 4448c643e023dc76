package inert

import (
	"context"
	"encoding/base64"
	"os"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/page"
)

const gif = "GIF89a\x01\x00\x01\x00"

func parsed(t *testing.T, text string) *page.Page {
	t.Helper()
	p, err := page.Parse([]byte(text), page.Origin{URL: "https://shop.example/a/"})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func site(files map[string]string) Options {
	return Options{Fetch: func(_ context.Context, address string) ([]byte, error) {
		if content, ok := files[strings.TrimPrefix(address, "https://shop.example")]; ok {
			return []byte(content), nil
		}
		return nil, os.ErrNotExist
	}}
}

func TestEveryElementHasItsNumber(t *testing.T) {
	p := parsed(t, `<head><script>a</script><meta charset=utf-8><title>a &lt; b</title></head><p data-cssleuth=99>one<br>
		<table><script></script><tr><td>x</table><svg><script/><a href=x><text>y</text></a></svg><select><option>z</select>
		<x-card><template shadowrootmode=closed><b>in</b></template></x-card><iframe srcdoc="<i>framed</i>"></iframe><xmp><u></xmp>`)
	picture, _ := Picture(t.Context(), p, Options{})
	var got, want []string
	for _, n := range parsed(t, picture).Elements() {
		if number := page.Attr(n, "data-cssleuth"); number != "" {
			got = append(got, number)
		}
	}
	for number := range p.Elements() {
		want = append(want, strconv.Itoa(number))
	}
	if strings.Join(got, " ") != strings.Join(want, " ") {
		t.Errorf("the numbers are %v, not %v, in\n%s", got, want, picture)
	}
}

func assertInert(t *testing.T, picture string) {
	t.Helper()
	for _, n := range parsed(t, picture).Elements() {
		switch n.Data {
		case "script", "base", "link", "object", "embed", "frame", "set", "noscript":
			t.Errorf("<%s> survives", n.Data)
		case "style":
			if strings.Contains(strings.ReplaceAll(page.Text(n), "invalid(outside)", ""), "outside") {
				t.Errorf("an address survives in %s", page.Text(n))
			}
		}
		for _, a := range n.Attr {
			kept := strings.HasPrefix(a.Key, "data-") || a.Key == "srcdoc"
			if strings.HasPrefix(a.Key, "on") || strings.Contains(a.Val, "outside") && !kept {
				t.Errorf("%s=%q survives on <%s>", a.Key, a.Val, n.Data)
			}
		}
	}
}

func TestNothingActs(t *testing.T) {
	const acting = `<base href=//outside.example><meta http-equiv=refresh content="0;url=outside"><link rel=preload href=outside>
		<style>@import "outside"; @\69mport url(outside); a{background:URL( 'outside' ),image-set("outside" 1x),u\72l(outside)}</style>
		<body onload=a() background=outside><script src=outside></script><noscript><img src=outside></noscript>
		<a href=outside ping=outside style="cursor:url(outside)">a</a><img src=outside srcset="outside 2x" onerror=a()>
		<form action=outside><button formaction=outside></button></form><object data=outside></object><embed src=outside>
		<video src=outside poster=outside><source src=outside></video><iframe src=outside></iframe><math href=outside></math>
		<svg><a xlink:href=outside><set attributeName=href to=outside /></a><use href=outside#a /><image href=outside />
		<path fill=url(outside) /><style>&lt;/style>&lt;img src=x onerror=a()></style></svg>`
	picture, notices := Picture(t.Context(), parsed(t, acting+`<iframe srcdoc="`+html.EscapeString(acting)+`"></iframe>`), Options{})
	assertInert(t, picture)
	if len(notices) != 1 || !strings.Contains(picture, `data-cssleuth-href="https://outside.example/outside"`) {
		t.Errorf("got the notices %q and\n%s", notices, picture)
	}
}

func TestATreeThatOnlyAScriptBuildsStaysInert(t *testing.T) {
	// An HTML style in an svg is parsed as SVG, where its text would be markup.
	picture, _ := Picture(t.Context(), parsed(t, "cssleuth rendered page 1\n{\n<html\n<svg\tsvg\n<style\n\"<img src=x onerror=a()>\n>\n>\n"+
		"<p onclick=a()\n@b onclick\ta()\n>\n<style\n\"</style><script>a()</script>\n>\n>\n}\n"), Options{})
	assertInert(t, picture)
}

func TestFilesAreInside(t *testing.T) {
	p := parsed(t, `<link rel=stylesheet href=/css/main.css media=screen><img src=dot.gif><img data-src=dot.gif><img src=/text>`)
	picture, _ := Picture(t.Context(), p, site(map[string]string{
		"/css/main.css": `@import "more.css" print; a:link{background:url(../a/dot.gif)}`,
		"/css/more.css": `b{color:red}`, "/a/dot.gif": gif, "/text": "not an image",
	}))
	encoded := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	for part, want := range map[string]int{
		"data:image/gif;base64," + encoded(gif): 3, encoded("b{color:red}") + `" print;`: 1, `media="screen"`: 1,
		"a:is([data-cssleuth-href])": 1, `data-cssleuth-src="https://shop.example/a/dot.gif"`: 2, encoded("not an image"): 0,
	} {
		if got := strings.Count(picture, part); got != want {
			t.Errorf("%s is there %d times, not %d, in\n%s", part, got, want, picture)
		}
	}
}

func TestAPictureHasItsLimits(t *testing.T) {
	p := parsed(t, `<link rel=stylesheet href=/circle.css>`+strings.Repeat(`<img src=/large.gif>`, 100))
	picture, notices := Picture(t.Context(), p, site(map[string]string{
		"/circle.css": `@import "circle.css";`, "/large.gif": gif + strings.Repeat("\x00", 1<<20),
	}))
	if len(picture) < budget || len(picture) > 2*budget || len(notices) != 1 {
		t.Errorf("got %d bytes and the notices %q", len(picture), notices)
	}
}
