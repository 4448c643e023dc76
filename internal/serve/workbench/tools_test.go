package workbench_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/serve/server"
	"github.com/cssleuth/cssleuth/internal/serve/workbench"
	"github.com/cssleuth/cssleuth/internal/testkit/llmtest"
	"github.com/cssleuth/cssleuth/recipe"
)

// use presses a tool's control, which may have to appear or be scrolled to first.
func (u visitor) use(css string) {
	u.t.Helper()
	u.expect(fmt.Sprintf(`(e => (e?.focus(), e === document.activeElement))(document.querySelector(%q))`, css), "true")
	u.do(chromedp.KeyEvent(kb.Enter))
}

// recipeNow reads the document's text, which is what a download holds.
func (u visitor) recipeNow() *recipe.Recipe {
	u.t.Helper()
	u.expect(`(import("./state.js").then(m => window.workbench = m.state), typeof workbench)`, "object")
	text, err := chromedp.Run(u.tab, chromedp.Evaluate[string]("workbench.doc.yaml"))
	if err != nil {
		u.t.Fatal(err)
	}
	r, err := recipe.Parse([]byte(text))
	if err != nil {
		u.t.Fatal(err)
	}
	return r
}

func TestSuggestedRecordsGetTypesAndPages(t *testing.T) {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		page, pager := r.URL.Query().Get("page"), `<span class="current">1</span> <a href="?page=2">2</a>`
		if page == "2" {
			pager = `<a href="?page=1">1</a> <span class="current">2</span>`
		}
		_, _ = fmt.Fprint(w, `<!doctype html><h1>Orders</h1><ul>`)
		for i, name := range []string{"Steel kettle", "Glass teapot", "Copper urn"} {
			_, _ = fmt.Fprintf(w, `<li class="order"><b class="name">%s%s</b> <i class="price">£%d.50</i> <u class="day">0%d/04/2024</u>`, name, strings.Repeat(" II", len(page)), i+10, i+1)
		}
		_, _ = fmt.Fprintf(w, `</ul><nav class="pagination">%s</nav>`, pager)
	}))
	defer shop.Close()
	u := visit(t)
	u.enter("#address", shop.URL+"/orders"+kb.Enter)
	u.use("#suggest")
	u.use("#suggestions .choice")
	u.expect(texts("#summary"), "3 records")

	u.use(".field-tab:nth-child(2)")
	u.use("#use-type")
	u.expect(texts("#typed code"), "10.5 GBP|11.5 GBP|12.5 GBP")
	u.use(".field-tab:nth-child(3)")
	u.enter("#type", "d")
	u.use(`[data-format="mdy"]`)
	u.expect(texts("#typed code"), "2024-01-04|2024-02-04|2024-03-04")

	u.use("#use-next")
	u.expect(texts("#next-name"), "the page numbers")
	u.use("#undo")
	u.expect(texts("#use-next"), "Use the page numbers")
	u.use("#point-next")
	u.pick("h1", 0)
	u.expect(texts("#problem-text")+`.includes("no link, button or form field")`, "true")
	u.use("#point-next")
	u.pick("nav a", 0)
	u.expect(texts("#next-name"), "the page numbers")

	taught := u.recipeNow()
	found, err := cssleuth.Extract(t.Context(), cssleuth.ExtractRequest{Recipe: taught, Source: cssleuth.FromURL(taught.URL), AllPages: true})
	if err != nil || taught.Render || len(found.Records) != 6 || found.Typed["day"][5] != "2024-03-04" {
		t.Errorf("%+v extracts %+v, %v", taught, found, err)
	}
}

func TestAPickedControlHasLocatorsAndKeepsToItsRow(t *testing.T) {
	toys := func(names ...string) (rows string) {
		for _, name := range names {
			rows += `<tr><td class="toy">` + name + `<td class="code">` + strings.ToUpper(name[:3]) + `<td><button class="remove">Delete</button>`
		}
		return "<h1>Toys</h1><table>" + rows + "</table>"
	}
	u := visit(t)
	u.upload("toys.html", toys("Tin drum", "Glass train", "Rag doll"))
	u.use("#pick-control")
	u.pick("button", 1)
	u.expect(`document.querySelector("#field-name").value + "|" + document.querySelector("#row-text").value`, "delete|Glass train")
	u.expect(`[...document.querySelectorAll(".locator code")].map(e => e.textContent.includes("Glass train"))`, "false,true,true")
	u.expect(texts("#locators .callout")+`.startsWith("The CSS selector can only count rows")`, "true")

	sorted := cssleuth.Source{HTML: toys("Rag doll", "Tin drum")}
	found, err := cssleuth.Extract(t.Context(), cssleuth.ExtractRequest{Recipe: u.recipeNow(), Source: sorted})
	if err != nil || found.Status != cssleuth.StatusMissing {
		t.Errorf("without its row it gives %+v, %v", found, err)
	}

	// Controls and records get along, whichever comes first.
	u.use("#add-field")
	u.pick(".toy", 0)
	u.use("#add-field")
	u.pick(".code", 0)
	u.expect(texts("#summary"), "3 records")
	u.use("#pick-control")
	u.pick("button", 2)
	u.expect(texts("#records tbody tr:nth-child(2) td, .page-tab .badge"), "ok|2|Delete|Glass train|GLA|Delete")
	u.use("#undo")
	u.expect(texts(".locator"), "")
}

