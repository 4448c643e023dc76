package browser_test

import (
	"errors"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/page"
)

func TestAWindowIsReusedAndKnowsNothingOfItsLastPage(t *testing.T) {
	site := serve(t, `<p></p><output></output><script>
		document.querySelector("output").textContent = history.length
		document.querySelector("p").textContent = "found:" + (sessionStorage.left ?? "") + window.name + (window.left ?? "")
		sessionStorage.left = window.name = window.left = "something"
	</script>`)
	// A tab's history outlives its pages, so it is longer in a tab that has served before.
	chromium(t)
	b := browser.New(browser.Options{})
	defer b.Close()
	last := 0
	for i := range 4 {
		p, err := b.Load(t.Context(), browser.Request{URL: site})
		if err != nil {
			t.Fatal(err)
		}
		expect(t, p, "p", "found:")
		shown, _ := p.Select("output")
		visits, _ := strconv.Atoi(page.Text(shown[0]))
		if visits <= last {
			t.Errorf("load %d had a history of %d pages after one of %d, so its tab was new", i+1, visits, last)
		}
		last = visits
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
