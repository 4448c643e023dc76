package workbench_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/recipe"
)

func listing(names ...string) string {
	var page strings.Builder
	page.WriteString(`<!doctype html><title>Shop</title><style>.name { text-transform: uppercase }</style><h1>Shop</h1><ul>`)
	for i, name := range names {
		class := "product"
		if strings.HasPrefix(name, "Promoted") {
			class += " featured"
		}
		fmt.Fprintf(&page, `<li class="%s"><a class="name" href="/p/%d">%s</a> <b class="price">£%d.50</b>`, class, i, name, i+10)
	}
	return page.String()
}

var kettles = listing("Steel kettle", "Glass teapot", "Promoted toaster", "Copper kettle", "Travel kettle")

func TestClicksBecomeARecipeThatExtractRuns(t *testing.T) {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = fmt.Fprint(w, kettles)
	}))
	defer shop.Close()
	u := visit(t)
	u.expect("location.hash", "")
	u.enter("#address", shop.URL+"/kettles"+kb.Enter)

	u.pick(".name", 0)
	u.expect(`document.querySelector("#address").value`, shop.URL+"/kettles")
	u.expect(lit, "Steel kettle|Glass teapot|Promoted toaster|Copper kettle|Travel kettle")
	u.pick(".name", 1, chromedp.ButtonModifiers(chromedp.ModifierShift))
	u.pick(".name", 2)
	u.expect(texts("#chips span"), "Steel kettle|Glass teapot")
	u.expect(lit, "Steel kettle|Glass teapot|Copper kettle|Travel kettle")
	u.expect(texts("#records td[title]"), "Steel kettle|Glass teapot|Copper kettle|Travel kettle")

	u.press(`[data-download="recipe"]`)
	saved, err := recipe.Load(u.downloaded("kettles.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	mugs := cssleuth.Source{HTML: listing("Promoted blender", "Tin mug", "Clay mug")}
	found, err := cssleuth.Extract(t.Context(), cssleuth.ExtractRequest{Recipe: saved, Source: mugs})
	if err != nil || !slices.Equal(found.Fields["value"], []string{"Tin mug", "Clay mug"}) {
		t.Errorf("the download extracts %+v, %v", found, err)
	}
}

func TestKeyboardEditingTraceAndSecondPage(t *testing.T) {
	u := visit(t)
	u.enter("#address", "/pages/kettles.html"+kb.Enter)
	u.expect(texts("#problem-text"), "That is a file. Choose it with “Saved page…”, or drop it here.")
	u.upload("kettles.html", kettles)
	u.expect("getComputedStyle("+picture+".body).cursor", "crosshair")
	u.enter("#stage", kb.ArrowDown+kb.ArrowDown+kb.Enter)
	u.expect(texts("#chips span"), "Steel kettle")
	u.press("#add-field")
	u.enter("#field-name", "price")
	u.enter("#example", "£10.50"+kb.Enter)
	u.expect(texts("#records tbody tr:last-child td"), "5|Travel kettle|£14.50")

	u.press("#tab-run")
	u.press(".steps button:last-child")
	u.expect(texts(".diagram .state.now"), "DONE")
	u.press("#tab-records")

	u.enter("#selector", "b!")
	u.expect(texts("#selector-error mark"), "!")
	u.enter("#selector", ".featured b")
	u.expect(texts("#records td:nth-child(3)"), "—|—|£12.50|—|—")

	u.upload("about.html", "<h1>About us</h1><p>We sell kettles.")
	u.expect(texts(".page-tab .badge"), "ok|missing")
}

func TestAnExampleIsUndoneAnywhereInItsMatch(t *testing.T) {
	u := visit(t)
	u.upload("links.html", `<h3 class="name"><a href="/1">Kettle</a></h3><h3 class="name"><a href="/2">Teapot</a></h3>`)
	u.pick("a", 0)
	u.expect(picture+`.querySelectorAll("h3[data-cssleuth-mark]").length`, "2")
	u.pick("h3", 0)
	u.expect(texts("#chips span"), "")

	u.press("#add-field")
	u.enter("#field-name", "value"+kb.Enter)
	u.expect(texts("#name-error:not([hidden])"), "Another field has this name.")
}

func TestTypedSelectorsMakeRecords(t *testing.T) {
	u := visit(t)
	u.upload("gaps.html", `<ul><li><h2>Kettle</h2><b>£1</b><li><h2>Urn</h2><li><b>£3</b><li><h2>Mug</h2><b>£4</b></ul>`)
	u.expect(texts(".page-name"), "gaps.html")
	u.enter("#selector", "h2")
	u.expect(texts("#summary"), "3 values")
	u.press("#add-field")
	u.enter("#selector", "b")
	u.expect(texts("#records td:nth-child(3)"), "£1|—|£3|£4")
}

func TestAnOpenedRecipeKeepsItsSettingsWhenTaught(t *testing.T) {
	u := visit(t)
	u.upload("kettles.html", kettles)
	u.expect(texts(".page-name"), "kettles.html")
	u.upload("old.yaml", "version: 1\nsession: {locale: de-CH}\nfields:\n  title: {selector: .name, optional: true}\n")
	u.expect(texts("#summary"), "5 values")
	u.pick(".name", 2)
	u.expect(texts("#summary"), "4 records")
	u.press(`[data-download="recipe"]`)
	saved, err := recipe.Load(u.downloaded("old.yaml"))
	if err != nil || saved.Session == nil || saved.Session.Locale != "de-CH" || !saved.Fields[0].Optional {
		t.Errorf("saved %+v, %v", saved, err)
	}
}

func TestAmbiguityIsMarkedAndStaleAnswersAreDropped(t *testing.T) {
	u := visit(t)
	u.upload("stock.html", `<ul class="in-stock"><li class="name">Kettle<li class="name">Teapot<li class="name">Urn</ul>
		<div class="sold-out"><section><ol><li class="name">Samovar</ol></section></div>`)
	u.pick("li", 0)
	u.expect(picture+`.querySelector("[data-cssleuth-mark=doubt]").textContent`, "Samovar")
	u.press(".question button:last-child")
	u.expect(texts("#chips s, .question"), "Samovar")
	u.expect(lit, "Kettle|Teapot|Urn")

	// The answer to a first edit is held back until that to a second is shown.
	u.expect(`(real => (fetch = async (url, options) => {
		fetch = real;
		const answer = await (await real(url, {...options, signal: null})).json();
		return {ok: true, json: () => new Promise(resolve => release = () => resolve(answer))};
	}, "held"))(fetch)`, "held")
	u.enter("#selector", "!")
	u.do(chromedp.KeyEvent(kb.Backspace + "ol li"))
	u.expect("typeof release", "function")
	u.expect(`(release(), "released")`, "released")
	u.press(".field-tab") // It draws everything again.
	u.expect(`document.querySelector("#selector").ariaInvalid + " " + `+lit, "false Samovar")
}

func TestAHostilePageStaysInert(t *testing.T) {
	var requests atomic.Int32
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer elsewhere.Close()
	const markup = `<img src=x onerror="top.ran=1">`
	u := visit(t)
	u.upload("hostile.html", strings.ReplaceAll(`<!doctype html><body onload="top.ran=1">
		<script>top.ran = 1; fetch("ELSEWHERE/script")</script>
		<p><a href="ELSEWHERE/top" target="_top" onclick="top.ran=1">Leave the workbench</a>
		<p><a href="ELSEWHERE/self">Leave the page</a>
		<p><a href="javascript:top.ran=1">Run a script</a>
		<form action="ELSEWHERE/form"><button>Send a form</button></form>
		<h2>&lt;img src=x onerror="top.ran=1"&gt;</h2>
		<iframe srcdoc="<script>top.ran = 1</script>"></iframe>`, "ELSEWHERE", elsewhere.URL))

	u.pick("h2", 0)
	u.expect(texts("#records td[title], #chips span"), markup+"|"+markup)
	for i := range 4 {
		u.press("#add-field")
		u.pick("a, button", i)
	}
	u.expect(texts("#chips span"), "Send a form")
	u.expect(`[typeof ran, location.pathname, `+picture+`.URL, document.querySelector("iframe").sandbox]`,
		"undefined,/,about:srcdoc,allow-same-origin")
	u.expect(`document.querySelectorAll("#panel img").length`, "0")
	if n := requests.Load(); n > 0 {
		t.Errorf("the page sent %d requests", n)
	}
}
