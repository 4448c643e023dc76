package browser_test

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/textproto"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/page"
)

// rawSite answers with header lines, an empty line and a body, and a Location makes that a
// redirect. net/http would refuse some of the requests, and tidy some of the answers.
func rawSite(t *testing.T, answer func(target string, header textproto.MIMEHeader) string) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	serve := func(conn net.Conn) {
		defer func() { _ = conn.Close() }()
		request := textproto.NewReader(bufio.NewReader(conn))
		line, _ := request.ReadLine()
		header, err := request.ReadMIMEHeader()
		if err != nil {
			return
		}
		head, body, _ := strings.Cut(answer(strings.Fields(line)[1], header), "\n\n")
		status := "200 OK"
		if strings.Contains(head, "Location:") {
			status = "302 Found"
		}
		_, _ = fmt.Fprintf(conn, "HTTP/1.1 %s\r\nConnection: close\r\n%s\r\n\r\n%s", status, strings.ReplaceAll(head, "\n", "\r\n"), body)
	}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go serve(conn)
		}
	}()
	return "http://" + listener.Addr().String()
}

const (
	asHTML = "Content-Type: text/html\n\n"
	asUTF8 = "Content-Type: text/html; charset=utf-8\n\n"
	xhtml  = `<html xmlns="http://www.w3.org/1999/xhtml"><head><title/><script src="data:,"/></head><body>` +
		`<p/><textarea/><p>1 <![CDATA[<b>&]]><br></br>é</p><script>if (1 &lt; 2) {}</script><iframe/><p><a id="a"/>2</p></body></html>`
)

// paragraphs joins the texts of a page's paragraphs, and those of its frames and shadow roots.
func paragraphs(p *page.Page) string {
	var texts []string
	found, _ := p.Select("p")
	for _, n := range found {
		texts = append(texts, page.Text(n))
	}
	for _, inner := range p.Inner() {
		texts = append(texts, paragraphs(inner))
	}
	return strings.Trim(strings.Join(texts, "|"), "|")
}

// expectAlike checks that a page has the same paragraphs and address, fetched and rendered.
func expectAlike(t *testing.T, b *browser.Browser, request browser.Request, want string) {
	t.Helper()
	var addresses []string
	for way, get := range map[string]func(context.Context, browser.Request) (*page.Page, error){"fetched": b.Fetch, "rendered": b.Load} {
		p, err := get(t.Context(), request)
		if err != nil {
			t.Errorf("%s, %s: %v", request.URL, way, err)
			continue
		}
		if got := paragraphs(p); got != want {
			t.Errorf("%s, %s: got %q, want %q", request.URL, way, got, want)
		}
		addresses = append(addresses, p.URL())
	}
	if len(slices.Compact(addresses)) > 1 {
		t.Errorf("%s ends at both of %q", request.URL, addresses)
	}
}