func TestAQuestionIsAnsweredOnItsPage(t *testing.T) {
	const sale = `<meta charset="utf-8"><h1>Clay mug</h1><div class="offer"><b class="price">£9.00</b> <b class="price">£6.00</b></div>`
	u := visit(t)
	u.upload("tin.html", `<meta charset="utf-8"><h1>Tin mug</h1><div class="offer"><b class="price">£4.00</b></div>`)
	u.pick("b", 0)
	u.expect(texts("#chips span"), "£4.00")
	u.do(chromedp.Focus(chromedp.CSS("#single")), chromedp.KeyEvent(" "))
	u.upload("sale.html", sale)
	u.expect(`[...document.querySelectorAll("#question .choice")].map(e => e.textContent).filter(t => t.length === 5).sort()`, "£6.00,£9.00")
	u.expect(picture+`.querySelectorAll("b[data-cssleuth-mark=doubt]").length`, "2")
	u.expect(`([...document.querySelectorAll("#question .choice")].find(e => e.textContent === "£6.00").focus(), `+lit+`)`, "£6.00")
	u.do(chromedp.KeyEvent(kb.Enter))
	u.expect(texts("#chips span, #question .choice"), "£4.00|£6.00")

	found, err := cssleuth.Extract(t.Context(), cssleuth.ExtractRequest{Recipe: u.recipeNow(), Source: cssleuth.Source{HTML: sale}})
	if err != nil || !slices.Equal(found.Fields["value"], []string{"£6.00"}) {
		t.Errorf("got %+v, %v", found, err)
	}
	u.use("#undo")
	u.expect(texts("#question p"), "Good selectors disagree on sale.html. Which is value there?")

	// As a list, the answer also rules out what the other choices add.
	u.do(chromedp.Focus(chromedp.CSS("#single")), chromedp.KeyEvent(" "))
	u.expect(`([...document.querySelectorAll("#question .choice")].find(e => e.textContent === "£6.00").focus(), `+lit+`)`, "£6.00")
	u.do(chromedp.KeyEvent(kb.Enter))
	u.expect(texts("#chips span, #records td[title]"), "£4.00|£6.00|£6.00")
}

func TestTheAgentRunShowsAModelsSteps(t *testing.T) {
	script := llmtest.New(t, llmtest.Func(func(r llmtest.Request) llmtest.Reply {
		switch {
		case slices.Contains(r.Actions, "result"):
			return llmtest.Action("result", nil)
		case slices.Contains(r.Actions, "validate"):
			return llmtest.Action("validate", nil)
		}
		return llmtest.Action("select", map[string]string{"selector": "p:nth-of-type(2)"})
	}))
	model, err := llm.New(llm.Config{Model: "scripted", BaseURL: script.URL})
	if err != nil {
		t.Fatal(err)
	}
	api := server.New(server.Config{Token: "model-token"})
	workbench.Mount(api, workbench.Options{Model: model})
	site := httptest.NewServer(api)
	t.Cleanup(site.Close)
	u := visit(t)
	u.do(chromedp.Navigate(site.URL + "/#token=model-token"))
	u.expect(`document.querySelector("#loading").hidden`, "true")

	// Only its place tells the value apart, so the built-in search is unsure and asks the model.
	u.upload("bare.html", `<div><p>Steel kettle<p>Glass teapot<p>Copper urn</div>`)
	u.pick("p", 1)
	u.expect(texts("#chips span"), "Glass teapot")
	u.do(chromedp.Focus(chromedp.CSS("#single")), chromedp.KeyEvent(" "))
	u.expect(lit, "Glass teapot")
	u.use("#tab-run")
	u.expect(texts(".steps button")+`.replace(/\d+ /g, "").endsWith("select|validate|result")`, "true")
	u.use(".steps button:nth-last-child(3)")
	u.expect(texts(".step h3:first-of-type, .step p"), "Thinking (scripted)|I will select.")
	u.expect(texts(".step pre")+`.includes("Glass teapot")`, "true")
	u.use(".steps button:last-child")
	u.expect(texts(".diagram .state.now"), "DONE")
}
