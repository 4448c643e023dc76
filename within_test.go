package cssleuth_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/recipe"
)

func cards(inside string, goods ...string) string {
	var page strings.Builder
	for _, good := range goods {
		name, price, _ := strings.Cut(good, " ")
		fmt.Fprintf(&page, `<product-card><template shadowrootmode="open">`+inside+`</template></product-card>`, name, price)
	}
	return `<h2>Goods</h2><main>` + page.String() + `</main>`
}

func TestRecordsInComponents(t *testing.T) {
	for _, inside := range []string{`<div class="card"><h2>%s</h2><b class="price">%s</b></div>`, `<h2>%s</h2><b class="price">%s</b>`} {
		learned := learnOn(t, cards(inside, "Kettle £24", "Teapot £18", "Urn £90"), cssleuth.Examples{"name": {"Kettle", "Teapot"}, "price": {"£24", "£18"}})
		file, _ := learned.Marshal()
		r, err := recipe.Parse(file)
		if err != nil || !strings.Contains(string(file), "within: ['product-card']") {
			t.Fatalf("%v\n%s", err, file)
		}
		got, err := cssleuth.Extract(t.Context(), cssleuth.ExtractRequest{Recipe: r, Source: cssleuth.Source{HTML: cards(inside, "Mug", "Jug £9")}})
		if err != nil {
			t.Fatal(err)
		}
		if records, _ := json.Marshal(got.Records); string(records) != `[{"name":"Mug","price":null},{"name":"Jug","price":"£9"}]` {
			t.Errorf("%s gives %s", file, records)
		}
	}
}

func TestRepairFollowsAFieldIntoAFrame(t *testing.T) {
	r := learnOn(t, `<h1>Rates</h1><b class="rate">2.10%</b>`, cssleuth.Examples{"value": {"2.10%"}})
	mending := repairOn(t, r, `<h1>Rates</h1><iframe srcdoc="<b class=rate>2.10%</b>"></iframe>`, nil)
	if mending.Status != cssleuth.RepairDone || mending.Changes[0].New.Within.String() != "iframe" {
		t.Errorf("%+v", mending)
	}
}

func TestLiveScopesSurviveInFixtures(t *testing.T) {
	pages := map[string]string{
		"/": `<h1>Shop</h1><p hidden class="owner">Ada Reed</p><p><i>Ada Reed</i></p>
			<iframe name="near" src="/near"></iframe><iframe name="apart" sandbox="allow-scripts" src="/apart"></iframe>`,
		"/near":  `<ul><li class="rate">2.10%<li class="rate">2.45%<li class="rate">3.05%</ul>`,
		"/apart": `<stock-list></stock-list><script>document.querySelector("stock-list").attachShadow({mode: "closed"}).innerHTML = "<p class=name>" + ["Pipe", "Elbow", "Valve"].join("<p class=name>")</script>`,
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "<!doctype html>", pages[r.URL.Path]) }))
	defer site.Close()
	found, err := cssleuth.Discover(t.Context(), cssleuth.DiscoverRequest{
		Pages: []cssleuth.TrainingPage{{Source: cssleuth.FromURL(site.URL), Examples: cssleuth.Examples{
			"rate": {"2.10%", "2.45%"}, "name": {"Pipe", "Elbow"}, "owner": {"Ada Reed"},
		}}},
		LoadOptions: cssleuth.LoadOptions{Browser: browsertest.Path(t)},
	})
	if err != nil {
		t.Fatal(err)
	}
	if css := found.Fields["owner"].Selector; strings.Contains(css, "owner") {
		t.Errorf("%s is the hidden copy", css)
	}
	path := filepath.Join(t.TempDir(), "shop.yaml")
	if err := found.SaveWithFixtures(path); err != nil {
		t.Fatal(err)
	}
	r, err := recipe.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	got, err := cssleuth.Extract(t.Context(), cssleuth.ExtractRequest{Recipe: r, Source: cssleuth.FromFile(filepath.Join(filepath.Dir(path), r.Fixtures[0].Page))})
	if want := "map[name:[Pipe Elbow Valve] owner:[Ada Reed] rate:[2.10% 2.45% 3.05%]]"; err != nil || fmt.Sprint(got.Fields) != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestRepairKeepsTheOldRowsInTheirScope(t *testing.T) {
	framed := func(row string) cssleuth.Source {
		return cssleuth.Source{HTML: `<h1>Shop</h1><iframe srcdoc='` + strings.ReplaceAll(goodsPage, `"product"`, row) + `'></iframe>`}
	}
	found, err := cssleuth.Discover(t.Context(), cssleuth.DiscoverRequest{Pages: []cssleuth.TrainingPage{
		{Source: framed(`"product"`), Examples: cssleuth.Examples{"name": {"Kettle", "Teapot"}, "price": {"£24.00", "£18.50"}}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "shop.yaml")
	if err := found.SaveWithFixtures(path); err != nil {
		t.Fatal(err)
	}
	m, err := cssleuth.Repair(t.Context(), cssleuth.RepairRequest{Recipe: found.Recipe, RecipePath: path, Source: framed(`"card"`)})
	if err != nil || m.Status != cssleuth.RepairDone {
		t.Fatalf("%+v, %v", m, err)
	}
	if rows := m.Recipe.Rows; rows.Selector != ".card, .product" || rows.Within.String() != "iframe" {
		t.Errorf("the rows are %+v", rows)
	}
}
