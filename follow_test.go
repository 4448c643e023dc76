package cssleuth_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/fixtures"
	"github.com/cssleuth/cssleuth/recipe"
)

// A linkedSite serves pages by path, and counts the requests for each.
type linkedSite struct {
	*httptest.Server
	mu    sync.Mutex
	pages map[string]string
	asked map[string]int
}

func newLinkedSite(t *testing.T, pages map[string]string) *linkedSite {
	s := &linkedSite{pages: pages, asked: map[string]int{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.asked[r.URL.Path]++
		content, exists := s.pages[r.URL.Path]
		if target, moved := strings.CutPrefix(content, "-> "); moved {
			http.Redirect(w, r, target, http.StatusFound)
		} else if exists {
			_, _ = w.Write([]byte(strings.ReplaceAll(content, "SITE", "http://"+r.Host)))
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func listOf(links ...string) string {
	var list strings.Builder
	for i, link := range links {
		fmt.Fprintf(&list, `<li class=item><a href="%s">Kettle %d</a></li>`, link, i+1)
	}
	return "<h1>Kettles</h1><ul>" + list.String() + "</ul>"
}

func itemPage(n int) string {
	return fmt.Sprintf(`<title>Kettle</title><h1>Kettle %d</h1><dl><dt>SKU<dd class=sku>K%[1]d<dt>Stock<dd class=stock>%[1]d0</dl><a class=maker href=/maker>Maker</a>`, n)
}

const followingRecipe = `version: 1
next: {selector: a.next}
rows: {selector: li}
fields:
  link: {selector: li a, attribute: href}
follow:
  - link: link
    fields:
      sku: {selector: .sku}
      stock: {selector: .stock, type: integer, profile: {count: [1, 1], shape: [number]}}
      maker: {selector: .maker, attribute: href}
    follow:
      - link: maker
        fields:
          country: {selector: p}
`

func parsedRecipe(t *testing.T, text string) *recipe.Recipe {
	t.Helper()
	r, err := recipe.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// recordLines has a line for each record: its status, and its values of some fields.
func recordLines(e *cssleuth.Extraction, names ...string) (lines []string) {
	for i, record := range e.Records {
		line := []string{e.RecordStatus[i]}
		for _, name := range names {
			if record[name] != nil {
				line = append(line, *record[name])
			}
		}
		lines = append(lines, strings.Join(line, " "))
	}
	return lines
}

func TestFollowMarksOnlyTheRecordsThatFail(t *testing.T) {
	other := newLinkedSite(t, map[string]string{"/1": itemPage(9)})
	local := filepath.Join(t.TempDir(), "item.html")
	if err := os.WriteFile(local, []byte(itemPage(8)), 0o600); err != nil {
		t.Fatal(err)
	}
	site := newLinkedSite(t, map[string]string{
		"/robots.txt": "User-agent: *\nDisallow: /private",
		"/":           listOf("1", "/gone", "/1#reviews", "/private", other.URL+"/1", "file://"+local, "/away", "/sneak", "/bare", "/moved") + "<a class=next href=/more>Next</a>",
		"/more":       listOf("/1", "/3", "/9"),
		"/9":          "-> /3",
		"/1":          itemPage(1), "/2": strings.Replace(itemPage(2), "20", "-", 1), "/3": itemPage(3), "/private": itemPage(4), "/bare": "<p>Sold out",
		"/away": "-> " + other.URL + "/1", "/sneak": "-> /private", "/moved": "-> /2", "/maker": "<p>Wales",
	})
	var got []string
	var last *cssleuth.Extraction
	for result, err := range cssleuth.ExtractAll(t.Context(), cssleuth.BatchRequest{
		Recipe: parsedRecipe(t, followingRecipe), Sources: slices.Values([]cssleuth.Source{cssleuth.FromURL(site.URL + "/")}),
		Pages: 5, PerHost: 1, Concurrency: 1, LoadOptions: cssleuth.LoadOptions{Static: true},
	}) {
		if err != nil {
			t.Fatal(err)
		}
		got, last = append(append(got, "page "+string(result.Status)), recordLines(result, "sku", "country")...), result
	}
	want := []string{
		"page suspect", "ok K1 Wales", "error", "ok K1 Wales", "blocked", "blocked", "blocked", "blocked", "blocked", "missing", "ok K2 Wales",
		"page suspect", "ok K1 Wales", "ok K3 Wales", "suspect K3 Wales",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	if last.TypedRecords[1]["stock"] != int64(30) || !slices.Equal(last.Typed["stock"], []any{int64(10), int64(30), int64(30)}) || !slices.Equal(last.Fields["sku"], []string{"K1", "K3", "K3"}) {
		t.Errorf("the last page has %v, %v and %v", last.TypedRecords, last.Typed, last.Fields)
	}
	if site.asked["/1"] != 1 || site.asked["/maker"] != 1 || site.asked["/private"] != 0 || len(other.asked) != 0 {
		t.Errorf("the site was asked for %v, and the other for %v", site.asked, other.asked)
	}
}

func TestFollowFromOnePage(t *testing.T) {
	other := newLinkedSite(t, map[string]string{"/": "<li>red<li>blue"})
	list := listOf(other.URL + "/")
	site := newLinkedSite(t, map[string]string{"/": list})
	host := strings.TrimPrefix(other.URL, "http://")
	allowing := `{version: 1, fields: {title: {selector: h1}, link: {selector: a, attribute: href}},
  follow: [{link: link, hosts: ['` + host + `'], rows: {selector: li}, fields: {colour: {selector: li}}}]}`
	guard, err := cssleuth.NewGuard(strings.TrimPrefix(site.URL, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		recipe string
		source cssleuth.Source
		guard  *cssleuth.Guard
		want   []string
	}{
		"an allowed host with rows": {allowing, cssleuth.FromURL(site.URL), nil, []string{"ok Kettles red", "ok Kettles blue"}},
		"the guard has the say":     {allowing, cssleuth.FromURL(site.URL), guard, []string{"error Kettles"}},
		"a saved list":              {followingRecipe, cssleuth.FromBytes([]byte(list)), nil, []string{"blocked"}},
	} {
		got, err := cssleuth.Extract(t.Context(), cssleuth.ExtractRequest{
			Recipe: parsedRecipe(t, c.recipe), Source: c.source, LoadOptions: cssleuth.LoadOptions{Static: true, Guard: c.guard},
		})
		if err != nil || !slices.Equal(recordLines(got, "title", "colour"), c.want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestFollowedPagesAreLearnedCheckedAndRepaired(t *testing.T) {
	ctx, static := t.Context(), cssleuth.LoadOptions{Static: true}
	site := newLinkedSite(t, map[string]string{"/": listOf("/1", "/2", "/3"), "/1": itemPage(1), "/2": itemPage(2), "/3": itemPage(3)})
	list := cssleuth.FromURL(site.URL + "/")
	found, err := cssleuth.Discover(ctx, cssleuth.DiscoverRequest{
		Pages:  []cssleuth.TrainingPage{{Source: cssleuth.FromURL(site.URL + "/1"), Examples: cssleuth.Examples{"sku": {"K1"}}}},
		Extend: parsedRecipe(t, "{version: 1, url: '"+list.URL+"', rows: {selector: li}, fields: {link: {selector: li a, attribute: href}}}"),
		Follow: "link", LoadOptions: static,
	})
	if err != nil {
		t.Fatal(err)
	}
	if samples := strings.Count(strings.Join(found.Notices, "\n"), "took the sample"); samples != 2 {
		t.Errorf("the notices are %q", found.Notices)
	}
	path := filepath.Join(t.TempDir(), "shop.yaml")
	if err := found.Recipe.Save(path); err != nil {
		t.Fatal(err)
	}
	if _, err := cssleuth.Snapshot(ctx, cssleuth.SnapshotRequest{Path: path, Source: list, LoadOptions: static}); err != nil {
		t.Fatal(err)
	}
	if report, err := cssleuth.Check(ctx, cssleuth.CheckRequest{Paths: []string{path}}); err != nil || report.Counts[fixtures.Passed] != 2 {
		t.Fatalf("check gave %+v, %v", report, err)
	}

	site.mu.Lock()
	for name, content := range site.pages {
		site.pages[name] = strings.NewReplacer("class=sku", "class=code", "dl>", "div>", "<dt>", "</span><b>", "<dd", "</b><span").Replace(content)
	}
	site.mu.Unlock()
	if report, err := cssleuth.Check(ctx, cssleuth.CheckRequest{Paths: []string{path}, Live: true, LoadOptions: static}); err != nil || report.OK {
		t.Errorf("a live check of the changed site gave %+v, %v", report, err)
	}
	mending, err := cssleuth.Repair(ctx, cssleuth.RepairRequest{Recipe: found.Recipe, Source: list, LoadOptions: static})
	if err != nil || mending.Status != cssleuth.RepairDone {
		t.Fatalf("repair gave %+v, %v", mending, err)
	}
	got, err := cssleuth.Extract(ctx, cssleuth.ExtractRequest{Recipe: mending.Recipe, Source: list, LoadOptions: static})
	if err != nil || !slices.Equal(recordLines(got, "sku"), []string{"ok K1", "ok K2", "ok K3"}) {
		t.Errorf("the repaired recipe gave %+v, %v", got, err)
	}
}

func TestSitemap(t *testing.T) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte("<urlset><url><loc>/b</loc></url><url><loc>/c</loc></url></urlset>"))
	_ = writer.Close()
	index := func(addresses ...string) string {
		return "<sitemapindex><sitemap><loc>" + strings.Join(addresses, "</loc></sitemap><sitemap><loc>") + "</loc></sitemap></sitemapindex>"
	}
	site := newLinkedSite(t, map[string]string{
		"/index.xml": index("SITE/one.xml", "SITE/two.xml.gz", "SITE/index.xml"), "/two.xml.gz": packed.String(),
		"/one.xml": `<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:i="i">
			<url><loc> SITE/a?x=1&amp;y=2 </loc><i:image><i:loc>SITE/a.png</i:loc></i:image></url><url><loc><![CDATA[SITE/b]]></loc></url></urlset>`,
		"/local.xml": index("file:///sitemap.xml"), "/torn.xml": "<urlset><url><loc>SITE/a</loc></url>", "/page": "<html><p>Hello",
	})
	for path, want := range map[string]string{
		"/index.xml": "/a?x=1&y=2 /b /c .", "/local.xml": "not an http", "/torn.xml": "cut off", "/page": "not a sitemap", "/none.xml": "404",
	} {
		var got strings.Builder
		for source, err := range cssleuth.Sitemap(t.Context(), cssleuth.FromURL(site.URL+path), cssleuth.LoadOptions{}) {
			if err != nil {
				got.WriteString(err.Error())
			}
			got.WriteString(strings.TrimPrefix(source.URL, site.URL) + " ")
		}
		if !strings.Contains(got.String()+".", want) {
			t.Errorf("%s gave %q, want %q", path, got.String(), want)
		}
	}
}
