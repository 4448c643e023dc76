package cssleuth_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/chromedp/chromedp"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/fixtures"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/recipe"
)

const mugShelf = `<!doctype html><meta charset="windows-1251"><title>Mugs</title><h1>Mugs</h1><input id="note"><ul class="shelf">
<li><a class="name" href="tin">Tin mug</a> <b class="price">£6.00</b>
<li><a class="name" href="clay">Clay mug</a> <b class="price">£9.50</b>
<li><a class="name" href="cup">Café cup</a> <b class="price">£7.25</b></ul>`

var mugNames = []string{"Tin mug", "Clay mug", "Café cup"}

func learnMugs(ctx context.Context, source cssleuth.Source) (*cssleuth.Discovery, error) {
	return cssleuth.Discover(ctx, cssleuth.DiscoverRequest{
		Pages: []cssleuth.TrainingPage{{Source: source, Examples: cssleuth.Examples{"name": mugNames[:2]}}},
	})
}

// useAtOnce makes all four calls, twice each and together, on one source and shared recipes.
func useAtOnce(t *testing.T, source cssleuth.Source) {
	t.Helper()
	ctx := t.Context()
	found, err := learnMugs(ctx, source)
	if err != nil {
		t.Fatal(err)
	}
	broken := *found.Recipe
	broken.Fields = slices.Clone(broken.Fields)
	broken.Fields[0].Selector = ".gone"
	var calls sync.WaitGroup
	for range 2 {
		calls.Go(func() {
			if again, err := learnMugs(ctx, source); err != nil || !slices.Equal(again.Fields["name"].Values, mugNames) {
				t.Errorf("Discover: %+v, %v", again, err)
			}
		})
		calls.Go(func() {
			got, err := cssleuth.Extract(ctx, cssleuth.ExtractRequest{Recipe: found.Recipe, Source: source})
			if err != nil || got.Status != cssleuth.StatusOK || !slices.Equal(got.Fields["name"], mugNames) {
				t.Errorf("Extract: %+v, %v", got, err)
			}
		})
		calls.Go(func() {
			pages := []cssleuth.CheckPage{{Source: source}, {Source: source, Expected: fixtures.Expected{Fields: map[string][]string{"name": mugNames}}}}
			if report, err := cssleuth.Check(ctx, cssleuth.CheckRequest{Recipe: found.Recipe, Pages: pages}); err != nil || report.Counts[fixtures.Passed] != 2 {
				t.Errorf("Check: %+v, %v", report, err)
			}
		})
		calls.Go(func() {
			got, err := cssleuth.Repair(ctx, cssleuth.RepairRequest{Recipe: &broken, Source: source})
			if err != nil || got.Status != cssleuth.RepairDone || !slices.Equal(got.Changes[0].After, mugNames) {
				t.Errorf("Repair: %+v, %v", got, err)
			}
		})
	}
	if calls.Wait(); broken.Fields[0].Selector != ".gone" {
		t.Error("Repair changed the caller's recipe")
	}
}

func TestDocumentIsSharedAndUnchanged(t *testing.T) {
	doc, err := goquery.NewDocumentFromReader(strings.NewReader(mugShelf))
	if err != nil {
		t.Fatal(err)
	}
	doc.Url = &url.URL{Scheme: "https", Host: "shop.example", Path: "/mugs/"}
	before, _ := doc.Html()
	source := cssleuth.FromDocument(doc)
	useAtOnce(t, source)
	if after, _ := doc.Html(); after != before {
		t.Errorf("the document became %s", after)
	}

	doc.Find("li").Remove()
	links := &recipe.Recipe{Fields: []recipe.Field{{Name: "link", Rule: recipe.Rule{Selector: "a", Attribute: "href", Absolute: true}}}}
	got, err := cssleuth.Extract(t.Context(), cssleuth.ExtractRequest{Recipe: links, Source: source})
	if err != nil || !slices.Contains(got.Fields["link"], "https://shop.example/mugs/tin") {
		t.Errorf("the links of the copy: %+v, %v", got, err)
	}
}

