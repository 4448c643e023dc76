package workbench_test

import (
	"archive/zip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth"
)

func TestRecordsShowStraysAndTypes(t *testing.T) {
	u := visit(t)
	u.openPage("cards.html", strings.Replace(cards, "£9.00", "Ask us", 1))
	u.enter("#selector", ".price")
	u.expect(texts("#records p:has(+ .narrow)"), "The selector of value also takes 1 value from outside the list: “£0.00”.")
	u.press("#records .narrow")
	u.expect(typedText, ".grid .price")
	u.expect(texts("#records .narrow"), "")
	u.expect(`(e => (e.value = "number", e.dispatchEvent(new Event("change"))))(document.querySelector("#type"))`, "true")
	u.expect(shownRecords, "24|18.5|24|no number Ask us|7")
	u.press("#add-field")
	u.enter("#selector", ".title")
	u.expect(shownRecords, "24 Steel|18.5 Glass|24 VPN|— Iron|no number Ask us Tin|7 Clay")
}

func TestDownloadsHaveTheLinkedPages(t *testing.T) {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var n int
		if _, err := fmt.Sscanf(r.URL.Path, "/item/%d", &n); err == nil {
			_, _ = fmt.Fprintf(w, `<!doctype html><h1>Kettle</h1><b class=sku>K%d</b>`, n)
		} else {
			_, _ = fmt.Fprint(w, `<!doctype html><ul><li><a href=/item/1>Tin</a><li><a href=/item/2>Steel</a></ul>`)
		}
	}))
	t.Cleanup(shop.Close)
	u := visit(t)
	u.enter("#address", shop.URL+"/kettles\r")
	u.expect(`document.querySelectorAll(".page-tab").length`, "1")
	u.upload("kettles.yaml", "version: 1\nurl: "+shop.URL+"/kettles\nrows: {selector: li}\nfields:\n  link: {selector: a, attribute: href}\n"+
		"follow:\n  - link: link\n    fields: {sku: {selector: .sku}}\n")
	u.expect(`document.querySelector("#follow")?.textContent`, "Open a linked page")
	u.press("#follow")
	u.expect(shownRecords, "K1")

	u.press(`[data-download="fixture"]`)
	packed, err := zip.OpenReader(u.downloaded("kettles.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = packed.Close() }()
	folder := t.TempDir()
	if err := os.CopyFS(folder, packed); err != nil {
		t.Fatal(err)
	}
	passes := func() bool {
		report, err := cssleuth.Check(t.Context(), cssleuth.CheckRequest{Paths: []string{folder}})
		return err == nil && report.OK
	}
	if !passes() {
		t.Error("the fixtures fail")
	}
	if err := os.WriteFile(folder+"/kettles.fixtures/1.page", []byte("<b class=sku>K9</b>"), 0o600); err != nil || passes() {
		t.Errorf("the linked page is not checked (%v)", err)
	}

	u.press(`[data-download="csv"]`)
	table, _ := os.ReadFile(u.downloaded("kettles.csv"))
	want := fmt.Sprintf("source,status,link,sku\n%s/kettles,ok,/item/1,K1\n%[1]s/kettles,ok,/item/2,K2\n", shop.URL)
	if got := strings.ReplaceAll(string(table), "\r", ""); got != want {
		t.Errorf("got\n%s", got)
	}
}
