package page_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/page"
)

func load(t *testing.T, source string, origin page.Origin) *page.Page {
	t.Helper()
	p, err := page.Parse([]byte(source), origin)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func selectAll(t *testing.T, p *page.Page, css string) []*html.Node {
	t.Helper()
	nodes, err := p.Select(css)
	if err != nil {
		t.Fatal(err)
	}
	return nodes
}

func wantTexts(t *testing.T, p *page.Page, css string, want ...string) {
	t.Helper()
	var got []string
	for _, n := range selectAll(t, p, css) {
		got = append(got, page.Text(n))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s reads %q, want %q", css, got, want)
	}
}

func gzipped(t *testing.T, source string) string {
	t.Helper()
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	if _, err := io.WriteString(w, source); errors.Join(err, w.Close()) != nil {
		t.Fatal("cannot compress")
	}
	return out.String()
}

func TestGzip(t *testing.T) {
	once := gzipped(t, "<p>caf\xe9</p>")
	for _, source := range []string{once, gzipped(t, once), once + strings.Repeat("\x00", 512)} {
		wantTexts(t, load(t, source, page.Origin{}), "p", "café")
	}
}

func TestRefusals(t *testing.T) {
	noise := make([]byte, 4096)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for name, c := range map[string]struct {
		source string
		is     error
		says   string
	}{
		"nothing":      {"", page.ErrEmpty, "empty"},
		"white space":  {" \r\n", page.ErrEmpty, "empty"},
		"only a BOM":   {"\ufeff", page.ErrEmpty, "empty"},
		"UTF-16 BOM":   {"\xff\xfe", page.ErrEmpty, "empty"},
		"empty gzip":   {gzipped(t, ""), page.ErrEmpty, "empty"},
		"noise":        {string(noise), page.ErrBinary, "binary"},
		"zeros":        {strings.Repeat("\x00", 100), page.ErrBinary, "binary"},
		"PDF":          {"%PDF-1.7\n1 0 obj", page.ErrBinary, "PDF"},
		"gzipped PNG":  {gzipped(t, "\x89PNG\r\n"), page.ErrBinary, "PNG"},
		"web archive":  {"bplist00<html>", page.ErrBinary, "Safari"},
		"gzip bomb":    {strings.Repeat(gzipped(t, strings.Repeat("a", 1<<20)), 1000), page.ErrTooLarge, "64 MB once decompressed"},
		"cut gzip":     {gzipped(t, "<p>Steel kettle</p>")[:20], io.ErrUnexpectedEOF, "gzip"},
		"hollow MHTML": {"MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n--b--\n", io.EOF, "MHTML"},
	} {
		_, err := page.Parse([]byte(c.source), page.Origin{})
		if !errors.Is(err, c.is) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: got %v, want %q that mentions %q", name, err, c.is, c.says)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestRead(t *testing.T) {
	p, err := page.Read(iotest.OneByteReader(strings.NewReader("<p>café")), page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	wantTexts(t, p, "p", "café")
	if _, err := page.Read(endless{}, page.Origin{}); !errors.Is(err, page.ErrTooLarge) {
		t.Errorf("an endless stream gives %v", err)
	}
	if _, err := page.Read(iotest.ErrReader(io.ErrClosedPipe), page.Origin{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a broken stream gives %v", err)
	}
}

func TestMHTML(t *testing.T) {
	for transfer, body := range map[string]string{
		"quoted-printable": "<p class=3D\"name\">caf=C3=\r\n=A9</p>",
		"base64":           base64.StdEncoding.EncodeToString([]byte(`<p class="name">café</p>`)),
	} {
		p := load(t, strings.Join([]string{
			"From: <Saved by Blink>", "MIME-Version: 1.0", "Content-Type: multipart/related;",
			"\ttype=\"text/html\";", "\tboundary=\"----b\"", "", "",
			"------b", "Content-Type: text/html", "Content-Transfer-Encoding: " + transfer,
			"Content-Location: https://shop.example/a", "", body,
			"------b", "Content-Type: text/css", "", "p {}", "------b--", "",
		}, "\r\n"), page.Origin{})
		wantTexts(t, p, "p.name", "café")
		if p.URL() != "https://shop.example/a" {
			t.Errorf("the address is %q", p.URL())
		}
	}
}

func TestDeepNestingKeepsEveryRecord(t *testing.T) {
	const rows = 700
	for _, c := range []struct{ row, end string }{
		{`<font size=2>@`, ""},
		{`<div>@`, ""},
		{`<div/>@`, ""},
		{`<div>@`, "</div>"},
		{`<div><span>@`, "</span></div>"},
		{`<div><font color=#><b>@`, ""},
		{`<font color=#><div>@`, ""},
		{`<div><font color=#>@</div>`, ""},
		{`<p><font color=#>@`, ""},
		{`<ul><li>@`, ""},
		{`<table><tr><td>@`, "</td></tr></table>"},
		{`<b id=#><i id=#><u id=#><font id=#><em id=#><div>@`, ""},
	} {
		t.Run(c.row+c.end, func(t *testing.T) {
			var source strings.Builder
			var want []string
			for i := range rows {
				want = append(want, fmt.Sprint("item ", i))
				record := "<span class=record><span class=name>" + want[i] + "</span></span>"
				source.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "@", record).Replace(c.row))
			}
			p := load(t, "<main>"+source.String()+strings.Repeat(c.end, rows)+"<h6>End</h6></main>", page.Origin{})
			wantTexts(t, p, "main .record > .name", want...)
			if c.end != "" {
				wantTexts(t, p, "main > h6", "End")
			}
		})
	}
}

func TestNestingThatCannotBeFlattenedIsRefused(t *testing.T) {
	var source strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&source, "<x-%d>", i)
	}
	if _, err := page.Parse([]byte(source.String()), page.Origin{}); err == nil || !strings.Contains(err.Error(), "512 deep") {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"<p>caf\xe9", "\xff\xfe<\x00", "<div><b>", "<table><td><li></b>x</div>", "<svg><g/><g>"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, part string) {
		if p, err := page.Parse(bytes.Repeat([]byte(part[:min(len(part), 60)]), 600), page.Origin{}); (p == nil) == (err == nil) {
			t.Errorf("got page %v and error %v", p, err)
		}
	})
}

// BenchmarkParse reports Parse's median time as a multiple of html.Parse's.
func BenchmarkParse(b *testing.B) {
	row := `<li class="product"><a href="/p/1"><h2>Théière en verre</h2></a><p>Glass, with a steel filter.</p><b>19 €</b></li>`
	data := []byte("<!doctype html><ul>" + strings.Repeat(row, 1000))
	timed := func(parse func() error) float64 {
		runtime.GC() // so that neither pays for the other's garbage
		start := time.Now()
		if err := parse(); err != nil {
			b.Fatal(err)
		}
		return time.Since(start).Seconds()
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	var ratios, decoding []float64
	for b.Loop() {
		bare := timed(func() error { _, err := html.Parse(bytes.NewReader(data)); return err })
		full := timed(func() error { _, err := page.Parse(data, page.Origin{}); return err })
		decode := timed(func() error { _, err := page.Decode(data, page.Origin{}); return err })
		ratios, decoding = append(ratios, full/bare), append(decoding, decode/bare)
	}
	slices.Sort(ratios)
	slices.Sort(decoding)
	b.ReportMetric(ratios[len(ratios)/2], "x-html.Parse")
	b.ReportMetric(decoding[len(decoding)/2], "of-which-Decode")
}