func TestFetchingAgreesWithChromium(t *testing.T) {
	late := "<!--" + strings.Repeat(" ", 100_000) + "-->"
	var packed strings.Builder
	packer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(packer, "<p>£24.00")
	_ = packer.Close()
	cases := []struct{ path, answer, want string }{
		{"/gbk", "Content-Type: text/html; charset=gbk\n\n<p>100 \xd4\xaa", "100 元"},
		{"/gbk-meta", asHTML + "<meta charset=gbk><p>100 \xd4\xaa", "100 元"},
		{"/header-wins", "Content-Type: text/html; charset=latin1\n\n<meta charset=utf-8><p>£", "Â£"},
		{"/two-types", "Content-Type: text/html\nContent-Type: text/html; charset=koi8-r\n\n<p>\xfe\xc1\xca", "Чай"},
		{"/bom", "Content-Type: text/html; charset=gbk\n\n\ufeff<p>£24.00", "£24.00"},
		{"/undeclared", asHTML + "<p>£24.00", "£24.00"},
		{"/undeclared-late", asHTML + late + "<p>£24.00", "£24.00"},
		{"/untyped", "Server: test\n\n<html><p>£24.00", "£24.00"},
		{"/packed", "Content-Encoding: gzip\n" + asHTML + packed.String(), "£24.00"},
		{"/undeclared-latin1", asHTML + "<p>\xa324.00", "£24.00"},
		{"/undeclared-latin1-late", asHTML + late + "<p>caf\xe9 noir", "café noir"},
		{"/converted", asHTML + "<meta charset=iso-8859-1><p>£24.00", "£24.00"},
		{"/latin1", asHTML + "<meta charset=iso-8859-1><p>\xa324.00 \x80", "£24.00 €"},
		{"/xhtml", "Content-Type: application/xhtml+xml\n\n" + xhtml, "1 <b>& é|2"},
		{"/xhtml-as-html", asHTML + `<html xmlns="http://www.w3.org/1999/xhtml"><body><p>1</p><script/><p>2</p></body></html>`, "1"},
		{"/50%-off%20now?q=5%&r=é#5%", "", "/50%-off%20now?q=5%&r=%C3%A9"},
		{`/a b/../c\d[1]|é^`, "", "/c/d[1]%7C%C3%A9%5E"},
		{"//twice", "", "//twice"},
		{"/to-percent#kept", "Location: /50%-off?a b\n\n", "/50%-off?a%20b"},
		{"/to-backslash", "Location: \\img\\é\n\n", "/img/%C3%A9"},
		{"/to-latin1", "Location: /caf\xe9\n\n", "/caf%E9"},
		{"/to-colon", "Location: 12:30.html\n\n", "/12:30.html"},
		{"/hops/19", "", "/hops/0"},
		{"/jar/set", "Set-Cookie: a=\"ajax:123\"\nSet-Cookie: b={\"a\":1}\nSet-Cookie: c=a,b\nSet-Cookie: d=é\nSet-Cookie: e[f] = a b\\ ; Path=/jar\n" +
			"Set-Cookie: nameless\nSet-Cookie: gone=1; Max-Age=0\nSet-Cookie: away=1; Path=/other\nLocation: show\n\n",
			`a="ajax:123"; b={"a":1}; c=a,b; d=é; e[f]=a b\; nameless`},
		{"/own/set", "Set-Cookie: own=é\n" + asHTML + "<p>é", "é"},
		{"/own/show", "", "own=é"},
		{"/given/show", "", `a="ajax:123"; b={"a":1}; c=a,b; d=é`},
	}
	site := rawSite(t, func(target string, header textproto.MIMEHeader) string {
		for _, c := range cases {
			if strings.TrimSuffix(c.path, "#kept") == target && c.answer != "" {
				return c.answer
			}
		}
		shown := target
		if hops, _ := strconv.Atoi(strings.TrimPrefix(target, "/hops/")); hops > 0 {
			return fmt.Sprintf("Location: %d\n\n", hops-1)
		} else if strings.HasSuffix(target, "/show") {
			shown = strings.Join(slices.Sorted(strings.SplitSeq(header.Get("Cookie"), "; ")), "; ")
		} else if target == "/hints" {
			shown = header.Get("Accept-Language") + " " + header.Get("Sec-Ch-Ua") + header.Get("Sec-Ch-Ua-Platform") + header.Get("User-Agent")
		}
		return asUTF8 + "<p>" + html.EscapeString(shown)
	})
	options := browser.Options{Path: browsertest.Path(t)}
	for name, value := range map[string]string{"a": `"ajax:123"`, "b": `{"a":1}`, "c": "a,b", "d": "é"} {
		options.Cookies = append(options.Cookies, &http.Cookie{Name: name, Value: value, Domain: "127.0.0.1", Path: "/given"})
	}
	b := browser.New(options)
	t.Cleanup(func() { _ = b.Close() })
	for _, c := range cases {
		expectAlike(t, b, browser.Request{URL: site + c.path}, c.want)
	}

	t.Run("a cookie as a header", func(t *testing.T) {
		const cookies = `a="ajax:123"; b={"a":1}; c=a,b; d=é`
		id := browser.Identity{Headers: map[string]http.Header{site: {"Cookie": {cookies}}}}
		expectAlike(t, b, browser.Request{URL: site + "/show", Identity: id}, cookies)
	})
	t.Run("twenty redirects", func(t *testing.T) {
		if _, err := b.Fetch(t.Context(), browser.Request{URL: site + "/hops/20"}); err != nil {
			t.Error(err)
		}
		if _, err := b.Load(t.Context(), browser.Request{URL: site + "/hops/19"}); err != nil {
			t.Error(err)
		}
		if _, err := b.Load(t.Context(), browser.Request{URL: site + "/hops/20"}); err == nil || !strings.Contains(err.Error(), "/hops/20: it redirects more than 19 times") {
			t.Errorf("rendering gave %v", err)
		}
		_, fetched := b.Fetch(t.Context(), browser.Request{URL: site + "/hops/21"})
		_, rendered := b.Load(t.Context(), browser.Request{URL: site + "/hops/21"})
		if !errors.Is(fetched, browser.ErrUnreachable) || !errors.Is(rendered, browser.ErrUnreachable) {
			t.Errorf("one more gave %v, and %v", fetched, rendered)
		}
	})
	t.Run("a locale keeps the client hints", func(t *testing.T) {
		sent := func(locale string) (language, hints string) {
			p, err := b.Load(t.Context(), browser.Request{URL: site + "/hints", Identity: browser.Identity{Locale: locale}})
			if err != nil {
				t.Fatal(err)
			}
			language, hints, _ = strings.Cut(paragraphs(p), " ")
			return language, hints
		}
		_, want := sent("")
		if language, got := sent("de-CH"); language != "de-CH" || got != want || !strings.Contains(got, `"Chromium"`) {
			t.Errorf("got %s with %s, want %s", language, got, want)
		}
	})
}

