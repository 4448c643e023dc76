package cssleuth_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/testkit/llmtest"
	"github.com/cssleuth/cssleuth/recipe"
)

func learnOn(t *testing.T, html string, examples cssleuth.Examples) *recipe.Recipe {
	t.Helper()
	found, err := cssleuth.Discover(t.Context(), cssleuth.DiscoverRequest{Pages: []cssleuth.TrainingPage{{Source: cssleuth.Source{HTML: html}, Examples: examples}}})
	if err != nil {
		t.Fatal(err)
	}
	return found.Recipe
}

func repairOn(t *testing.T, r *recipe.Recipe, html string, model *llm.Client) *cssleuth.Mending {
	t.Helper()
	mending, err := cssleuth.Repair(t.Context(), cssleuth.RepairRequest{Recipe: r, Source: cssleuth.Source{HTML: html}, Model: model})
	if err != nil {
		t.Fatal(err)
	}
	return mending
}

func TestRepair(t *testing.T) {
	const kettle = `<title>Kettle</title><h1>Kettle</h1><div class="buy-box"><b class="price">£24.00</b><p class="shipping">£3.00</p></div>`
	const specs = `<title>Kettle</title><h1>Kettle</h1><table><tr><th>Depth<td>9 cm<tr><th>Height<td>20 cm</table>`
	for _, test := range []struct{ name, before, examples, after, want string }{
		{"renamed, with a new value", kettle, "£24.00", `<title>Mug</title><h1>Mug</h1><div class="buy-box"><b class="amount">£7.50</b><p class="shipping">£3.00</p></div>`, "£7.50"},
		{"rebuilt, with the old value", kettle, "£24.00", `<title>Kettle</title><main><i class="x">£3.00</i><h1>Kettle</h1><p><i class="cost">£24.00</i></p></main>`, "£24.00"},
		{"a table turned into a list", specs, "20 cm", `<title>Mug</title><h1>Mug</h1><dl><dt>Height<dd>11 cm<dt>Depth<dd>8 cm</dl>`, "11 cm"},
		{
			"a whole list", `<h1>Shop</h1><ul class="goods"><li><b class="item-name">Kettle</b> <i>New</i><li><b class="item-name">Teapot</b> <i>Used</i></ul>`, "Kettle|Teapot",
			`<h1>Shop</h1><div class="goods"><p><a class="card-name">Urn</a> <i>New</i><p><a class="card-name">Teapot</a> <i>Used</i><p><a class="card-name">Mug</a> <i>New</i></div>`, "Urn|Teapot|Mug",
		},
		{"gone, and a neighbour looks like it", kettle, "£24.00", `<title>Mug</title><h1>Mug</h1><div class="buy-box"><p class="shipping">£3.00</p></div>`, ""},
		{"gone, and a delivery charge has its place", kettle, "£24.00", `<title>Mug</title><h1>Mug</h1><div class="buy-box"><b class="delivery">£3.95</b></div>`, ""},
		{"the old value is now the old price", kettle, "£24.00", `<title>Kettle</title><h1>Kettle</h1><div class="buy-box"><b class="rrp">£24.00</b><b class="sale-price">£19.00</b></div>`, "£19.00"},
		{"gone, and a similar product costs the same", kettle, "£24.00", `<title>Kettle</title><h1>Kettle</h1><aside><b class="tile-price">£24.00</b></aside>`, ""},
		{"gone from a table", specs, "20 cm", `<title>Mug</title><h1>Mug</h1><table><tr><th>Depth<td>8 cm<tr><th>Width<td>7 cm</table>`, ""},
		{"a login wall", kettle, "£24.00", `<h1>Sign in</h1><input type="password"><b class="fee">£24.00</b>`, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			r := learnOn(t, test.before, cssleuth.Examples{"value": strings.Split(test.examples, "|")})
			old := r.Fields[0].Rule
			if status := repairOn(t, r, test.before, nil).Status; status != cssleuth.RepairHealthy {
				t.Errorf("on its own page it is %s", status)
			}
			mending := repairOn(t, r, test.after, nil)
			switch {
			case r.Fields[0].Rule != old:
				t.Error("the request's recipe was changed")
			case test.want == "" && (mending.Status != cssleuth.RepairDeclined || mending.Recipe != nil || len(mending.Problems) == 0):
				t.Errorf("want it declined, got %+v", mending)
			case test.want != "" && (mending.Status != cssleuth.RepairDone || strings.Join(mending.Changes[0].After, "|") != test.want):
				t.Errorf("want %q, got %+v", test.want, mending)
			}
		})
	}
}

func TestAModelBreaksATie(t *testing.T) {
	r := learnOn(t, `<h1>Kettle</h1><div class="buy-box"><b class="price">£24.00</b></div>`, cssleuth.Examples{"value": {"£24.00"}})
	const after = `<h1>Mug</h1><div class="buy-box"><b class="price-net">£6.00</b></div><div class="buy-box"><b class="gross-price">£7.20</b></div>`
	r.Fields[0].Remembered.Position, r.Fields[0].Remembered.Label = 40, ""
	if alone := repairOn(t, r, after, nil); alone.Status != cssleuth.RepairDeclined {
		t.Fatalf("without a model: %+v", alone)
	}
	server := llmtest.New(t, llmtest.Action("choose", map[string]int{"candidate": 9}), llmtest.Action("choose", map[string]int{"candidate": 2}))
	model, err := llm.New(llm.Config{Model: "scripted", BaseURL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	mending := repairOn(t, r, after, model)
	if mending.Status != cssleuth.RepairDone || !slices.Equal(mending.Changes[0].After, []string{"£6.00"}) ||
		!slices.Contains(mending.Changes[0].Reasons, "scripted chose it over a close rival") {
		t.Errorf("with a model: %+v", mending)
	}
}

func TestRepairKeepsRecordsWhole(t *testing.T) {
	const before = `<h1>Shop</h1><ul class="goods"><li class="product"><h2 class="name">Kettle</h2><b class="price">£24</b>
		<li class="product"><h2 class="name">Teapot</h2><b class="price">£18</b><li class="product"><h2 class="name">Urn</h2><b class="price">£90</b></ul>`
	const template = `<h1>Shop</h1><div class="goods"><div class="ROW"><h2 class="name">Mug</h2><b class="PRICE">£7</b></div>
		<div class="ROW"><h2 class="name">Cup</h2></div><div class="ROW"><h2 class="name">Jug</h2><b class="PRICE">£9</b></div></div>`
	r := learnOn(t, before, cssleuth.Examples{"name": {"Kettle", "Teapot"}, "price": {"£24", "£18"}})
	for _, classes := range [][2]string{{"product", "amount"}, {"card", "price"}, {"card", "amount"}} {
		after := strings.NewReplacer("ROW", classes[0], "PRICE", classes[1]).Replace(template)
		mending := repairOn(t, r, after, nil)
		if mending.Recipe == nil {
			t.Fatalf("%v: %+v", classes, mending)
		}
		got, err := cssleuth.Extract(t.Context(), cssleuth.ExtractRequest{Recipe: mending.Recipe, Source: cssleuth.Source{HTML: after}})
		if err != nil {
			t.Fatal(err)
		}
		const want = `[{"name":"Mug","price":"£7"},{"name":"Cup","price":null},{"name":"Jug","price":"£9"}]`
		if records, _ := json.Marshal(got.Records); string(records) != want {
			t.Errorf("%v: %s", classes, records)
		}
	}
}
