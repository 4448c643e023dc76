package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
)

var benchPages = flag.Int("pages", 0, "pages in a benchmark of rendered extraction, instead of its full size")

const (
	shopItems    = 30
	shopSelector = ".product h2"
	shopTabs     = "4"
)

// scriptedShop serves pages whose products come from a request that a script makes.
func scriptedShop(t testing.TB) string {
	routes := http.NewServeMux()
	routes.HandleFunc("/page/{n}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `<!doctype html><title>Shop</title><h1>Kettles</h1><ul id=products></ul><script>
fetch(location.pathname + "/items").then(answer => answer.json()).then(names => {
  products.innerHTML = names.map((name, i) => "<li class=product><h2>" + name + "</h2><b>€" + (i + 10) + "</b>").join("")
})</script>`)
	})
	routes.HandleFunc("/page/{n}/items", func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(shopNames(r.PathValue("n")))
	})
	site := httptest.NewServer(routes)
	t.Cleanup(site.Close)
	return site.URL
}

func shopNames(page string) []string {
	names := make([]string, shopItems)
	for i := range names {
		names[i] = fmt.Sprintf("Kettle %s-%d", page, i)
	}
	return names
}

// shopList returns the addresses of a new shop's pages, and a file that lists them.
func shopList(t testing.TB, pages int) (urls []string, list string) {
	site := scriptedShop(t)
	for n := range pages {
		urls = append(urls, fmt.Sprint(site, "/page/", n))
	}
	list = filepath.Join(t.TempDir(), "urls.txt")
	if err := os.WriteFile(list, []byte(strings.Join(urls, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return urls, list
}

// wantShop requires one line with the right values for each page, and returns their order.
func wantShop(t testing.TB, urls []string, lines []byte) (order []string) {
	t.Helper()
	for line := range bytes.Lines(lines) {
		var result cssleuth.Extraction
		err := json.Unmarshal(line, &result)
		if want := shopNames(filepath.Base(result.Source)); err != nil || result.Status != cssleuth.StatusOK || !slices.Equal(result.Fields["value"], want) {
			t.Fatalf("wrong result (%v): %s", err, line)
		}
		order = append(order, result.Source)
	}
	if !slices.Equal(slices.Sorted(slices.Values(order)), slices.Sorted(slices.Values(urls))) {
		t.Fatalf("%d results do not report each of %d URLs once", len(order), len(urls))
	}
	return order
}

func fullSize(pages int) int {
	if *benchPages > 0 {
		return *benchPages
	}
	return pages
}

// BenchmarkLiveDiscover reports the whole command's time on a scripted page as a
// multiple of a bare chromedp launch, navigation and read.
func BenchmarkLiveDiscover(b *testing.B) {
	chromium, address, run := browsertest.Path(b), scriptedShop(b)+"/page/1", builtProgram(b, nil)
	var ratios []float64
	for b.Loop() {
		ours := run(b, "discover", address, "--browser", chromium, "-e", "Kettle 1-2", "-e", "Kettle 1-5")
		began := time.Now()
		if err := readBare(b.Context(), chromium, address); err != nil {
			b.Fatal(err)
		}
		ratios = append(ratios, ours.seconds/time.Since(began).Seconds())
	}
	b.ReportMetric(median(ratios), "x-bare")
}

func readBare(ctx context.Context, chromium, address string) error {
	ctx, reap := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.DisableGPU)...)
	defer reap()
	ctx, cancel := chromedp.NewContext(ctx)
	defer cancel()
	if err := chromedp.Do(ctx, chromedp.Navigate(address), chromedp.WaitReady(chromedp.CSS(shopSelector))); err != nil {
		return err
	}
	if _, err := chromedp.Run(ctx, chromedp.Evaluate[string]("document.documentElement.outerHTML")); err != nil {
		return err
	}
	return chromedp.Cancel(ctx)
}

// BenchmarkRenderedPages reports extract's time for 100 scripted pages as a
// multiple of a Playwright script's, with as many tabs of the same Chromium.
func BenchmarkRenderedPages(b *testing.B) {
	python := os.Getenv("CSSLEUTH_TEST_PYTHON")
	if python == "" {
		b.Skip("set CSSLEUTH_TEST_PYTHON to a Python that has Playwright, as scripts/test does")
	}
	chromium, run := browsertest.Path(b), builtProgram(b, nil)
	urls, list := shopList(b, fullSize(100))
	out := filepath.Join(b.TempDir(), "out.jsonl")
	var ratios, pace []float64
	for b.Loop() {
		ours := run(b, "extract", "--selector", shopSelector, "--from", list, "-o", out, "--browser", chromium, "--concurrency", shopTabs)
		wantShop(b, urls, contentOf(out))

		script := exec.CommandContext(b.Context(), python, "testdata/playwright_extract.py", chromium, shopTabs, shopSelector, list)
		script.Stderr = os.Stderr
		began := time.Now()
		lines, err := script.Output()
		if err != nil {
			b.Fatal(err)
		}
		ratios, pace = append(ratios, ours.seconds/time.Since(began).Seconds()), append(pace, float64(len(urls))/ours.seconds)
		wantShop(b, urls, lines)
	}
	b.ReportMetric(median(ratios), "x-playwright")
	b.ReportMetric(median(pace), "pages/s")
}

// BenchmarkKilledBrowser kills the browser three times in 1,000 pages, and
// reports the memory of the last quarter as a multiple of the first's, for the
// command alone and with its browser.
func BenchmarkKilledBrowser(b *testing.B) {
	for b.Loop() {
		own, all := extractWithKills(b, fullSize(1000), 3)
		first, last := 0, len(all)-1
		b.ReportMetric(median(own[last])/median(own[first]), "x-own-memory")
		b.ReportMetric(median(all[last])/median(all[first]), "x-memory")
		b.ReportMetric(slices.Max(slices.Concat(all...)), "peak-MB")
	}
}

func TestKilledBrowserLosesNoPage(t *testing.T) {
	extractWithKills(t, 12, 1)
}

// extractWithKills kills the command's browser at even steps, requires every
// page once and in order, and returns memory samples for each stretch between kills.
func extractWithKills(t testing.TB, pages, kills int) (own, all [][]float64) {
	urls, list := shopList(t, pages)
	out := filepath.Join(t.TempDir(), "out.jsonl")
	cmd := exec.CommandContext(t.Context(), "cssleuth", "extract", "--selector", shopSelector, "--from", list, "-o", out,
		"--browser", browsertest.Path(t), "--concurrency", strconv.Itoa(min(4, max(pages/12, 1))))
	cmd.Stderr = os.Stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	own, all = make([][]float64, kills+1), make([][]float64, kills+1)
	for killed := 0; ; {
		select {
		case err := <-ended:
			if err != nil || killed != kills {
				t.Fatalf("after %d of %d kills: %v", killed, kills, err)
			}
			if !slices.Equal(wantShop(t, urls, contentOf(out)), urls) {
				t.Fatal("the results are out of order")
			}
			return own, all
		case <-time.After(200 * time.Millisecond):
		}
		processes := processTree()
		self, tree := memoryOf(cmd.Process.Pid, processes)
		own[killed], all[killed] = append(own[killed], self), append(all[killed], tree)
		due := killed < kills && bytes.Count(contentOf(out), []byte("\n")) >= (killed+1)*pages/(kills+1)
		// The command's only child is its browser.
		if children := processes[cmd.Process.Pid]; due && len(children) == 1 {
			if syscall.Kill(children[0], syscall.SIGKILL) == nil {
				killed++
			}
		}
	}
}

// contentOf returns nothing for a file that is not there yet, or no longer.
func contentOf(path string) []byte {
	content, _ := os.ReadFile(path)
	return content
}

// processTree returns the children of each process.
func processTree() map[int][]int {
	children := map[int][]int{}
	all, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range all {
		var pid, parent int
		var state string
		stat := string(contentOf(path))
		_, _ = fmt.Sscan(stat, &pid)
		if _, err := fmt.Sscan(stat[strings.LastIndex(stat, ")")+1:], &state, &parent); err == nil && state != "Z" {
			children[parent] = append(children[parent], pid)
		}
	}
	return children
}

// memoryOf returns a process's proportional set size in MB, alone and with its descendants.
func memoryOf(pid int, children map[int][]int) (self, tree float64) {
	_, rest, _ := strings.Cut(string(contentOf(fmt.Sprintf("/proc/%d/smaps_rollup", pid))), "\nPss:")
	var kilobytes float64
	_, _ = fmt.Sscan(rest, &kilobytes) // A process that has gone takes none.
	self = kilobytes * 1024 / 1e6
	tree = self
	for _, child := range children[pid] {
		_, below := memoryOf(child, children)
		tree += below
	}
	return self, tree
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
