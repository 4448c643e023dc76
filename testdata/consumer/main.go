// This program stands for somebody else's module, which has installed cssleuth.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/cssleuth/cssleuth"
)

func main() {
	found, err := cssleuth.Discover(context.Background(), cssleuth.DiscoverRequest{
		Pages: []cssleuth.TrainingPage{{
			Source:   cssleuth.Source{HTML: "<ul><li>Tin mug<li>Clay mug<li>Café cup</ul>"},
			Examples: cssleuth.Examples{"name": {"Tin mug", "Clay mug"}},
		}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(found.Fields["name"].Values)
}
