package workbench_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// cards lists a name and a price in each. The third is an advert at the price of the first, and the fourth has no price.
const cards = `<!doctype html><meta charset=utf-8><header>Basket <span class=price>£0.00</span></header><h1>Kettles</h1><ul class=grid>
<li class=card><h3 class=title><a href="https://shop.example/1">Steel</a></h3><span class=price>£24.00</span> <i class=code>Code: A1</i>
<li class=card><h3 class=title><a href="https://shop.example/2">Glass</a></h3><span class=price>£18.50</span> <i class=code>Code: B22</i>
<li class=card><h3 class=title><a href="https://shop.example/3">VPN</a></h3><span class=price>£24.00</span> <i class=code>Code: C3</i> <small class=label>Partner</small>
<li class=card><h3 class=title><a href="https://shop.example/4">Iron</a></h3><i class=code>Code: D4</i>
<li class=card><h3 class=title><a href="https://shop.example/5">Tin</a></h3><span class=price>£9.00</span> <i class=code>Code: E5</i>
<li class=card><h3 class=title><a href="https://shop.example/6">Clay</a></h3><span class=price>£7.00</span> <i class=code>Code: F6</i></ul>`

const (
	shownRecords = `[...document.querySelectorAll("#records tbody tr")].map(r => [...r.cells].slice(1).map(c => c.textContent).join(" ")).join("|")`
	allCards     = "Steel £24.00|Glass £18.50|VPN £24.00|Iron —|Tin £9.00|Clay £7.00"
	typedText    = `document.querySelector("#selector").value`
)

// openPage uploads a page and waits for its tab.
func (u visitor) openPage(name, content string) {
	u.t.Helper()
	u.upload(name, content)
	u.expect(`document.querySelector(".page-tab [aria-pressed=true]")?.title`, name)
}

func (u visitor) undo(modifiers ...chromedp.Modifier) {
	u.t.Helper()
	u.expect("true", "true")
	u.do(chromedp.KeyEvent("z", chromedp.KeyModifiers(append(modifiers, chromedp.ModifierCtrl)...)))
}

// recipeText returns what the Code tab shows, once that has a text.
func (u visitor) recipeText(part string) string {
	u.t.Helper()
	u.press("#tab-code")
	u.expect(texts("#code-text pre")+fmt.Sprintf(".includes(%q)", part), "true")
	text, err := chromedp.Run(u.tab, chromedp.Evaluate[string](texts("#code-text pre")))
	if err != nil {
		u.t.Fatal(err)
	}
	u.press("#tab-records")
	return text
}

func TestEachActionIsAnEditThatCanBeUndone(t *testing.T) {
	u := visit(t)
	u.openPage("cards.html", cards)
	u.pick("h3 a", 0)
	u.press("#add-field")
	u.pick(".card .price", 1) // in another card
	u.expect(shownRecords, allCards)
	u.undo()
	u.expect(shownRecords, "Steel|Glass|VPN|Iron|Tin|Clay")
	u.undo(chromedp.ModifierShift)
	u.expect(shownRecords, allCards)
	u.press("#remove-field")
	u.expect(texts("#records th"), "#|value")
	u.press("#undo")

	u.pick(".card .price", 2) // the advert goes, though another card has its price
	u.expect(shownRecords, "Steel £24.00|Glass £18.50|Iron —|Tin £9.00|Clay £7.00")
	u.expect(texts(".page-tab .badge"), "ok")
	u.pick(".card .price", 2)
	u.expect(shownRecords, allCards)
	u.pick(".card .price", 3) // a second good one
	u.expect(texts("#chips span"), "£18.50|£9.00")
	u.expect(shownRecords, allCards)

	u.press("#add-field")
	u.press("#single")
	u.pick(".code", 1)
	u.expect(shownRecords, strings.ReplaceAll(allCards, "|", " Code: B22|")+" Code: B22")
	u.press("#remove-field")

	u.enter("#rows", ".card:has(.price)"+kb.Enter)
	u.expect(shownRecords, strings.Replace(allCards, "Iron —|", "", 1))
}

func TestAnExclusionTakesOneRowFromAList(t *testing.T) {
	u := visit(t)
	u.openPage("table.html", `<table><tr><td>Country<td>Capital<tr><td>France<td>Paris<tr><td>Spain<td>Madrid<tr><td>Italy<td>Rome</table>`)
	u.enter("#selector", "td:first-child")
	u.pick("td", 0)
	u.expect(shownRecords, "France|Spain|Italy")
	u.expect(typedText, "td:first-child")
	u.press("#add-field")
	u.pick("td", 3)
	u.expect(shownRecords, "France Paris|Spain Madrid|Italy Rome")
	u.expect(texts(".page-tab .badge"), "ok")
}

func TestTypedSelectorsKeepTheirChoices(t *testing.T) {
	u := visit(t)
	u.openPage("cards.html", cards)
	u.enter("#selector", ".") // half typed, it stays in the box
	u.expect(typedText, ".")
	u.choose("#take", "href")
	u.enter("#selector", "h3 a")
	u.expect(texts("#records tr:first-child td[title]"), "https://shop.example/1")
	u.choose("#take", "text")
	u.press("#add-field")
	u.enter("#selector", ".price")
	u.expect(shownRecords, allCards)
	u.pick(".card .price", 1)
	u.expect(typedText+"+"+shownRecords, ".price"+allCards)
	u.press("#tab-run")
	u.expect(texts("#run"), "This selector was typed or chosen by hand, so the agent had no part in it.")
}

