package cssleuth_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/chromedp/chromedp"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/fixtures"
	"github.com/cssleuth/cssleuth/recipe"
)

// A chromedp robot finds a button by its text, and clicks it.
func Example_chromedpRobot() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><h1>Invoice 1841</h1>
			<button class="reject" onclick="state.value = 'Rejected'"><span>Reject</span></button>
			<button class="approve" onclick="state.value = 'Approved'"><span>Approve</span></button>
			<output id="state">Waiting</output>`)
	}))
	defer site.Close()
	chromium, err := browser.Find()
	if err != nil {
		panic(err)
	}
	ctx, stop := chromedp.NewExecAllocator(context.Background(),
		append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium))...)
	defer stop()
	tab, closeTab := chromedp.NewContext(ctx)
	defer closeTab()
	if err := chromedp.Do(tab, chromedp.Navigate(site.URL)); err != nil {
		panic(err)
	}

	found, err := cssleuth.Discover(ctx, cssleuth.DiscoverRequest{
		Target: true,
		Pages:  []cssleuth.TrainingPage{{Source: cssleuth.FromTab(tab), Examples: cssleuth.Examples{"button": {"Approve"}}}},
	})
	if err != nil {
		panic(err)
	}
	if err := chromedp.Do(tab, chromedp.Click(chromedp.CSS(found.Fields["button"].Selector))); err != nil {
		panic(err)
	}

	state, err := chromedp.Run(tab, chromedp.Text(chromedp.CSS("#state")))
	if err != nil {
		panic(err)
	}
	fmt.Println(state)
	// Output: Approved
}

func ExampleFromDocument() {
	doc, err := goquery.NewDocumentFromReader(strings.NewReader(
		`<ul><li class="mug">Tin mug<li class="advert">Sale<li class="mug">Clay mug<li class="mug">Café cup</ul>`))
	if err != nil {
		log.Fatal(err)
	}
	found, err := cssleuth.Discover(context.Background(), cssleuth.DiscoverRequest{
		Pages: []cssleuth.TrainingPage{{Source: cssleuth.FromDocument(doc), Examples: cssleuth.Examples{"name": {"Tin mug", "Clay mug"}}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(doc.Find(found.Fields["name"].Selector).Last().Text())
	// Output: Café cup
}

func ExampleCheck() {
	report, err := cssleuth.Check(context.Background(), cssleuth.CheckRequest{
		Recipe: &recipe.Recipe{Fields: []recipe.Field{{Name: "price", Rule: recipe.Rule{Selector: ".price"}}}},
		Pages: []cssleuth.CheckPage{{
			Source:   cssleuth.Source{HTML: `<p class="price">£6.50</p>`},
			Expected: fixtures.Expected{Fields: map[string][]string{"price": {"£6.00"}}},
		}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.OK, report.Results[0].Status, report.Results[0].Changes)
	// Output: false differs [{price [£6.00] [£6.50]}]
}
