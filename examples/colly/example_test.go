package colly_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/gocolly/colly/v2"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/recipe"
)

// A colly crawler fetches the pages. The first teaches a recipe, which reads them all.
func Example() {
	site := httptest.NewServer(http.FileServer(http.Dir("../../fixtures/pages/shop")))
	defer site.Close()
	ctx := context.Background()

	var names *recipe.Recipe
	crawler := colly.NewCollector()
	crawler.OnResponse(func(response *colly.Response) {
		source := cssleuth.FromBytes(response.Body)
		source.URL = response.Request.URL.String() // for links; it is not fetched again
		if names == nil {
			found, err := cssleuth.Discover(ctx, cssleuth.DiscoverRequest{Pages: []cssleuth.TrainingPage{{
				Source:   source,
				Examples: cssleuth.Examples{"name": {"Steel kettle", "Glass teapot"}},
			}}})
			if err != nil {
				panic(err)
			}
			names = found.Recipe
		}
		result, err := cssleuth.Extract(ctx, cssleuth.ExtractRequest{Recipe: names, Source: source})
		if err != nil {
			panic(err)
		}
		fmt.Printf("%s %s %q\n", response.Request.URL.Path, result.Status, result.Fields["name"])
	})
	for _, path := range []string{"/kettles.html", "/mugs.html"} {
		if err := crawler.Visit(site.URL + path); err != nil {
			panic(err)
		}
	}
	// Output:
	// /kettles.html ok ["Steel kettle" "Glass teapot" "Copper kettle, 2 litres" "Travel kettle"]
	// /mugs.html ok ["Tin mug" "Clay mug" "Café cup"]
}
