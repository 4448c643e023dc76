package workbench_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/serve/server"
	"github.com/cssleuth/cssleuth/internal/serve/workbench"
)

const (
	warnsAtLeaving = `!dispatchEvent(new Event("beforeunload", {cancelable: true}))`
	fieldName      = `document.querySelector("#field-name").value`
)

// relaunch goes to a new workbench, on another port, that saves its work in a folder.
func (u visitor) relaunch(folder string) {
	u.t.Helper()
	api := server.New(server.Config{Token: "another-token", Load: cssleuth.LoadOptions{Static: true}})
	workbench.Mount(api, workbench.Options{WorkFolder: folder})
	site := httptest.NewServer(api)
	u.t.Cleanup(site.Close)
	u.do(chromedp.Navigate(site.URL + "/#token=another-token"))
	u.expect(`document.querySelector("#loading").hidden`, "true")
}

func TestWorkOutlastsAReloadAndALaunch(t *testing.T) {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, "%s<!-- %s --><a href='?%s'>Again</a>", kettles, strings.Repeat("long ", 10_000), r.URL.RawQuery) //nolint:gosec // Pages do repeat their address.
	}))
	defer shop.Close()
	folder := t.TempDir()
	u := visit(t)
	u.relaunch(folder)
	u.expect(`document.querySelector("#show-works").hidden`, "true")
	u.enter("#address", shop.URL+"/kettles?token=sesame12345"+kb.Enter)
	u.pick(".price", 0)
	u.expect(texts("#summary"), "5 values")
	u.enter("#field-name", "cost"+kb.Enter)
	isBack := func(name string) {
		t.Helper()
		u.expect(fieldName, name)
		u.expect(lit, "£10.50|£11.50|£12.50|£13.50|£14.50")
		u.expect(texts("#chips span"), "£10.50")
		u.expect(warnsAtLeaving, "false")
	}
	isBack("cost")
	u.do(chromedp.Reload())
	isBack("cost")
	u.relaunch(folder)
	isBack("cost")
	u.press("#undo")
	isBack("value")

	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		if text := string(content); strings.Contains(text, "sesame12345") || strings.Contains(text, "another-token") {
			t.Errorf("%s holds a secret", path)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}

	// The second launch has left the work of the first as it was.
	u.press("#show-works")
	u.expect(`[...document.querySelectorAll(".work p")].map(e => e.firstChild.data.split(": ").at(-1))`, "value,cost")
	u.expectAccessible()
	u.press("#start-afresh")
	u.expect(`document.querySelector("#welcome").checkVisibility({visibilityProperty: true})`, "true")
	u.press("#show-works")
	u.expect(`(confirm = () => true, document.querySelectorAll(".work").length)`, "2")
	u.press(".work .forget")
	u.expect(`document.querySelectorAll(".work").length`, "1")
	u.press(".work button")
	isBack("cost")
	if left, err := os.ReadDir(folder); len(left) != 1 {
		t.Errorf("the folder has %v, %v", left, err)
	}

	// A file in the folder's place makes saving fail.
	if err := os.RemoveAll(folder); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(folder, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	u.enter("#field-name", "price"+kb.Enter)
	u.expect(texts("#unsaved:not([hidden])")+`.split(",")[0]`, "Your work is not saved")
	u.expect(warnsAtLeaving, "true")
	if err := os.Remove(folder); err != nil {
		t.Fatal(err)
	}
	u.press("#add-field")
	u.expect(`document.querySelector("#unsaved").hidden + " " + `+warnsAtLeaving, "true false")
}
