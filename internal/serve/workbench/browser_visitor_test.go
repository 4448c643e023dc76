package workbench_test

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/serve/server"
	"github.com/cssleuth/cssleuth/internal/serve/workbench"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
)

// Expressions for the page in view, and for the texts of its highlighted elements.
const (
	picture = `document.querySelector("iframe:not([hidden])").contentDocument`
	lit     = `[...` + picture + `.querySelectorAll("[data-cssleuth-mark^=match], [data-cssleuth-mark^=example]")].map(e => e.textContent).join("|")`
)

func texts(css string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.textContent).join("|")`, css)
}

// A visitor works the workbench in Chromium, with real mouse and key events.
type visitor struct {
	t         *testing.T
	tab       context.Context
	downloads string
}

func visit(t *testing.T) visitor {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(browsertest.Path(t)), chromedp.WindowSize(1280, 900))
	shared, err := cssleuth.NewBrowser(cssleuth.LoadOptions{Browser: browsertest.Path(t)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = shared.Close() })
	api := server.New(server.Config{Token: "launch-token", Load: cssleuth.LoadOptions{Shared: shared}})
	workbench.Mount(api, workbench.Options{})
	site := httptest.NewServer(api)
	t.Cleanup(site.Close)

	limited, stop := context.WithTimeout(context.Background(), 2*time.Minute)
	allocator, stopAllocator := chromedp.NewExecAllocator(limited, options...)
	tab, _ := chromedp.NewContext(allocator)
	u := visitor{t, tab, t.TempDir()}
	t.Cleanup(func() {
		_ = chromedp.Cancel(tab) // It removes Chromium's temporary folder.
		stopAllocator()
		stop()
	})
	u.do(chromedp.Navigate(site.URL + "/#token=launch-token"))
	_, err = chromedp.CallBrowser(tab, cdpbrowser.SetDownloadBehavior,
		cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: u.downloads})
	if err != nil {
		t.Fatal(err)
	}
	u.expect(`document.querySelector("#loading").hidden`, "true")
	return u
}

func (u visitor) do(actions ...chromedp.Action[chromedp.Void]) {
	u.t.Helper()
	if err := chromedp.Do(u.tab, actions...); err != nil {
		u.t.Fatal(err)
	}
}

// eventually waits for a check to give no error.
func (u visitor) eventually(check func() error) {
	u.t.Helper()
	deadline := time.Now().Add(40 * time.Second)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) {
			shown, _ := chromedp.Run(u.tab, chromedp.Evaluate[string]("document.body.innerText"))
			u.t.Fatalf("%v\nThe workbench shows:\n%s", err, shown)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func (u visitor) await(happened *atomic.Bool, otherwise string) {
	u.t.Helper()
	u.eventually(func() error {
		if !happened.Load() {
			return errors.New(otherwise)
		}
		return nil
	})
}

// expect waits until the workbench is at rest and an expression has a value.
func (u visitor) expect(expression, want string) {
	u.t.Helper()
	u.eventually(func() error {
		got, err := chromedp.Run(u.tab, chromedp.Evaluate[string](
			`document.querySelector("#panel").ariaBusy === "false" ? String(`+expression+`) : "(busy)"`))
		if err == nil && got != want {
			err = fmt.Errorf("%s is %q, want %q", expression, got, want)
		}
		return err
	})
}

// pick clicks an element of the captured page.
func (u visitor) pick(css string, index int, options ...chromedp.MouseOption) {
	u.t.Helper()
	element := fmt.Sprintf("%s.querySelectorAll(%q)[%d]", picture, css, index)
	u.expect("getComputedStyle("+element+").cursor", "crosshair") // The workbench is listening.
	u.click(`document.querySelector("iframe:not([hidden])")`, element, options...)
}

// press clicks a control of the workbench.
func (u visitor) press(css string) {
	u.t.Helper()
	control := fmt.Sprintf("document.querySelector(%q)", css)
	u.expect(control+".disabled", "false")
	u.expect("void "+control+`.scrollIntoView({block: "nearest"})`, "undefined")
	u.click("document.body", control)
}

func (u visitor) click(frame, element string, options ...chromedp.MouseOption) {
	u.t.Helper()
	at := u.middleOf(frame, element)
	u.do(chromedp.MouseClickXY(at[0], at[1], options...))
}

// middleOf waits for the answers that would move an element.
func (u visitor) middleOf(frame, element string) [2]float64 {
	u.t.Helper()
	u.expect(`document.body.hasAttribute("data-asking")`, "false")
	at, err := chromedp.Run(u.tab, chromedp.Evaluate[[2]float64](fmt.Sprintf(
		`((f, e) => [f.x + e.x + e.width / 2, f.y + e.y + e.height / 2])(%s.getBoundingClientRect(), %s.getBoundingClientRect())`, frame, element)))
	if err != nil {
		u.t.Fatal(err)
	}
	return at
}

// enter types over what a control holds.
func (u visitor) enter(css, keys string) {
	u.t.Helper()
	u.expect(fmt.Sprintf(`(e => (e.focus(), e.select?.(), e === document.activeElement))(document.querySelector(%q))`, css), "true")
	u.do(chromedp.KeyEvent(keys))
}

func (u visitor) choose(css, value string) {
	u.t.Helper()
	u.expect(fmt.Sprintf(`(e => (e.value = %q, e.dispatchEvent(new Event("change"))))(document.querySelector(%q))`, value, css), "true")
}

func (u visitor) upload(name, content string) {
	u.t.Helper()
	path := filepath.Join(u.t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		u.t.Fatal(err)
	}
	u.do(chromedp.SetUploadFiles(chromedp.CSS("#files"), []string{path}))
}

func (u visitor) downloaded(name string) string {
	u.t.Helper()
	path := filepath.Join(u.downloads, name)
	u.eventually(func() error {
		info, err := os.Stat(path)
		if err == nil && info.Size() == 0 {
			err = fmt.Errorf("%s is empty", name)
		}
		return err
	})
	return path
}