func TestLinksResolveAsInChromium(t *testing.T) {
	links := []string{
		"/50%-off%20now", `\img\a.png`, "12:30.html", " a\tb\n.html ", "", "#", "?", "?q=a b&r='é'#é `", "../../../x/./y/%2e%2E/z", "..",
		`\\cdn.example\a`, "///cdn.example", "http:next", "https:next", "HTTP://Shop.Example:80", "//bücher.example/é", "http://0x7f.1/",
		"a|b^c[d]{e}\"", "%zz%", "\u00a0a", "mailto:A@Shop.example", "tel:+1 555", "http://[::1]:81/a", "http://a:b/", "http://u:p@a.example/",
		"?q=元&r=€&s=🫖",
	}
	var anchors strings.Builder
	for _, link := range links {
		anchors.WriteString(`<a href="`)
		for _, r := range link {
			fmt.Fprintf(&anchors, "&#%d;", r)
		}
		anchors.WriteString(`"></a>`)
	}
	heads := []string{
		"<meta charset=utf-8>", `<meta charset=utf-8><base href="\5%\x/">`, `<meta charset=utf-8><base href="data:,a"><base href="/second/">`,
		"<meta charset=windows-1252><title>\xe9</title>", "<meta charset=gbk><title>\xb2\xe8\xba\xf8</title>", "<meta charset=shift_jis><title>\x92\x83</title>",
	}
	site := rawSite(t, func(target string, _ textproto.MIMEHeader) string {
		_, number, _ := strings.Cut(target, "=")
		i, _ := strconv.Atoi(number)
		return asHTML + heads[i] + anchors.String() + `<script>for (const a of document.links) a.title = a.href</script>`
	})
	for i, head := range heads {
		request := browser.Request{URL: fmt.Sprintf("%s/en/list?head=%d", site, i)}
		rendered, _ := load(t, request)
		fetched, err := shared.Fetch(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		pages := map[string]*page.Page{"fetched": fetched, "rendered": rendered}
		for way, p := range maps.Clone(pages) {
			saved, _ := p.Save(nil)
			if pages[way+" and saved"], err = page.Parse(saved, page.Origin{}); err != nil {
				t.Fatal(err)
			}
		}
		found, _ := rendered.Select("a")
		for j, link := range links {
			for way, p := range pages {
				if got, want := p.Resolve(link), page.Attr(found[j], "title"); got != want {
					t.Errorf("%q, %s: %q leads to %q, want %q", head, way, link, got, want)
				}
			}
		}
	}
}

func TestFilesReadAsChromiumShowedThem(t *testing.T) {
	site := browsertest.Site(t, map[string]string{
		"/": `<p>café</p><div id=open></div><div id=closed></div><iframe src="/in/frame"></iframe><iframe srcdoc="<p>&quot;own&quot;"></iframe><script>
			for (const mode of ["open", "closed"]) document.getElementById(mode).attachShadow({mode}).innerHTML = "<p>" + mode</script>`,
		"/in/frame": `<p>a &amp;amp; é</p><iframe src="deep"></iframe>`,
		"/in/deep":  `<div><template shadowrootmode=open><p>deep</p></template></div>`,
	})
	var archive string
	live, err := chromium(t).Load(t.Context(), browser.Request{URL: site, Inspect: func(_ context.Context, tab *browser.Tab) error {
		saved, err := chromedp.Call(tab.Context(), cdppage.CaptureSnapshot, cdppage.CaptureSnapshotParams{})
		archive = saved.Data
		return err
	}})
	if err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]string{archive: paragraphs(live), xhtml: "1 <b>& é|2"} {
		parsed, err := page.Parse([]byte(file), page.Origin{})
		if err != nil {
			t.Fatal(err)
		}
		rendered, _ := load(t, browser.Request{HTML: []byte(file)})
		if paragraphs(parsed) != want || paragraphs(rendered) != want {
			t.Errorf("parsed %q, rendered %q, want %q", paragraphs(parsed), paragraphs(rendered), want)
		}
		for host, inner := range parsed.Inner() {
			if strings.HasPrefix(paragraphs(inner), "a &") && inner.Resolve("x") != site+"/in/x" {
				t.Errorf("a link in the %s leads to %s", host.Data, inner.Resolve("x"))
			}
		}
	}
	if want := `café|open|closed|a &amp; é|deep|"own"`; paragraphs(live) != want {
		t.Errorf("the live page has %q, want %q", paragraphs(live), want)
	}
}

