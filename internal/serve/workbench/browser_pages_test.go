package workbench_test

import (
	"encoding/pem"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// drop drags files onto the window, as from a file manager. Each is a name and a content.
func (u visitor) drop(files ...[2]string) {
	u.t.Helper()
	data := &input.DragData{Items: []*input.DragDataItem{}, DragOperationsMask: 1}
	for _, file := range files {
		path := filepath.Join(u.t.TempDir(), file[0])
		if err := os.WriteFile(path, []byte(file[1]), 0o600); err != nil {
			u.t.Fatal(err)
		}
		data.Files = append(data.Files, path)
	}
	for _, event := range []input.DispatchDragEventParams{{Type: "dragEnter"}, {Type: "dragOver"}, {Type: "drop"}} {
		event.X, event.Y, event.Data = 300, 400, data
		if _, err := chromedp.Call(u.tab, input.DispatchDragEvent, event); err != nil {
			u.t.Fatal(err)
		}
	}
}

func coveredCards() string {
	page := `<!doctype html><style>li { position: relative } img { width: 40px; height: 30px }
		.stretched::after { content: ""; position: absolute; inset: 0 }
		#consent { position: fixed; inset: 0; z-index: 2; background: #fff }</style><h1>Shop</h1><ul>`
	var cards strings.Builder
	for i, name := range []string{"Kettle", "Teapot", "Urn"} {
		image := fmt.Sprintf(`src="https://shop.example/%d.jpg"`, i)
		if i > 0 {
			image = `src="data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==" data-` + image
		}
		fmt.Fprintf(&cards, `<li class="card"><img %s><a class="stretched" href="https://shop.example/p/%d">%s</a><p class="price">£%d.50</p>`, image, i, name, i)
	}
	return page + cards.String() + `</ul><div id="consent"><p>We use cookies</p></div>`
}

func TestDroppedPagesAndWhatCoversTheirValues(t *testing.T) {
	u := visit(t)
	u.do(chromedp.EmulateViewport(1024, 700))
	u.expectAccessible()
	u.drop([2]string{"rows.csv", "a,b\n1,2\n"}, [2]string{"list", kettles}, [2]string{"empty.html", ""})
	u.expect(texts("#problem-text"), "Could not open rows.csv: it is CSV, not a web page: open the page that shows the values\n"+
		"Could not open empty.html: it is empty: check the address, or save the page again")
	u.expect("getComputedStyle("+picture+".body).cursor", "crosshair")
	u.drop([2]string{"list", coveredCards()}) // onto the picture
	u.expect(texts(".page-name"), "list (1)|list (2)")
	u.press(".page-tab .quiet")

	u.press("#put-away")
	u.pick("#consent p", 0)
	u.expect(picture+`.querySelector("#consent").checkVisibility()`, "false")
	u.pick(".price", 0)
	u.expect(lit, "£0.50|£1.50|£2.50")
	u.press("#add-field")
	u.pick("img", 1)
	u.expect(texts("#records td:nth-child(3)"), "https://shop.example/0.jpg|https://shop.example/1.jpg|https://shop.example/2.jpg")
	u.expect(`["single", "standard", "optional"].map(id => document.getElementById(id)).every(e =>
		(({x, y, height}) => document.elementFromPoint(x + 4, y + height - 2) === e)(e.getBoundingClientRect()))`, "true")
	u.expectAccessible()

	u.press("#add-field")
	u.enter("#stage", kb.ArrowDown+kb.Enter)
	u.expect(texts("#chips span"), "Teapot")
	u.press("#bring-back")
	u.expect(picture+`.querySelector("#consent").checkVisibility()`, "true")
}

func TestHTTPSPagesOpenSideBySide(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux takes its authorities from SSL_CERT_FILE")
	}
	second := make(chan struct{})
	shop := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/kettles/list" {
			select {
			case <-second:
			case <-r.Context().Done():
			}
		}
		_, _ = fmt.Fprint(w, kettles)
	}))
	shop.Config.ErrorLog = log.New(new(strings.Builder), "", 0)
	shop.StartTLS()
	defer shop.Close()
	authority := filepath.Join(t.TempDir(), "authority.pem")
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: shop.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SSL_CERT_FILE", authority) // It is read once, so no other test here may use another.
	u := visit(t)
	u.relaunch("")
	u.enter("#address", shop.URL+"/kettles/list"+kb.Enter)
	u.enter("#address", shop.URL+"/mugs/list"+kb.Enter)
	u.expect(texts(".page-name"), "list")
	close(second)
	u.expect(texts(".page-name"), "mugs/list|kettles/list")
	u.pick(".price", 0)
	u.expect(texts("#summary"), "5 values")

	misnamed := strings.Replace(shop.URL, "127.0.0.1", "localhost", 1) + "/"
	u.enter("#address", misnamed+kb.Enter)
	u.expect(texts("#problem-text"), "cannot reach "+misnamed+": its certificate is not trusted. "+
		"Check the address and this computer’s clock, or have the system trust the authority that issued it.")
}
