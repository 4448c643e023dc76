package main

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

const listPages, itemsOnPage = 100, 19

// linkedShop serves 2,000 pages of about 12 kB: lists that lead on, and to their items.
func linkedShop(b *testing.B) string {
	var menu strings.Builder
	for i := range 150 {
		fmt.Fprintf(&menu, `<li class="menu-item"><a class="menu-link" href="/aisle/%d">Aisle %[1]d</a></li>`, i)
	}
	start := func(w http.ResponseWriter, title string) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = fmt.Fprintf(w, `<!doctype html><title>%s</title><nav><ul>%s</ul></nav><main><h1>%[1]s</h1>`, title, &menu)
	}
	routes := http.NewServeMux()
	routes.HandleFunc("/list/{n}", func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.PathValue("n"))
		start(w, "Kettles")
		for i := (n - 1) * itemsOnPage; i < n*itemsOnPage; i++ {
			_, _ = fmt.Fprintf(w, `<div class="product"><h2><a href="/item/%d">Kettle %[1]d</a></h2></div>`, i)
		}
		if n < listPages {
			_, _ = fmt.Fprintf(w, `<a rel="next" href="/list/%d">Next</a>`, n+1)
		}
	})
	routes.HandleFunc("/item/{n}", func(w http.ResponseWriter, r *http.Request) {
		start(w, "Kettle "+r.PathValue("n"))
		_, _ = fmt.Fprintf(w, `<p>Code: <span class="sku">K-%s</span></p>`, r.PathValue("n"))
	})
	site := httptest.NewServer(routes)
	b.Cleanup(site.Close)
	return site.URL
}

// BenchmarkWholeSite reports the pages a second of a recipe that pages and follows links, as
// a multiple of a Scrapy spider's with the same concurrency. Both times are of whole processes.
func BenchmarkWholeSite(b *testing.B) {
	python := os.Getenv("CSSLEUTH_TEST_PYTHON")
	if python == "" {
		b.Skip("set CSSLEUTH_TEST_PYTHON to a Python that has Scrapy, as scripts/test does")
	}
	const concurrency = "8"
	run, site, out := builtProgram(b, nil), linkedShop(b), filepath.Join(b.TempDir(), "out.jsonl")
	first := site + "/list/1"
	run(b, "discover", first, "--static", "-f", "name=Kettle 0", "-f", "name=Kettle 1", "-f", "link="+site+"/item/0", "-f", "link="+site+"/item/1", "-o", "shop.yaml")
	run(b, "discover", site+"/item/0", "--static", "-f", "sku=K-0", "--add-to", "shop.yaml", "--follow", "link")
	wantAll := func() {
		if got := bytes.Count(contentOf(out), []byte(`"K-`)); got < listPages*itemsOnPage {
			b.Fatalf("%d items have a code", got)
		}
	}
	var ratios, pace []float64
	for b.Loop() {
		ours := run(b, "extract", "shop.yaml", first, "--pages", strconv.Itoa(listPages), "--concurrency", concurrency, "--per-host", concurrency, "-o", out)
		wantAll()
		began := time.Now()
		if said, err := exec.CommandContext(b.Context(), python, "testdata/scrapy_site.py", first, concurrency, out).CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, said)
		}
		ratios, pace = append(ratios, time.Since(began).Seconds()/ours.seconds), append(pace, listPages*(itemsOnPage+1)/ours.seconds)
		wantAll()
	}
	b.ReportMetric(median(ratios), "x-scrapy")
	b.ReportMetric(median(pace), "pages/s")
}
