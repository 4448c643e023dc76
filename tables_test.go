package cssleuth

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// goods returns a table with some of its columns, under a header in the given markup.
func goods(layout string, columns ...string) string {
	values := map[string][]string{"Name": {"Oak", "Elm", "Ash"}, "Stock": {"37", "74", "11"}, "Held": {"52", "63", "85"}, "": {"21", "43", "65"}}
	marks := map[string][6]string{
		"th":    {"<table class=goods><tr>", "<th>", " ▲</th>", "", "<tr>", "<td>"},
		"td":    {"<table class=goods><tr>", "<td><b>", "</b>", "", "<tr>", "<td>"},
		"apart": {"<div><table><thead><tr>", "<th>", "", "</table></div><div><table class=goods>", "<tr>", "<td>"},
		"aria":  {"<div role=grid><div role=row>", "<p role=columnheader>", "", "", "</div><div role=row>", "<p role=gridcell>"},
		"typed": {"<table class=goods><tr>", "<th>", "", "", "<tr>", "<td class='type-int col-NAME'>"},
	}[layout]
	parts := []string{marks[0], marks[1], strings.Join(columns, marks[2]+marks[1]), marks[2], marks[3]}
	for row := range 3 {
		parts = append(parts, marks[4])
		for _, column := range columns {
			cell := strings.ReplaceAll(marks[5], "NAME", strings.ToLower(column))
			parts = append(parts, strings.Replace(cell, "type-int col-name", "col-name", 1), values[column][row])
		}
	}
	return strings.Join(parts, "")
}

func learnTable(t *testing.T, source string, examples Examples) *recipe.Recipe {
	t.Helper()
	found, err := Discover(t.Context(), DiscoverRequest{Pages: []TrainingPage{{Source: Source{HTML: source}, Examples: examples}}})
	if err != nil {
		t.Fatal(err)
	}
	return found.Recipe
}

