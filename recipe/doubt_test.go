package recipe_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

func pageOf(t *testing.T, source string) *page.Page {
	t.Helper()
	p, err := page.Parse([]byte(source), page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func learned(t *testing.T, source string, examples ...string) recipe.Field {
	t.Helper()
	field := recipe.Field{Name: "value", Rule: recipe.Rule{Selector: ".v"}}
	if err := field.Learn([]recipe.Sample{{Page: pageOf(t, source), Examples: examples}}); err != nil {
		t.Fatal(err)
	}
	return field
}

func list(values ...string) string {
	return `<ul><li class=v>` + strings.Join(values, `<li class=v>`) + `</ul>`
}

func linked(kind, members string) string {
	return `<script type="application/ld+json">{"@type":"` + kind + `",` + members + `}</script>`
}

func TestDoubts(t *testing.T) {
	offer := func(price string) string { return linked("Product", `"offers":{"price":`+price+`}`) }
	title := func(text string) string { return `<meta property="og:title" content="` + text + `">` }
	steps := func(items string) string { return linked("Recipe", `"recipeInstructions":[`+items+`]`) }
	const boil, pour = `{"@type":"HowToStep","text":"Boil the water."}`, `{"@type":"HowToStep","text":"Pour it over."}`
	pantry := []string{"2 cups of flour", "a pinch of salt", "3 large eggs, beaten"}
	priced, titled := offer("24")+list("£24.00"), title("Tin mug | Shop")+list("Tin mug")
	method := steps(`"Chop the <b>leeks</b>.","Fry them &amp; stir."`) + list("Chop the leeks.", "Fry them &amp; stir.")
	for _, c := range []struct {
		name, training string
		examples       []string
		page, doubt    string
	}{
		{name: "like values", training: list("£24.00"), page: list("£1,300")},
		{name: "words for a price", training: list("£24.00"), page: list("Add to basket"), doubt: "learned shape is number"},
		{name: "a few words among prices", training: list("£1", "£2"), page: list("£3", "On request", "£4")},
		{name: "far longer", training: list("Tin mug"), page: list(strings.Repeat("A mug of tin. ", 20)), doubt: "learned length is 7 to 7"},
		{name: "only the count differs", training: list("Ann Lee"), page: list("Bo Chen", "Cy Diaz", "Di Evans")},
		{name: "a second kind of place", training: list("Ann Lee"), page: list("Bo Chen") + `<p class=v>Contact`, doubt: `unlike "Contact"`},
		{name: "a copy elsewhere", training: list("Ann Lee"), page: list("Bo Chen") + `<p class=v>Bo Chen`},
		{name: "heading with a colon", training: list(pantry...), page: list(slices.Insert(slices.Clone(pantry), 1, "For the sauce:")...), doubt: "heading"},
		{name: "bold heading", training: list(pantry...), page: list(slices.Insert(slices.Clone(pantry), 0, "<b>Sauce</b>")...), doubt: "heading"},
		{name: "headings were learned", training: list(slices.Insert(slices.Clone(pantry), 0, "Dough:")...), page: list(slices.Insert(slices.Clone(pantry), 0, "Sauce:")...)},
		{name: "unlike the examples", training: list("5 EUR", "3", "70 EUR"), examples: []string{"5 EUR", "70 EUR"}, page: list("5 EUR", "3", "70 EUR"), doubt: `form "9 EUR"`},
		{name: "two prices in one", training: list("$5", "$7"), examples: []string{"$5", "$7"}, page: list("$1,200.50", "$9 $8"), doubt: `"$9 $8"`},
		{name: "another month", training: list("Nov. 6, 2024", "Nov. 3, 2024"), examples: []string{"Nov. 6, 2024", "Nov. 3, 2024"}, page: list("July 30, 2024", "March 1, 2023")},
		{name: "another unit", training: list("2 days ago", "5 days ago"), examples: []string{"2 days ago", "5 days ago"}, page: list("1 hour ago", "3 days ago")},
		{name: "same amount", training: priced, page: offer(`"1024.5"`) + list("£1,024.50")},
		{name: "another amount", training: priced, page: offer("12.5") + list("£125"), doubt: `@Product.offers.price says "12.5"`},
		{name: "no cross-check on the page", training: priced, page: list("£19.00")},
		{name: "case and site name", training: titled, page: title("CLAY JUG | Shop") + list("Clay jug")},
		{name: "another title", training: titled, page: title("Clay jug | Shop") + list("Newsletter"), doubt: `says "Clay jug"`},
		{name: "steps as objects", training: method, page: steps(boil+","+pour) + list("Boil the water.", "Pour it over.")},
		{name: "a missed step", training: method, page: steps(boil+","+pour) + list("Boil the water."), doubt: `lacks "Pour it over."`},
		{name: "an extra step", training: method, page: steps(boil+","+pour) + list("Boil the water.", "Pour it over.", "Get our app."), doubt: `has "Get our app."`},
		{name: "a missed section", training: method, page: steps(`{"@type":"HowToSection","name":"Tea","itemListElement":[`+boil+","+pour+`]}`) + list("Boil the water.", "Pour it over."), doubt: `lacks "Tea"`},
		{name: "broken JSON-LD", training: priced, page: `<script type="application/ld+json">{"@type":</script>` + list("£19.00")},
	} {
		t.Run(c.name, func(t *testing.T) {
			field, p := learned(t, c.training, c.examples...), pageOf(t, c.page)
			matches, err := field.Apply(p)
			if err != nil {
				t.Fatal(err)
			}
			got := strings.Join(field.Doubts(p, matches), "; ")
			if (got == "") != (c.doubt == "") || !strings.Contains(got, c.doubt) {
				t.Errorf("got %q, want %q", got, c.doubt)
			}
		})
	}
}

func TestACrossCheckMustHoldOnEverySample(t *testing.T) {
	field := recipe.Field{Rule: recipe.Rule{Selector: ".v"}}
	const site = `<meta name=author content="Ann Lee">`
	err := field.Learn([]recipe.Sample{{Page: pageOf(t, site+list("Ann Lee"))}, {Page: pageOf(t, site+list("Bo Chen"))}})
	if err != nil || field.CrossCheck != nil {
		t.Errorf("got %v, %v", field.CrossCheck, err)
	}
}

func TestWhatIsLearnedIsSaved(t *testing.T) {
	field := learned(t, linked("Product", `"offers":{"price":24}`)+`<meta itemprop=price content=24.0>`+list("£24.00"))
	const want = `version: 1
fields:
  value:
    selector: '.v'
    profile: {count: [1, 1], shape: [number], length: [6, 6]}
    cross_check:
      - selector: 'script[type="application/ld+json"]'
        json: '@Product.offers.price'
      - selector: 'meta[itemprop="price"]'
        attribute: content
`
	saved := recipe.Recipe{Fields: []recipe.Field{field}}
	if got, err := saved.Marshal(); err != nil || string(got) != want {
		t.Fatalf("got %s, %v", got, err)
	}
	if got, err := recipe.Parse([]byte(want)); err != nil || !reflect.DeepEqual(*got, saved) {
		t.Errorf("got %+v, %v", got, err)
	}
	if got := field.Stated(pageOf(t, `<meta itemprop=price content=7><p>Redesigned`)); !slices.Equal(got, []string{"7"}) {
		t.Errorf("the page states %q", got)
	}
	for _, edit := range [][3]string{
		{"[number]", "[price]", "line 5"}, {"[6, 6]", "[6, 1]", "not a range"}, {"[1, 1]", "3", "two whole numbers"}, {`"price"]`, `"price"] >`, "cross_check"},
	} {
		if _, err := recipe.Parse([]byte(strings.Replace(want, edit[0], edit[1], 1))); err == nil || !strings.Contains(err.Error(), edit[2]) {
			t.Errorf("%s: got %v, want %q", edit[1], err, edit[2])
		}
	}
}

func TestDoubtsAboutTheSetting(t *testing.T) {
	const weight = `<table><tr><th>%s<td class=v>2 kg</table>`
	for _, test := range []struct{ css, before, after, doubt string }{
		{`th:contains("Weight") + td`, fmt.Sprintf(weight, "Weight"), fmt.Sprintf(weight, "Shipping weight"), "labelled"},
		{`th:contains("Weight") + td`, fmt.Sprintf(weight, "Weight"), fmt.Sprintf(weight, "Weights:"), ""},
		{".v", `<p class=v>£24</p>`, `<p class=v><del>£30</del> £20</p>`, "crossed out"},
		{".v", `<s class=v>£24</s>`, `<s class=v>£30</s>`, ""},
	} {
		field := recipe.Field{Name: "value", Rule: recipe.Rule{Selector: test.css}}
		if err := field.Learn([]recipe.Sample{{Page: pageOf(t, test.before)}}); err != nil {
			t.Fatal(err)
		}
		p := pageOf(t, test.after)
		matches, _ := field.Apply(p)
		if got := strings.Join(field.Doubts(p, matches), "; "); (got == "") != (test.doubt == "") || !strings.Contains(got, test.doubt) {
			t.Errorf("%s: doubts are %q, want %q", test.after, got, test.doubt)
		}
	}
}
