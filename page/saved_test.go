package page_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/page"
)

func parsedOrFatal(t testing.TB, data []byte, address string) *page.Page {
	t.Helper()
	p, err := page.Parse(data, page.Origin{URL: address})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func savedOrFatal(t testing.TB, p *page.Page) []byte {
	t.Helper()
	data, err := p.Save(nil)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func savedSample(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/saved/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// describeAll writes out all that can be asked of a page.
func describeAll(p *page.Page) string {
	all := fmt.Appendln(nil, p.URL(), p.Rendered())
	for n := range p.Root().Descendants() {
		all = fmt.Appendf(all, "%v %q %v %q %q %v in %q\n", n.Type, n.Data, n.DataAtom, n.Namespace, n.Attr, p.Hides(n), n.Parent.Data)
	}
	for host, inner := range p.Inner() {
		all = fmt.Appendf(all, "%s hosts {%s}\n", host.Data, describeAll(inner))
	}
	return string(all)
}

func asRendered(t testing.TB, source string) *page.Page {
	t.Helper()
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	return page.FromCapture(root, page.Capture{URL: "https://a.example/", Hidden: map[*html.Node]bool{root.LastChild.LastChild.FirstChild: true}})
}

func TestSavedPagesComeBackTheSame(t *testing.T) {
	const source = `<!doctype html><p title="a	b\n " hidden>x&#13; \ y
</p><!-- c --><svg><a xlink:href="z"/></svg><iframe srcdoc="<b hidden>in</b>"></iframe><div><template shadowrootmode=open><i>s</i></template></div>`
	for name, p := range map[string]*page.Page{
		"parsed":   parsedOrFatal(t, []byte(source), `https://a.example/?q="-->`),
		"latin-1":  parsedOrFatal(t, []byte("<meta charset=iso-8859-1><p>Caf\xe9"), ""),
		"rendered": asRendered(t, source),
	} {
		data := savedOrFatal(t, p)
		back := parsedOrFatal(t, data, "")
		if want, got := describeAll(p), describeAll(back); want != got || p.Saved() || !back.Saved() {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
		}
		if !bytes.Equal(savedOrFatal(t, back), data) {
			t.Errorf("%s: saving again changes the file", name)
		}
		if _, err := page.Decode(data, page.Origin{}); !errors.Is(err, page.ErrSaved) {
			t.Errorf("%s: Decode gave %v, so a browser could render it again", name, err)
		}
	}
}

// The samples stand for files that users have. Never change them.
func TestVersion1PagesOpen(t *testing.T) {
	tree := savedSample(t, "version1.page")
	for css, data := range map[string][]byte{
		"a.item":         savedSample(t, "version1.html"),
		"p > .item":      tree, // no parser nests them so, and the class matches only in quirks mode
		"p > div[class]": bytes.ReplaceAll(tree, []byte("\n"), []byte("\r\n")),
	} {
		p := parsedOrFatal(t, data, "")
		if found, _ := p.Select(css); len(found) != 1 || page.Text(found[0]) != "Café mug" || p.Resolve("tin") != "https://shop.example/mugs/tin" {
			t.Errorf("%s: got\n%s", css, describeAll(p))
		}
	}
	p := parsedOrFatal(t, tree, "")
	if links, _ := p.Select("a"); !p.Hides(links[0]) || !strings.Contains(describeAll(p), "x-card hosts") {
		t.Errorf("got\n%s", describeAll(p))
	}
}

func TestDamagedSavedPages(t *testing.T) {
	tree := string(savedSample(t, "version1.page"))
	for data, want := range map[string]string{
		tree[:len(tree)-4]:                                               "cut short",
		tree + "<p\n":                                                    "out of place",
		strings.Replace(tree, "<b\n", "", 1):                             "out of place",
		strings.Replace(tree, "page 1", "page 2", 1):                     "upgrade cssleuth",
		"<!-- cssleuth saved page 1 oops -->\n<p>":                       "line 1",
		"cssleuth rendered page 1\n{\n" + strings.Repeat("<a\n", 20_000): "limit",
	} {
		if _, err := page.Parse([]byte(data), page.Origin{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkSavedAgainstHTML(b *testing.B) {
	source := strings.Repeat("<li class=\"product card\">\n  <a href=\"/p/1\"><h2>Steel kettle</h2></a>\n  <span class=price>£24.00</span>\n</li>\n", 500)
	for name, data := range map[string][]byte{"html": []byte(source), "saved": savedOrFatal(b, asRendered(b, source))} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				parsedOrFatal(b, data, "")
			}
		})
	}
}
