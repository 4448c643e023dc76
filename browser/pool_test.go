package browser_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/browser"
)

func TestAReusedWindowKnowsNothingOfItsLastPage(t *testing.T) {
	site := serve(t, `<p></p><script>
		document.querySelector("p").textContent = "found:" + (sessionStorage.left ?? "") + window.name + (window.left ?? "")
		sessionStorage.left = window.name = window.left = "something"
	</script>`)
	for range 4 {
		p, _ := load(t, browser.Request{URL: site})
		expect(t, p, "p", "found:")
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
