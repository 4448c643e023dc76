package browser_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
)

// BenchmarkColdLoad compares a launch, load and close with the same in bare chromedp.
func BenchmarkColdLoad(b *testing.B) {
	path := browsertest.Path(b)
	site := serve(b, "<!doctype html><ul>"+strings.Repeat(`<li class=item><a href=/item>Kettle</a> <b>12</b>`, 500))
	var ours, bare time.Duration
	for b.Loop() {
		began := time.Now()
		chromium := browser.New(browser.Options{Path: path})
		if _, err := chromium.Load(b.Context(), browser.Request{URL: site, Ready: has("li")}); err != nil {
			b.Fatal(err)
		}
		if err := chromium.Close(); err != nil {
			b.Fatal(err)
		}
		ours += time.Since(began)

		began = time.Now()
		if err := readBare(b.Context(), path, site); err != nil {
			b.Fatal(err)
		}
		bare += time.Since(began)
	}
	b.ReportMetric(float64(ours)/float64(bare), "x-bare")
}

func readBare(ctx context.Context, path, address string) error {
	ctx, reap := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("disable-component-update", true))...)
	defer reap()
	ctx, cancel := chromedp.NewContext(ctx)
	defer cancel()
	if err := chromedp.Do(ctx, chromedp.Navigate(address)); err != nil {
		return err
	}
	if _, err := chromedp.Run(ctx, chromedp.Evaluate[string]("document.documentElement.outerHTML")); err != nil {
		return err
	}
	return chromedp.Cancel(ctx)
}