func readTable(t *testing.T, r *recipe.Recipe, source string) *Extraction {
	t.Helper()
	got, err := Extract(t.Context(), ExtractRequest{Recipe: r, Source: Source{HTML: source}})
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestAColumnIsFoundByItsHeader(t *testing.T) {
	for _, layout := range []string{"th", "td", "apart", "aria", "typed"} {
		r := learnTable(t, goods(layout, "Name", "Stock"), Examples{"stock": {"37", "74"}})
		if named := layout == "typed"; named != (r.Fields[0].Column == "") {
			t.Errorf("%s: the rule is %+v", layout, r.Fields[0].Rule)
		}
		for _, columns := range [][]string{{"Name", "Held", "Stock"}, {"Stock", "Name", "Held"}} {
			if got := readTable(t, r, goods(layout, columns...)); got.Status != StatusOK || !slices.Equal(got.Fields["stock"], []string{"37", "74", "11"}) {
				t.Errorf("%s %v: %+v gives %+v", layout, columns, r.Fields[0].Rule, got)
			}
		}
		if got := readTable(t, r, goods(layout, "Name", "Held")); got.Status != StatusMissing {
			t.Errorf("%s: without the header, got %+v", layout, got)
		}
	}
}

func TestOneValueIsFoundByItsRowAndItsHeader(t *testing.T) {
	r := learnTable(t, goods("th", "Name", "Stock"), Examples{"stock": {"74"}})
	if got := readTable(t, r, goods("th", "Name", "Held", "Stock")); !slices.Equal(got.Fields["stock"], []string{"74"}) {
		t.Errorf("%+v gives %+v", r.Fields[0].Rule, got)
	}
}

func TestAColumnWithoutANameOfItsOwnIsNotWrongInSilence(t *testing.T) {
	for _, c := range []struct{ learned, examples, later []string }{
		{[]string{"Name", "", "Stock"}, []string{"21", "43"}, []string{"Name", "Held", "", "Stock"}},
		{[]string{"Name", "Stock", "Stock", "Held"}, []string{"37", "74"}, []string{"Name", "Held", "Held", "Stock"}},
		{[]string{"Name", "Stock"}, []string{"37", "74"}, []string{"Name", "Stock", "Stock"}},
	} {
		r := learnTable(t, goods("th", c.learned...), Examples{"n": c.examples})
		if same, later := readTable(t, r, goods("th", c.learned...)), readTable(t, r, goods("th", c.later...)); same.Status != StatusOK || later.Status == StatusOK {
			t.Errorf("%q: %+v gives %+v, then %+v", c.learned, r.Fields[0].Rule, same, later)
		}
	}
}

func TestACountUnderAnotherLabelIsSuspect(t *testing.T) {
	r := &recipe.Recipe{Fields: []recipe.Field{{Name: "stock", Rule: recipe.Rule{Selector: "td:nth-child(2)"}, Remembered: &recipe.Memory{Label: "Stock ▲"}}}}
	for want, columns := range map[string][]string{"ok": {"Name", "Stock", "Held"}, "suspect": {"Name", "Held", "Stock"}} {
		if got := readTable(t, r, goods("th", columns...)); string(got.Status) != want {
			t.Errorf("%q gives %+v", columns, got)
		}
	}
}

func TestASuggestionIsBoundToItsHeaders(t *testing.T) {
	found, err := Suggest(t.Context(), SuggestRequest{Source: Source{HTML: goods("th", "Name", "Stock")}})
	if err != nil {
		t.Fatal(err)
	}
	r := found.Lists[0].Recipe
	if got := recordLines(t, r, goods("th", "Name", "Held", "Stock")); got != "Oak 37, Elm 74, Ash 11" {
		t.Errorf("%+v gives %s", r.Fields, got)
	}
}

func recordLines(t *testing.T, r *recipe.Recipe, source string) string {
	t.Helper()
	p, err := page.Parse([]byte(source), page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	found, err := r.Apply(p)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, record := range found.Records {
		var values []string
		for _, field := range r.Fields {
			if value := record[field.Name]; value != nil {
				values = append(values, *value)
			}
		}
		lines = append(lines, strings.Join(values, " "))
	}
	return strings.Join(lines, ", ")
}

func TestACellThatSpansRowsBelongsToEach(t *testing.T) {
	const head = "<table class=times><tr><th>Route<th>Stop<th>First"
	r := learnTable(t, head+"<tr><td rowspan=3>Harbour<td>Quay<td>6:10<tr><td>Mill<td>6:18<tr><td>Ferry<td>6:25<tr><td rowspan=2>Uplands<td>Cairn<td>7:05<tr><td>Tarn<td>7:20",
		Examples{"route": {"Harbour", "Harbour", "Uplands"}, "stop": {"Quay", "Mill", "Cairn"}})
	if got := recordLines(t, r, head+"<tr><td>Ring<td>Gate<td>5:50<tr><td rowspan=2>Meadow<td>Barn<td>8:00<tr><td>Ford<td>8:12"); got != "Ring Gate, Meadow Barn, Meadow Ford" {
		t.Errorf("%+v gives %s", r.Rows, got)
	}
}

func TestAComparisonTableGivesARecordForEachColumn(t *testing.T) {
	r := learnTable(t, "<table class=plans><tr><th>Plan<th>Basic<th>Team<th>Firm<tr><th>Price<td>£5<td>£12<td>£40<tr><th>Seats<td>1<td>10<td>99",
		Examples{"plan": {"Basic", "Team"}, "price": {"£5", "£12"}})
	later := "<table class=plans><tr><th>Plan<th>Solo<th>Duo<th>Club<th>Hall<tr><th>Setup<td>£1<td>£2<td>£3<td>£4<tr><th>Price<td><td colspan=2>£9<td>£70"
	if got := recordLines(t, r, later); got != "Solo, Duo £9, Club £9, Hall £70" {
		t.Errorf("%+v and %+v give %s", r.Rows, r.Fields, got)
	}
}

func TestExamplesFromDifferentRowsLeaveTheRowWhole(t *testing.T) {
	cards := func(order ...int) (source string) {
		for _, item := range [][]string{{"Oak", "37", "52"}, {"Elm", "74", "63"}, {"Ash", "11", "85"}} {
			parts := []string{"<h3 class=name>" + item[0] + "</h3>", "<p class=stock>" + item[1] + "</p>", "<p class=held>" + item[2] + "</p>"}
			source += "<li class=card>" + parts[order[0]] + parts[order[1]] + parts[order[2]]
		}
		return "<ul>" + source + "</ul>"
	}
	for learned, swapped := range map[string]string{
		goods("th", "Name", "Stock", "Held"):    goods("th", "Held", "Stock", "Name"),
		goods("typed", "Name", "Stock", "Held"): goods("typed", "Held", "Stock", "Name"),
		cards(0, 1, 2):                          cards(2, 1, 0),
	} {
		r := learnTable(t, learned, Examples{"name": {"Oak", "Elm"}, "stock": {"74", "11"}, "held": {"63", "85"}})
		if r.Rows == nil || r.Rows.Siblings || slices.ContainsFunc(r.Fields, func(f recipe.Field) bool { return !f.InRows() }) {
			t.Fatalf("%s: learned %+v with %+v", learned, r.Rows, r.Fields)
		}
		var values []string
		for _, record := range readTable(t, r, swapped).Records {
			for _, name := range []string{"name", "stock", "held"} {
				values = append(values, *cmp.Or(record[name], new("null")))
			}
		}
		if got := strings.Join(values, " "); got != "Oak 37 52 Elm 74 63 Ash 11 85" {
			t.Errorf("%s: got %s", swapped, got)
		}
	}
}

func TestAHeadingOverNoRowIsMissing(t *testing.T) {
	r := &recipe.Recipe{Rows: &recipe.Rows{Selector: "li"}, Fields: []recipe.Field{
		{Name: "group", Rule: recipe.Rule{Selector: "h2"}, Heading: true}, {Name: "name", Rule: recipe.Rule{Selector: "li"}},
	}}
	const heading, list = "<h2>Trees</h2>", "<ul><li>Oak<li>Elm</ul>"
	if got := readTable(t, r, heading+list); got.Status != StatusOK {
		t.Errorf("above the rows, got %+v", got)
	}
	if got := readTable(t, r, list+heading); got.Status != StatusMissing || !strings.Contains(strings.Join(got.Notices, " "), "null in every record") {
		t.Errorf("below the rows, got %+v", got)
	}
}

func TestAUnitOrARemarkBesideAListsItems(t *testing.T) {
	var cards, links []string
	for i, facts := range [][]string{{"80 m²", "4", "526 EUR"}, {"70 m²", "900 m²", "2", "149 EUR"}, {"60 m²", "3", "215 EUR"}} {
		cards = append(cards, "<div class=card><p class=fact>"+strings.Join(facts, "<p class=fact>")+"</div>")
		links = append(links, "<li><a class=file href=/f>File "+facts[0][:1]+"</a> "+[]string{"(PDF)", "(ZIP)", "(PDF)"}[i])
	}
	for source, want := range map[string][]string{
		strings.Join(cards, ""):          {"526 EUR", "149 EUR", "215 EUR"},
		"<ul>" + strings.Join(links, ""): {"File 8", "File 7", "File 6"},
	} {
		r := learnTable(t, source, Examples{"value": {want[0], want[2]}})
		if got := readTable(t, r, source).Fields["value"]; !slices.Equal(got, want) {
			t.Errorf("%+v gives %q, want %q", r.Fields[0].Rule, got, want)
		}
	}
}