func TestAnOpenedRecipeChangesOnlyWhereItIsMended(t *testing.T) {
	const file = `# The kettles.
version: 1
rows: {selector: .card}
fields:
  name: {selector: .title} # as printed
  link: {selector: .gone, attribute: href, absolute: true} # to its page
  code: {selector: .lost, after: "Code:"}
fixtures:
  - {page: pages/a.html, expected: pages/a.json}
`
	u := visit(t)
	u.openPage("cards.html", cards)
	u.upload("my shop.yml", file)
	u.expect(typedText, ".title")
	u.pick("h1", 0)
	u.expect(texts("#chips span"), "Kettles")
	u.pick("h1", 0)
	u.expect(typedText, ".title")

	u.press(".field-tab:nth-child(2)")
	u.pick("h3 a", 0)
	u.press(".field-tab:nth-child(3)")
	u.pick(".code", 0)
	u.expect(texts("#records tr:nth-child(2) td[title]"), "Glass|https://shop.example/2|B22")
	u.press(".field-tab")
	u.enter("#field-name", "title")
	u.expect(texts("#records th"), "#|title|link|code")
	u.press(`[data-download="recipe"]`)
	saved, _ := os.ReadFile(u.downloaded("my shop.yml"))
	for _, kept := range []string{"# The kettles.", "title: {selector: .title} # as printed", "link: # to its page", "attribute: href", `after: "Code:"`, "pages/a.json"} {
		if !strings.Contains(string(saved), kept) {
			t.Errorf("%s is not in\n%s", kept, saved)
		}
	}
}

func TestAClosedPageKeepsItsLayout(t *testing.T) {
	u := visit(t)
	u.openPage("tiles.html", `<main><div class=tile><p class=label>Mug</p></div><div class=tile><p class=label>Cup</p></div><div class=tile><p class=label>Jug</p></div></main>`)
	u.pick(".label", 0)
	u.openPage("kettles.html", kettles)
	u.pick(".name", 0)
	u.expect(texts(".page-tab .badge"), "ok|ok")
	u.press(`.page-tab [aria-label^="Close tiles"]`)
	u.press("#add-field")
	u.pick(".price", 0)
	u.expect(texts("#records tr:nth-child(2) td[title]"), "Glass teapot|£11.50")
	u.openPage("more.html", `<main><div class=tile><p class=label>Bowl</p></div><div class=tile><p class=label>Pot</p></div></main>`)
	u.expect(shownRecords, "Bowl —|Pot —")
}

func TestAPageThatScriptsLengthenMakesTheRecipeRender(t *testing.T) {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = fmt.Fprint(w, kettles)
		if r.URL.Path == "/long" {
			_, _ = fmt.Fprint(w, `<script>document.querySelector("ul").append(document.querySelector("li").cloneNode(true))</script>`)
		}
	}))
	defer shop.Close()
	u := visit(t)
	u.enter("#address", shop.URL+"/plain"+kb.Enter)
	u.pick(".name", 0)
	if text := u.recipeText("fields:"); strings.Contains(text, "render") {
		t.Errorf("a plain page gives\n%s", text)
	}
	u.enter("#address", shop.URL+"/long"+kb.Enter)
	u.expect(texts("#summary"), "6 values")
	u.recipeText("render: true")
}

func TestAClickOutlastsARedrawing(t *testing.T) {
	u := visit(t)
	u.openPage("cards.html", cards)
	u.pick(".title", 0)
	u.press("#add-field")
	u.enter("#field-name", "price") // Leaving this box draws the tabs again, while one is pressed.
	u.expect(`document.querySelector(".field-tab[aria-pressed=true]").textContent`, "price")
	u.press(".field-tab")
	u.expect(`document.querySelector(".field-tab").ariaPressed`, "true")
}

func TestATypedSelectorReadsALazyImage(t *testing.T) {
	u := visit(t)
	u.openPage("lazy.html", `<ul><li><img src="data:image/gif;base64,R0lGODlhAQABAAAAACw=" data-src="/1.png">Tin<li><img src="data:image/gif;base64,R0lGODlhAQABAAAAACw=" data-src="/2.png">Clay</ul>`)
	u.choose("#take", "src")
	u.enter("#selector", "li img")
	u.expect(shownRecords, "/1.png|/2.png")
	u.choose("#take", "text")
	u.expect(shownRecords, "")
	u.choose("#take", "src")
	u.expect(shownRecords, "/1.png|/2.png")
}

func TestTypedRowsAreObeyedAndTheirLossesTold(t *testing.T) {
	u := visit(t)
	u.openPage("cards.html", cards)
	u.pick("h3 a", 0)
	u.press("#add-field")
	u.pick(".card .price", 0)
	u.enter("#rows", ".card:has(.price)"+kb.Enter)
	u.expect(shownRecords, strings.Replace(allCards, "Iron —|", "", 1))
	u.expect(texts(".page-tab .badge"), "ok")
	u.enter("#rows", "body"+kb.Enter)
	u.expect(texts("#records .callout")+`.includes("value has 6 values in 1 row")`, "true")
}
