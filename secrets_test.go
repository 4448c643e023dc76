package cssleuth

import (
	"encoding/json"
	"fmt"
	"html"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/internal/testkit/recipetest"
	"github.com/cssleuth/cssleuth/recipe"
)

// The form is in a legacy charset and puts the password in the address, which the next page repeats.
func TestAFilledSecretIsWrittenNowhere(t *testing.T) {
	t.Setenv("SHOP_PIN", "Wintér ~@*ж Zq2026")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=windows-1252")
		query, _ := json.Marshal(r.URL.RawQuery)
		switch r.URL.Path {
		case "/list":
			fmt.Fprintf(w, `<ul><li>Tin mug<li>Clay mug</ul><a rel=next href="/gone?%s">Next</a><script>const query = %s</script>`, html.EscapeString(r.URL.RawQuery), query)
		case "/gone":
			http.Error(w, "Nothing at "+r.URL.RawQuery, http.StatusNotFound)
		default:
			fmt.Fprint(w, `<form action=/list><label>PIN <input name=p></label><button>Go</button></form>`)
		}
	}))
	defer site.Close()
	folder := t.TempDir()
	options := LoadOptions{Browser: browsertest.Path(t), Debug: folder, Steps: []recipe.Step{{Fill: "PIN", Secret: "SHOP_PIN"}, {Click: "Go"}}}
	found, err := Discover(t.Context(), DiscoverRequest{LoadOptions: options, Pages: []TrainingPage{{Source: FromURL(site.URL), Examples: Examples{"value": {"Tin mug", "Clay mug"}}}}})
	if err != nil {
		t.Fatal(err)
	}
	if err := found.SaveWithFixtures(filepath.Join(folder, "shop.yaml")); err != nil {
		t.Fatal(err)
	}

	written := map[string]string{}
	request := BatchRequest{Recipe: recipetest.Items(t, ""), Sources: slices.Values([]Source{FromURL(site.URL)}), Pages: 2, IgnoreRobots: true, LoadOptions: options}
	for result, err := range ExtractAll(t.Context(), request) {
		written["results"] += fmt.Sprintf("%+v %v\n", result, err)
	}
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		written[path] = string(content)
		return err
	})
	if err != nil || !strings.Contains(written["results"], "/gone?p=REDACTED answered HTTP 404") || len(written) < 5 {
		t.Fatalf("%v, with %d files and %s", err, len(written), written["results"])
	}
	for name, content := range written {
		if strings.Contains(content, "Zq2026") {
			t.Errorf("%s has the secret: %s", name, content)
		}
	}
}
