package cssleuth_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/recipe"
)

func ExampleDiscover() {
	ctx := context.Background()
	found, err := cssleuth.Discover(ctx, cssleuth.DiscoverRequest{
		Pages: []cssleuth.TrainingPage{{
			Source:   cssleuth.FromFile("fixtures/pages/shop/kettles.html"),
			Examples: cssleuth.Examples{"name": {"Steel kettle", "Glass teapot"}},
		}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q\n", found.Fields["name"].Values)

	mugs, err := cssleuth.Extract(ctx, cssleuth.ExtractRequest{
		Recipe: found.Recipe,
		Source: cssleuth.FromFile("fixtures/pages/shop/mugs.html"),
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s %q\n", mugs.Status, mugs.Fields["name"])
	// Output:
	// ["Steel kettle" "Glass teapot" "Copper kettle, 2 litres" "Travel kettle"]
	// ok ["Tin mug" "Clay mug" "Café cup"]
}

func ExampleDiscover_noSelector() {
	_, err := cssleuth.Discover(context.Background(), cssleuth.DiscoverRequest{
		Pages: []cssleuth.TrainingPage{{
			Source:   cssleuth.Source{HTML: "<h1>Steel kettle</h1>"},
			Examples: cssleuth.Examples{"name": {"Glass teapot"}},
		}},
	})
	fmt.Println(errors.Is(err, cssleuth.ErrNoSelector))
	// Output: true
}

func ExampleExtract() {
	links := &recipe.Recipe{Fields: []recipe.Field{
		{Name: "link", Rule: recipe.Rule{Selector: "a", Attribute: "href", Absolute: true}},
	}}
	result, err := cssleuth.Extract(context.Background(), cssleuth.ExtractRequest{
		Recipe: links,
		Source: cssleuth.Source{HTML: `<a href="tin">Tin mug</a>`, URL: "https://shop.example/mugs/"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Fields["link"])
	// Output: [https://shop.example/mugs/tin]
}

func ExampleExtractAll() {
	prices := &recipe.Recipe{Fields: []recipe.Field{{Name: "price", Rule: recipe.Rule{Selector: ".product .price"}}}}
	sources := []cssleuth.Source{
		cssleuth.FromFile("fixtures/pages/shop/mugs.html"),
		cssleuth.FromFile("fixtures/pages/shop/spoons.html"),
	}
	request := cssleuth.BatchRequest{Recipe: prices, Sources: slices.Values(sources)}
	for result, err := range cssleuth.ExtractAll(context.Background(), request) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Source, result.Status, result.Fields["price"])
	}
	// Output:
	// fixtures/pages/shop/mugs.html ok [£6.00 £9.50 £7.25]
	// fixtures/pages/shop/spoons.html error []
}
