package cssleuth

import (
	"slices"
	"strings"
	"testing"
)

func TestSuspectValuesAreGivenWithoutABrowser(t *testing.T) {
	found, err := Discover(t.Context(), DiscoverRequest{Pages: []TrainingPage{
		{Source: Source{HTML: `<h1>Mug</h1><p class=price>£24.00`}, Examples: Examples{DefaultField: {"£24.00"}}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	// With these, a missing value would have the page rendered.
	found.Recipe.URL, found.Recipe.Render = "https://shop.example/", true
	got, err := Extract(t.Context(), ExtractRequest{
		Recipe:      found.Recipe,
		Source:      Source{HTML: `<p class=price>Add to basket</p><script>document.querySelector("p").textContent = "£5"</script>`},
		LoadOptions: LoadOptions{Browser: "no-such-browser"},
	})
	if err != nil {
		t.Fatal(err)
	}
	if got.Status != StatusSuspect || !slices.Equal(got.Fields[DefaultField], []string{"Add to basket"}) ||
		len(got.Notices) != 1 || !strings.Contains(got.Notices[0], "learned shape is number") {
		t.Errorf("got %+v", got)
	}
}

func TestDiscoverSaysWhenItsOwnPageIsSuspect(t *testing.T) {
	found, err := Discover(t.Context(), DiscoverRequest{All: true, Count: 4, Pages: []TrainingPage{
		{Source: Source{HTML: `<ul><li>$5<li>$7<li>$9 $8<li>$3</ul>`}, Examples: Examples{DefaultField: {"$5", "$7"}}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	if hints := found.Fields[DefaultField].Hints; !strings.Contains(strings.Join(hints, "\n"), `suspect: the field has "$9 $8"`) {
		t.Errorf("got %q", hints)
	}
}
