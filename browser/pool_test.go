package browser_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/browser"
)

func TestAWindowIsReusedAndKnowsNothingOfItsLastPage(t *testing.T) {
	chromium(t)
	b := browser.New(browser.Options{}) // the shared one has idle windows of other tests
	defer b.Close()
	checkReuse(t, b)
	guest := b.Guest(browser.Options{})
	defer guest.Close()
	checkReuse(t, guest)
}

func checkReuse(t *testing.T, b *browser.Browser) {
	site := serve(t, `<p></p><script>
		document.querySelector("p").textContent = "found:" + (sessionStorage.left ?? "") + window.name + (window.left ?? "")
		sessionStorage.left = window.name = window.left = "something"
	</script>`)
	tabs := map[string]bool{}
	request := browser.Request{URL: site, Inspect: func(_ context.Context, tab *browser.Tab) error {
		tabs[tab.ID()] = true
		return nil
	}}
	const loads = 4
	for range loads {
		p, err := b.Load(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, p, "p", "found:")
	}
	// One tab is usual, but a window that a busy machine is slow to wipe is replaced.
	if len(tabs) == 0 || len(tabs) == loads {
		t.Errorf("%d loads took %d tabs", loads, len(tabs))
	}
}

func TestAWindowNeedsADisplay(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems always have one")
	}
	chromium(t)
	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	b := browser.New(browser.Options{Show: true})
	defer b.Close()
	if _, err := b.Load(t.Context(), browser.Request{URL: serve(t, "<p>")}); !errors.Is(err, browser.ErrLaunch) || !strings.Contains(err.Error(), "xvfb-run") {
		t.Errorf("got %v", err)
	}
}