func TestUndeclaredUTF8KeepsItsScriptsAndFrames(t *testing.T) {
	requests := make(chan string, 100)
	other := rawSite(t, func(target string, _ textproto.MIMEHeader) string {
		return "Access-Control-Allow-Origin: *\n" + asHTML + "<p>£" + target
	})
	site := rawSite(t, func(target string, _ textproto.MIMEHeader) string {
		if target == "/" {
			requests <- target
		}
		return asHTML + `<p>£1</p><iframe src="` + other + `/frame"></iframe><script>fetch("` + other + `/data")
			.then(answer => answer.text()).then(text => document.body.insertAdjacentHTML("beforeend", text))</script>`
	})
	p, _ := load(t, browser.Request{URL: site})
	if got, want := paragraphs(p), "£1|£/data|£/frame"; got != want || len(requests) != 1 {
		t.Errorf("got %q in %d requests, want %q", got, len(requests), want)
	}
}

func TestAnEndlessPageWithoutACharsetIsStillShown(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, "<p>£24.00</p>"+strings.Repeat(" ", 2000))
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	t.Cleanup(func() {
		site.CloseClientConnections()
		site.Close()
	})
	p, _ := load(t, browser.Request{URL: site.URL, Timeout: 6 * time.Second, Ready: has("p")})
	expect(t, p, "p", "£24.00")
}