func TestTabIsSharedAndLeftAsItWas(t *testing.T) {
	var loads atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/mugs" {
			loads.Add(1)
			w.Header().Set("Cache-Control", "no-store")
			fmt.Fprint(w, mugShelf+`<div style="height: 5000px"></div>`)
		}
	}))
	defer site.Close()
	ctx, stop := chromedp.NewExecAllocator(t.Context(), append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(browsertest.Path(t)))...)
	defer stop()
	var complaints atomic.Int32
	tab, closeTab := chromedp.NewContext(ctx, chromedp.WithErrorf(func(string, ...any) { complaints.Add(1) }))
	defer closeTab()
	evaluate := func(script string) string {
		t.Helper()
		result, err := chromedp.Run(tab, chromedp.Evaluate[string](script))
		if err != nil {
			t.Fatal(err)
		}
		return result
	}

	evaluate(fmt.Sprintf("document.write(%q), document.close(), ''", mugShelf))
	if found, err := learnMugs(ctx, cssleuth.FromTab(tab)); err != nil || !found.Fields["name"].BrowserChecked {
		t.Errorf("on about:blank: %+v, %v", found, err)
	}

	if err := chromedp.Do(tab, chromedp.Navigate(site.URL+"/mugs"), chromedp.SendKeys(chromedp.CSS("#note"), "typed")); err != nil {
		t.Fatal(err)
	}
	const state = `JSON.stringify([location.href, history.length, scrollY, note.value, document.activeElement.id,
		Object.getOwnPropertyNames(window).length, document.documentElement.outerHTML])`
	before := evaluate("scrollTo(0, 300), " + state)
	complaints.Store(0)
	if useAtOnce(t, cssleuth.FromTab(tab)); complaints.Load() > 0 {
		t.Error("the caller's chromedp logged errors")
	}
	_, err := cssleuth.Discover(ctx, cssleuth.DiscoverRequest{
		Pages:       []cssleuth.TrainingPage{{Source: cssleuth.FromTab(tab), Examples: cssleuth.Examples{"name": mugNames}}},
		LoadOptions: cssleuth.LoadOptions{Steps: []recipe.Step{{Click: "Tin mug"}}},
	})
	if !errors.Is(err, cssleuth.ErrInput) {
		t.Errorf("with steps: %v", err)
	}
	if after := evaluate(state); after != before || loads.Load() != 1 {
		t.Errorf("after %d loads, the tab went from\n%s\nto\n%s", loads.Load(), before, after)
	}

	closeTab()
	if _, err := learnMugs(t.Context(), cssleuth.FromTab(tab)); !errors.Is(err, cssleuth.ErrInput) {
		t.Errorf("a closed tab: %v", err)
	}
}

func TestSourcesWithoutAPage(t *testing.T) {
	for name, source := range map[string]cssleuth.Source{
		"no document":    cssleuth.FromDocument(nil),
		"empty document": cssleuth.FromDocument(new(goquery.Document)),
		"no tab":         cssleuth.FromTab(t.Context()),
	} {
		if _, err := learnMugs(t.Context(), source); !errors.Is(err, cssleuth.ErrInput) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestCheckWithoutFiles(t *testing.T) {
	mugs := &recipe.Recipe{Rows: &recipe.Rows{Selector: "li"}, Fields: []recipe.Field{{Name: "name", Rule: recipe.Rule{Selector: ".name"}}}}
	shelf := cssleuth.Source{HTML: mugShelf}
	records := []recipe.Record{{"name": &mugNames[0]}, {"name": &mugNames[1]}, {"name": &mugNames[2]}}
	pages := []cssleuth.CheckPage{
		{Source: shelf, Expected: fixtures.Expected{Records: records}},
		{Source: shelf, Expected: fixtures.Expected{Records: records[1:]}},
		{Source: shelf, Expected: fixtures.Expected{Fields: map[string][]string{"name": mugNames}}},
		{Source: shelf, Expected: fixtures.Expected{Fields: map[string][]string{"name": mugNames[1:]}}},
		{Source: cssleuth.Source{HTML: "<p>Closed today"}, Expected: fixtures.Expected{Records: records}},
		{},
	}
	report, err := cssleuth.Check(t.Context(), cssleuth.CheckRequest{Recipe: mugs, Pages: pages})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []fixtures.Status{fixtures.Passed, fixtures.Differs, fixtures.Passed, fixtures.Differs, fixtures.Missing, fixtures.Unreadable} {
		if got := report.Results[i]; got.Status != want {
			t.Errorf("page %d: %+v, want %s", i, got, want)
		}
	}
	for _, bad := range []cssleuth.CheckRequest{{}, {Recipe: mugs}, {Pages: pages}, {Recipe: mugs, Pages: pages, Update: true}} {
		if _, err := cssleuth.Check(t.Context(), bad); !errors.Is(err, cssleuth.ErrInput) {
			t.Errorf("%+v: %v", bad, err)
		}
	}
}
