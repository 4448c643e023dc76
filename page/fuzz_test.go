package page_test

import (
	"fmt"
	"mime/quotedprintable"
	"os"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/testkit/fuzz"
	"github.com/cssleuth/cssleuth/page"
)

func archiveOf(markup string) string {
	var encoded strings.Builder
	w := quotedprintable.NewWriter(&encoded)
	w.Binary = true
	_, _ = w.Write([]byte(markup))
	_ = w.Close()
	return "MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=\"=b=\"\r\n\r\n--=b=\r\nContent-Type: text/html\r\n" +
		"Content-Transfer-Encoding: quoted-printable\r\nContent-Location: http://a.test/\r\n\r\n" + encoded.String() + "\r\n--=b=--\r\n"
}

func outlineOf(p *page.Page) string {
	var out strings.Builder
	for n := range p.Root().Descendants() {
		if n.Type == html.ElementNode || n.Type == html.TextNode {
			fmt.Fprintf(&out, "%q%q%t ", n.Data, n.Attr, n.NextSibling == nil)
		}
	}
	return p.URL() + out.String()
}

// Whatever is read, as HTML, an archive or a fixture, is the same page once saved.
func FuzzSavedPages(f *testing.F) {
	seeds := []string{"<meta charset=gbk><p a='b'>caf\xe9", "\xff\xfe<\x00p\x00>\x00", archiveOf("<table><td>é<template shadowrootmode=open><b>a")}
	for _, name := range []string{"version1.html", "version1.page"} {
		data, err := os.ReadFile("testdata/saved/" + name)
		if err != nil {
			f.Fatal(err)
		}
		seeds = append(seeds, string(data))
	}
	fuzz.Text(f, seeds, func(t *testing.T, text string) {
		p, err := page.Parse([]byte(text), page.Origin{})
		if err != nil {
			return
		}
		saved, _ := p.Save(nil)
		if back, err := page.Parse(saved, page.Origin{}); err != nil || outlineOf(back) != outlineOf(p) {
			t.Errorf("%q is another page: %v", saved, err)
		}
	})
}

func FuzzMHTML(f *testing.F) {
	fuzz.Text(f, []string{"<b a=3D>café = £4 \r\n", "--=b=\r\n" + strings.Repeat("long ", 20)}, func(t *testing.T, text string) {
		markup := "<!doctype html><p>" + strings.ToValidUTF8(text, "")
		want, _ := page.Parse([]byte(markup), page.Origin{URL: "http://a.test/"})
		if got, err := page.Parse([]byte(archiveOf(markup)), page.Origin{}); err != nil || outlineOf(got) != outlineOf(want) {
			t.Errorf("the archive holds another page: %v", err)
		}
	})
}
