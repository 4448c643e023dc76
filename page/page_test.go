package page_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/page"
)

func TestSelectSeesWhatABrowserSees(t *testing.T) {
	p := load(t, `<template><p>inert</p></template><p>live</p><svg><clipPath viewBox="0">clip</clipPath></svg>`, page.Origin{})
	wantTexts(t, p, "p", "live")
	wantTexts(t, p, "clipPath[viewBox]", "clip")
	if _, err := p.Select("p["); err == nil {
		t.Error("a broken selector is not an error")
	}
}

func TestClassesIgnoreCaseInQuirksMode(t *testing.T) {
	const transitional = `<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN"`
	for doctype, quirks := range map[string]bool{
		"":                             true,
		"<!DOCTYPE HTML>":              false,
		transitional + ">":             true,
		transitional + ` "loose.dtd">`: false,
		`<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 3.2 Final//EN">`:         true,
		`<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.0 Transitional//EN">`:  true,
		`<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN">`: false,
	} {
		if got := len(selectAll(t, load(t, doctype+"<p class=Name>", page.Origin{}), ".name")) == 1; got != quirks {
			t.Errorf("%q: quirks is %v", doctype, got)
		}
	}
}

func TestResolve(t *testing.T) {
	const address = "https://shop.example/en/kettles"
	for _, c := range []struct{ head, url, link, want string }{
		{"", address, " mugs?a=1 ", "https://shop.example/en/mugs?a=1"},
		{"", address, "//cdn.example/a.png", "https://cdn.example/a.png"},
		{"", address, "mailto:a@shop.example", "mailto:a@shop.example"},
		{`<base href="/de/">`, address, "mugs", "https://shop.example/de/mugs"},
		{`<link rel=canonical href="https://other.example/">`, address, "/a", "https://shop.example/a"},
		{`<link rel=canonical href="https://other.example/">`, "", "/a", "https://other.example/a"},
		{`<meta property="og:url" content="https://other.example/">`, "", "a", "https://other.example/a"},
		{"", "", "../a", "../a"},
	} {
		if got := load(t, c.head+"<p>", page.Origin{URL: c.url}).Resolve(c.link); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestInner(t *testing.T) {
	p := load(t, `<x-card><template shadowrootmode=open><p>shadow</p></template><p>light</p></x-card>
		<iframe srcdoc="<p>frame</p>"></iframe><iframe srcdoc=" "></iframe><iframe src=a></iframe>`,
		page.Origin{URL: "https://shop.example/"})
	wantTexts(t, p, "x-card > *", "light")
	var got []string
	for host, inner := range p.Inner() {
		got = append(got, host.Data+" "+inner.Resolve(page.Text(inner.Root())))
	}
	if want := []string{"x-card https://shop.example/shadow", "iframe https://shop.example/frame"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestHides(t *testing.T) {
	p := load(t, `<p hidden><p style="color: red; DISPLAY: none"><p style="visibility:hidden"><p style="display:flex"><p>`, page.Origin{})
	for i, n := range selectAll(t, p, "p") {
		if p.Hides(n) != (i < 3) {
			t.Errorf("paragraph %d: Hides is %v", i, p.Hides(n))
		}
	}
}

func TestACaptureKnowsBetterThanTheMarkup(t *testing.T) {
	root, err := html.Parse(strings.NewReader("<p hidden></p><x-card></x-card>"))
	if err != nil {
		t.Fatal(err)
	}
	body, shadow := root.FirstChild.LastChild, load(t, "<p>", page.Origin{})
	paragraph, card := body.FirstChild, body.LastChild
	p := page.FromCapture(root, page.Capture{
		Hidden: map[*html.Node]bool{card: true},
		Inner:  map[*html.Node]*page.Page{card: shadow},
	})
	if !p.Rendered() || shadow.Rendered() || p.Hides(paragraph) || !p.Hides(card) {
		t.Error("the capture's view of the page is lost")
	}
	var inner []*page.Page
	for _, scope := range p.Inner() {
		inner = append(inner, scope)
	}
	if !slices.Equal(inner, []*page.Page{shadow}) {
		t.Errorf("the inner pages are %v", inner)
	}
}
