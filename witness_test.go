package cssleuth

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

func titled(title, body string) Source {
	return Source{HTML: "<title>" + title + "</title><main><h1>" + title + "</h1>" + body + "</main>"}
}

func taughtWith(source Source, example string) TrainingPage {
	return TrainingPage{Source: source, Examples: Examples{DefaultField: {example}}}
}

func parsedRecipe(t *testing.T, keys string) *recipe.Recipe {
	t.Helper()
	r, err := recipe.Parse([]byte("version: 1\nfields: {name: {selector: h1}, value: {" + keys + "}}"))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func expectExtraction(t *testing.T, r *recipe.Recipe, source Source, status Status, notice string, values ...string) {
	t.Helper()
	got, err := Extract(t.Context(), ExtractRequest{Recipe: r, Source: source})
	if err != nil {
		t.Fatal(err)
	}
	if got.Status != status || !slices.Equal(got.Fields[DefaultField], values) || !strings.Contains(strings.Join(got.Notices, "\n"), notice) {
		t.Errorf("%s: got %s, %q and %q; want %s, %q and %q", source.HTML, got.Status, got.Fields[DefaultField], got.Notices, status, values, notice)
	}
}

func TestWitnessesDecideTheStatus(t *testing.T) {
	const keys = "selector: .price, witnesses: [{selector: dd}]"
	moved := titled("Jug", `<dl><dt>Price<dd>£9</dl>`)
	expectExtraction(t, parsedRecipe(t, keys), moved, StatusMissing, `witnesses give "£9"`)
	expectExtraction(t, parsedRecipe(t, keys+", optional: true"), moved, StatusSuspect, `witnesses give "£9"`)
	expectExtraction(t, parsedRecipe(t, keys+", optional: true"), titled("Jug", ""), StatusOK, "")
	expectExtraction(t, parsedRecipe(t, keys), titled("Jug", `<dd>£9</dd><p class=price>£3`), StatusSuspect, `has "£3", but its witness dd gives "£9"`, "£3")
}

func TestAGuessIsOKOnlyOnItsOwnPage(t *testing.T) {
	own := titled("Mug", `<p class=price>£24</p>`)
	found, err := Discover(t.Context(), DiscoverRequest{Pages: []TrainingPage{taughtWith(own, "£24")}})
	if err != nil {
		t.Fatal(err)
	}
	field := &found.Recipe.Fields[0]
	if reported := found.Fields[DefaultField].Confidence; field.Confidence < reported-0.01 || field.Confidence > reported+0.01 {
		t.Errorf("the recipe has confidence %v, and the finding %v", field.Confidence, reported)
	}
	field.Confidence, field.Witnesses = 0.1, nil
	other := titled("Jug", `<p class=price>£9</p>`)
	expectExtraction(t, found.Recipe, own, StatusOK, "", "£24")
	expectExtraction(t, found.Recipe, other, StatusSuspect, "discover it again", "£9")
	if mending, err := Repair(t.Context(), RepairRequest{Recipe: found.Recipe, Source: other}); err != nil || mending.Status != RepairHealthy {
		t.Errorf("repair gave %+v, %v", mending, err)
	}
}

func TestRepairStartsFromTheWitnesses(t *testing.T) {
	const keys = `selector: .cost, confidence: 0.01, profile: {count: [1, 1], shape: [number]}, remembered: {values: ['£24'], title: Mug, path: main > p.cost}`
	const witnesses = ", witnesses: [{selector: '[data-k=b]'}, {selector: 'i + b'}]"
	changed := titled("Jug", `<div><b data-k=a>£3</b><i></i><b data-k=b>£9</b></div>`)
	for _, c := range []struct {
		keys   string
		source Source
		want   []string
	}{
		{keys, changed, nil},
		{keys + witnesses, changed, []string{"£9"}},
		{keys + witnesses, titled("Jug", `<div><i></i><b data-k=b>Add to basket</b></div>`), nil},
	} {
		mending, err := Repair(t.Context(), RepairRequest{Recipe: parsedRecipe(t, c.keys), Source: c.source})
		if err != nil || (mending.Status == RepairDeclined) != (c.want == nil) {
			t.Fatalf("%s: got %+v, %v", c.keys, mending, err)
		}
		if c.want != nil {
			expectExtraction(t, mending.Recipe, c.source, StatusOK, "", c.want...)
			if field := mending.Recipe.Fields[1]; field.Confidence <= 0.01 || slices.Contains(field.Witnesses, field.Rule) {
				t.Errorf("the repaired field is %+v", field)
			}
		}
	}
}

func TestAFieldThatReadsJSONIsFoundAgainInTheMarkup(t *testing.T) {
	const linked = `<script type="application/ld+json">{"@type":"Article","author":"Ann Lee"}</script>`
	p, err := page.Parse([]byte(titled("News", linked+`<p class=byline><a class=author>Ann Lee</a></p><p>Rain again`).HTML), page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	r := &recipe.Recipe{Fields: []recipe.Field{{Name: DefaultField}}}
	result := discover.Result{Rule: recipe.Rule{Selector: "script", JSON: "@Article.author"}, Confidence: 0.9, Witnesses: []recipe.Rule{{Selector: ".author"}}}
	if err := learn.Equip(&r.Fields[0], recipe.Goal{Samples: []recipe.Sample{{Page: p}}}, result); err != nil {
		t.Fatal(err)
	}
	changed := titled("Sport", `<p class=byline><a class=author>Bo Chen</a></p><p>A late goal`)
	mending, err := Repair(t.Context(), RepairRequest{Recipe: r, Source: changed})
	if err != nil || mending.Status != RepairDone {
		t.Fatalf("got %+v, %v", mending, err)
	}
	expectExtraction(t, mending.Recipe, changed, StatusOK, "", "Bo Chen")
}

func inText(name, price string) Source {
	return titled(name, `<div class=buy><span class=price-now>`+price+`</span><span class=ship>£3.00 delivery</span></div>`)
}

func inAttribute(name, price string) Source {
	return titled(name, `<section><price-tag data-amount="`+price+`"></price-tag><p class=post>£3.00 delivery</p></section>`)
}

func TestEachTemplateGetsARule(t *testing.T) {
	labelled := func(name, brand string) Source {
		return titled(name, `<dl><dt>Colour<dd>Red<dt>Brand<dd>`+brand+`</dl>`)
	}
	linked := func(name, brand string) Source {
		return titled(name, `<script type="application/ld+json">{"@type":"Product","brand":"`+brand+`"}</script><dl><dt>Colour<dd>Blue</dl>`)
	}
	for _, c := range []struct {
		a, b   func(name, value string) Source
		values [5]string
	}{
		{inText, inAttribute, [...]string{"£24.00", "£18.50", "£7.25", "£6.00", "£11.00"}},
		{linked, labelled, [...]string{"Acme", "Bolt", "Crux", "Dyno", "Elko"}},
	} {
		v := c.values
		found, err := Discover(t.Context(), DiscoverRequest{Pages: []TrainingPage{
			taughtWith(c.a("Kettle", v[0]), v[0]), taughtWith(c.b("Teapot", v[1]), v[1]), taughtWith(c.b("Tray", v[2]), v[2]),
		}})
		if err != nil {
			t.Fatal(err)
		}
		finding := found.Fields[DefaultField]
		if len(finding.Otherwise) != 1 || !slices.Equal(finding.Values, v[:1]) || !strings.Contains(strings.Join(finding.Warnings, "\n"), "2 templates") {
			t.Errorf("got %+v", finding)
		}
		expectExtraction(t, found.Recipe, c.a("Mug", v[3]), StatusOK, "", v[3])
		expectExtraction(t, found.Recipe, c.b("Jug", v[4]), StatusOK, "", v[4])
		expectExtraction(t, found.Recipe, titled("Cup", ""), StatusMissing, "other rules")
	}
}

func TestUnrelatedExamplesMakeNoConfidentRule(t *testing.T) {
	for name, pages := range map[string][]TrainingPage{
		"a title and a price":        {taughtWith(inText("Kettle", "£24.00"), "Kettle"), taughtWith(inAttribute("Teapot", "£18.50"), "£18.50")},
		"two things of one template": {taughtWith(inText("Kettle", "£24.00"), "£24.00"), taughtWith(inText("Teapot", "£18.50"), "£3.00 delivery")},
		"two kinds of name": {
			taughtWith(titled("Kettle", `<p class="product-maker">Ann Lee</p><p class=product-note>New</p>`), "Ann Lee"),
			taughtWith(titled("Teapot", `<div><img class="product-colour" alt="Deep red"><b class=product-tag>Old</b></div>`), "Deep red"),
		},
	} {
		found, err := Discover(t.Context(), DiscoverRequest{Pages: pages})
		if !errors.Is(err, ErrNoSelector) && (err != nil || !found.Recipe.Fields[0].IsGuess()) {
			t.Errorf("%s: got %+v, %v", name, found, err)
		}
	}
}

func TestRepairKeepsTheOtherTemplates(t *testing.T) {
	found, err := Discover(t.Context(), DiscoverRequest{Pages: []TrainingPage{
		taughtWith(inText("Kettle", "£24.00"), "£24.00"), taughtWith(inAttribute("Teapot", "£18.50"), "£18.50"),
	}})
	if err != nil {
		t.Fatal(err)
	}
	third := titled("Kettle", `<p><strong class=cost>£24.00</strong></p>`)
	mending, err := Repair(t.Context(), RepairRequest{Recipe: found.Recipe, Source: third})
	if err != nil || len(mending.Changes) != 1 || !strings.Contains(mending.Changes[0].New.Selector, "cost") {
		t.Fatalf("got %+v, %v", mending, err)
	}
	expectExtraction(t, mending.Recipe, third, StatusOK, "", "£24.00")
	expectExtraction(t, mending.Recipe, inText("Mug", "£6.00"), StatusOK, "", "£6.00")
	expectExtraction(t, mending.Recipe, inAttribute("Jug", "£11.00"), StatusOK, "", "£11.00")
}

func TestAValueUnderAnotherCaptionIsSuspect(t *testing.T) {
	offer := func(caption, value string) Source {
		return titled("Kettle", `<p><b>`+caption+`</b> <span class="figure">`+value+`</span></p>`)
	}
	found, err := Discover(t.Context(), DiscoverRequest{StandardCSS: true, Pages: []TrainingPage{taughtWith(offer("Sale price:", "13.10"), "13.10")}})
	if err != nil {
		t.Fatal(err)
	}
	expectExtraction(t, found.Recipe, offer("Sale prices:", "9.50"), StatusOK, "", "9.50")
	expectExtraction(t, found.Recipe, offer("Weight:", "2.74"), StatusSuspect, `labelled "Weight:"`, "2.74")
}

func TestChanceMakesNoWitness(t *testing.T) {
	row := func(id, brand, price string) Source {
		return titled("Row", `<table><tr><td class="col-id">`+id+`<td class="col-brand" data-not-null="1">`+brand+`<td class="col-price">`+price+`</table><b class="cart-count">1</b>`)
	}
	for example, want := range map[string]string{"1": "12", "17.25": "46.25"} {
		found, err := Discover(t.Context(), DiscoverRequest{Pages: []TrainingPage{taughtWith(row("1", "Acme", "17.25"), example)}})
		if err != nil {
			t.Fatal(err)
		}
		if witnesses := fmt.Sprint(found.Recipe.Fields[0].Witnesses); strings.Contains(witnesses, "not-null") || strings.Contains(witnesses, "cart") || strings.Contains(witnesses, "Acme") {
			t.Errorf("%s has the witnesses %s", example, witnesses)
		}
		if example != "1" {
			expectExtraction(t, found.Recipe, row("12", "Acme<td>New", "46.25"), StatusOK, "", want)
		}
	}
}

func TestAGapInAPagesOnlyRecordMakesTheFieldOptional(t *testing.T) {
	onSale, plain := titled("Kettle", `<p class="sale-price">13.10</p>`), titled("Teapot", `<p class="weight">2.74</p>`)
	found, err := Discover(t.Context(), DiscoverRequest{Pages: []TrainingPage{
		{Source: onSale, Records: []recipe.Record{{"name": new("Kettle"), "sale": new("13.10")}}},
		{Source: plain, Records: []recipe.Record{{"name": new("Teapot"), "sale": nil}}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	got, err := Extract(t.Context(), ExtractRequest{Recipe: found.Recipe, Source: plain})
	if err != nil || got.Status != StatusOK || len(got.Fields["sale"]) > 0 {
		t.Errorf("the page that lacks the field gives %+v, %v", got, err)
	}
}
