package workbench_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
)

func TestFollowALinkAndRunTheJob(t *testing.T) {
	names := []string{"Tin kettle", "Steel kettle", "Glass kettle"}
	var asked, left atomic.Bool
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var n int
		if _, err := fmt.Sscanf(r.URL.Path, "/item/%d", &n); err == nil {
			_, _ = fmt.Fprintf(w, `<!doctype html><main><h1>%s</h1><p>Made to last. <b class=sku>K%d</b></main>`, names[n], n)
			return
		}
		switch r.URL.Path {
		case "/kettles":
			_, _ = fmt.Fprint(w, `<!doctype html><ul>`)
			for i, name := range names {
				_, _ = fmt.Fprintf(w, `<li class=item><a href=/item/%d>%s</a>`, i, name)
			}
		case "/stuck":
			asked.Store(true)
			<-r.Context().Done()
			left.Store(true)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(shop.Close)
	const pages = `document.querySelectorAll(".page-tab").length`

	u := visit(t)
	u.enter("#address", shop.URL+"/kettles\r")
	u.expect(pages, "1")
	u.upload("kettles.yaml", "version: 1\nurl: "+shop.URL+"/kettles\nrows: {selector: .item}\nfields:\n  link: {selector: .item a, attribute: href}\n")
	u.expect(`document.querySelector("#follow")?.textContent`, "Follow this link")
	u.press("#follow")
	u.expect(pages, "2")
	u.pick(".sku", 0)
	u.expect(lit, "K0")
	u.enter("#field-name", "sku\t")
	u.press("#add-field")
	u.pick("h1", 0)
	u.enter("#field-name", "name\t")

	u.press(".page-tab button")
	u.enter("#field-name", "page\t") // The linked tab goes with its field's new name.
	u.press("#unfollow")
	u.expect(pages, "1")
	u.press("#undo")
	u.expect(texts(".page-tab .badge"), "ok|ok")

	u.press("#open-job")
	u.press("#job-button")
	u.expect(texts("#job-status"), "Finished 3 records from 1 page and 3 followed pages")
	u.press("#job-downloads button")
	table, _ := os.ReadFile(u.downloaded("kettles.csv"))
	if !strings.Contains(string(table), "page,sku,name") || !strings.Contains(string(table), "/item/2,K2,Glass kettle") {
		t.Errorf("got\n%s", table)
	}

	u.enter("#job-address", shop.URL+"/stuck\r")
	u.expect(texts("#job-status"), " Running… 0 records from 0 pages")
	u.await(&asked, "the run never asked for the page")
	u.press("#job-button")
	u.expect(texts("#job-status .badge"), "Cancelled")
	u.await(&left, "the cancelled run still waits for the page")
}
