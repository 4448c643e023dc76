package cssleuth_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/recipe"
)

const goodsPage = `<title>Shop</title><h1>Shop</h1><ul class="goods">
<li class="product"><h2 class="name">Kettle</h2><em class="badge">New</em><span class="price">£24.00</span>
<li class="product"><h2 class="name">Teapot</h2><em class="badge">Offer</em><span class="price">£18.50</span>
<li class="product"><h2 class="name">Urn</h2><span class="price">£90.00</span></ul>`

// repairGoods learns goodsPage, stores it in a folder that does not exist yet, and repairs on an edited copy.
func repairGoods(t *testing.T, edits ...string) *cssleuth.Mending {
	t.Helper()
	examples := cssleuth.Examples{"name": {"Kettle", "Teapot"}, "badge": {"New", "Offer"}, "price": {"£24.00", "£18.50"}}
	found, err := cssleuth.Discover(t.Context(), cssleuth.DiscoverRequest{
		Pages: []cssleuth.TrainingPage{{Source: cssleuth.Source{HTML: goodsPage}, Examples: examples}}, Optional: []string{"badge"},
	})
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "recipes", "shop.yaml")
	if err := found.SaveWithFixtures(path); err != nil {
		t.Fatal(err)
	}
	changed := cssleuth.Source{HTML: strings.NewReplacer(edits...).Replace(goodsPage)}
	mending, err := cssleuth.Repair(t.Context(), cssleuth.RepairRequest{Recipe: found.Recipe, RecipePath: path, Source: changed})
	if err != nil {
		t.Fatal(err)
	}
	return mending
}

func TestRepairKeepsTheNamesOfBothLayouts(t *testing.T) {
	m := repairGoods(t, `"price"`, `"cost"`)
	if m.Status != cssleuth.RepairDone || m.Changes[0].New.Selector != ".cost, .price" || len(m.Notices) > 0 {
		t.Errorf("a renamed field: %+v", m)
	}
	m = repairGoods(t, `"product"`, `"card"`)
	if m.Status != cssleuth.RepairDone || m.Recipe.Rows.Selector != ".card, .product" || len(m.Notices) > 0 {
		t.Errorf("renamed rows: %+v", m)
	}
}

func TestRepairDeclinesACrossedOutValue(t *testing.T) {
	m := repairGoods(t, `<span class="price">`, `<s class="first">`, `</span>`, `</s> <b class="now">£9.99</b>`, `"name"`, `"title"`)
	if m.Status != cssleuth.RepairDeclined || len(m.Changes) != 1 {
		t.Fatalf("%+v", m)
	}
	if got := m.Changes[0].After; !slices.Equal(got, []string{"Kettle", "Teapot", "Urn"}) {
		t.Errorf("the field that was found again shows %q", got)
	}
}

func TestRepairOfAnOptionalField(t *testing.T) {
	if m := repairGoods(t, `"badge"`, `"flag"`); m.Status != cssleuth.RepairDone || !slices.Equal(m.Changes[0].After, []string{"New", "Offer"}) {
		t.Errorf("renamed: %+v", m)
	}
	if m := repairGoods(t, `<em class="badge">New</em>`, "", `<em class="badge">Offer</em>`, ""); m.Status != cssleuth.RepairHealthy {
		t.Errorf("absent: %+v", m)
	}
}

func TestRepairSaysWhenOnlyTheMarkupVouches(t *testing.T) {
	m := repairGoods(t, `"price">£`, `"cost">£1`)
	if m.Status != cssleuth.RepairDone || !strings.Contains(strings.Join(m.Notices, "\n"), "only the markup") {
		t.Errorf("%+v", m)
	}
}

func TestSnapshotMakesTheRecipesFolder(t *testing.T) {
	path, field := filepath.Join(t.TempDir(), "recipes", "shop.yaml"), recipe.Field{Rule: recipe.Rule{Selector: ".price"}}
	if _, err := cssleuth.Snapshot(t.Context(), cssleuth.SnapshotRequest{Path: path, Source: cssleuth.Source{HTML: goodsPage}, Field: &field}); err != nil {
		t.Fatal(err)
	}
	if r, err := recipe.Load(path); err != nil || len(r.Fixtures) != 1 {
		t.Errorf("got %+v, %v", r, err)
	}
}
