package save_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/recipe"
	"github.com/cssleuth/cssleuth/save"
)

func ExampleSQLite() {
	folder, err := os.MkdirTemp("", "shop")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	shop := &recipe.Recipe{Fields: []recipe.Field{{Name: "name", Rule: recipe.Rule{Selector: "li"}}}}
	for _, page := range []string{"<li>Tin mug<li>Clay mug", "<li>Tin mug<li>Jade mug"} {
		request := cssleuth.BatchRequest{Recipe: shop, Sources: slices.Values([]cssleuth.Source{{Name: "mugs", HTML: page}})}
		summary, err := save.SQLite(context.Background(), filepath.Join(folder, "shop.db"), request, "name")
		if err != nil {
			panic(err)
		}
		fmt.Println(summary.Changes.Added, "added,", summary.Changes.Gone, "gone")
	}
	// Output:
	// 2 added, 0 gone
	// 1 added, 1 gone
}
