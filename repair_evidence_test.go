package cssleuth_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// repairWritten stores a page under a selector, and repairs the recipe on another page.
func repairWritten(t *testing.T, before, selector, after string, request cssleuth.RepairRequest) *cssleuth.Mending {
	t.Helper()
	request.RecipePath, request.Source = filepath.Join(t.TempDir(), "r.yaml"), cssleuth.Source{HTML: after}
	field := recipe.Field{Rule: recipe.Rule{Selector: selector}}
	_, err := cssleuth.Snapshot(t.Context(), cssleuth.SnapshotRequest{Path: request.RecipePath, Source: cssleuth.Source{HTML: before}, Field: &field})
	if err == nil {
		request.Recipe, err = recipe.Load(request.RecipePath)
	}
	if err != nil {
		t.Fatal(err)
	}
	mending, err := cssleuth.Repair(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return mending
}

func each(format string, values ...string) (html string) {
	for _, value := range values {
		html += fmt.Sprintf(format, value)
	}
	return html
}

func TestRepairGoesByEvidence(t *testing.T) {
	const shop, card = `<title>Shop</title><h1>Shop</h1>`, `<li class=card><b class=name>%s</b><i class=stock>In stock</i></li>`
	renamed, moved := strings.Replace(card, "=name", "=label-text", 1), strings.Replace(card, "=card", "=tile", 1)
	goods := shop + `<ul>` + each(card, "Kettle", "Teapot", "Urn", "Mug", "Jug", "Cup") + `</ul>`
	news := func(today, yesterday string) string {
		return shop + `<div class=today><ul>` + today + `</ul></div><div class=older><ul>` + yesterday + `</ul></div>`
	}
	const field, wrapped = `<div class=row><div><label>%s</label><input></div></div>`, `<div class=row><div><div class=flex><label>%s</label><input></div></div></div>`
	const book = `<title>%s</title><h1>Book</h1><p class=by>By: %s</p>`
	for _, test := range []struct {
		name, before, selector, after string
		status                        cssleuth.RepairStatus
		want                          string
	}{
		{"half of a list is renamed", goods, ".name", shop + `<ul>` + each(card, "Kettle", "Teapot", "Urn") + each(renamed, "Mug", "Jug", "Cup"), cssleuth.RepairDone, "Kettle|Teapot|Urn|Mug|Jug|Cup"},
		{"half of the rows are renamed", goods, ".card .name", shop + `<ul>` + each(card, "Kettle", "Teapot", "Urn") + each(moved, "Mug", "Jug", "Cup"), cssleuth.RepairDone, "Kettle|Teapot|Urn|Mug|Jug|Cup"},
		{"half is renamed, and all values are new", goods, ".name", shop + `<ul>` + each(card, "Pan", "Pot", "Wok") + each(renamed, "Tray", "Bowl", "Dish"), cssleuth.RepairDeclined, "Pan|Pot|Wok|Tray|Bowl|Dish"},
		{"the list is just shorter", goods, ".name", shop + `<ul>` + each(card, "Kettle", "Teapot"), cssleuth.RepairHealthy, ""},
		{"the old values are yesterday's", news(each(card, "Kettle", "Urn"), each(card, "Mug", "Jug")), ".today .name", news(each(card, "Pan", "Pot"), each(card, "Kettle", "Urn")), cssleuth.RepairHealthy, ""},
		{
			"a list in two markups", shop + each(field, "Name:", "Code:", "Price:", "Active"), ".row > div > label",
			shop + each(wrapped, "Name:", "Code:") + each(strings.ReplaceAll(wrapped, "flex", "box"), "Price:", "Active"), cssleuth.RepairDone, "Name:|Code:|Price:|Active",
		},
		{
			"other headings have the old markup", shop + `<div id=filter>` + each(`<h3>%s</h3>`, "By maker", "By size"), "#filter h3",
			shop + `<nav id=filter><div class=extra><h3>Show counts</h3></div>` + each(`<details><summary>%s</summary></details>`, "By maker", "By size"), cssleuth.RepairDone, "By maker|By size",
		},
		{
			"a deposit has the price's place", shop + `<div class=buy><span class=price>£24.00</span><span class=ship>£3.00</span></div>`, ".price",
			shop + `<div class=buy><span class=deposit>£5.00</span><span class=ship>£3.00</span></div>`, cssleuth.RepairDeclined, "£5.00",
		},
		{
			"every name changes, and the price has gone", shop + `<ul class=goods>` + each(`<li class=card><h2 class=name>Mug</h2><span class=price>£%s</span><span class=ship>£2.95</span>`, "24.00", "18.50"), ".price",
			shop + `<ul class=e5>` + each(`<li class=a1><h2 class=b2>Mug</h2><span class=d4>£%s</span>`, "2.95", "3.95"), cssleuth.RepairDeclined, "£2.95|£3.95",
		},
		{
			"rows that are not closed", shop + each(`<font class=row><b class=name>%s</b><br>`, "Kettle", "Teapot", "Urn", "Mug", "Jug"), ".name",
			shop + each(`<font class=line><u class=title>%s</u><br>`, "Kettle", "Teapot", "Urn", "Mug", "Jug"), cssleuth.RepairDone, "Kettle|Teapot|Urn|Mug|Jug",
		},
		{
			"the element around it is left", fmt.Sprintf(book, "Odes", `<a class=author>Ann Lee</a>, editor`), ".author",
			fmt.Sprintf(book, "Hymns", `various hands`), cssleuth.RepairDeclined, "",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			m := repairWritten(t, test.before, test.selector, test.after, cssleuth.RepairRequest{})
			got := ""
			if changes := slices.Concat(m.Changes, m.Suggestions); len(changes) > 0 && test.want != "" {
				got = strings.Join(changes[0].After, "|")
			}
			if m.Status != test.status || got != test.want {
				t.Fatalf("got %s with %q, want %s with %q: %+v", m.Status, got, test.status, test.want, m)
			}
			if m.Status != cssleuth.RepairDeclined || test.want == "" {
				return
			}
			m = repairWritten(t, test.before, test.selector, test.after, cssleuth.RepairRequest{Accept: true})
			if m.Status != cssleuth.RepairDone || strings.Join(m.Changes[0].After, "|") != test.want || len(m.Suggestions) > 0 {
				t.Errorf("accepted: %+v", m)
			}
		})
	}
}

func TestAControlIsRepairedToItsLike(t *testing.T) {
	const form = `<title>Change kettle</title><h1>Change kettle</h1><div class=bar><input type=submit value=Save>%s</div>`
	before := fmt.Sprintf(form, `<p class=box><a class=remove href=/delete>Delete</a></p>`)
	for after, want := range map[string]string{
		`<a class=drop href=/delete>Delete</a>`:                     "/delete",
		`<a class=drop href=/delete><span>Delete</span></a>`:        "/delete",
		`<p class=other><a class=remove href=/past>History</a>`:     "",
		`<p class=other><span class=remove>Delete</span>`:           "",
		`<p class=other><button class=remove>Delete</button>`:       "",
		`<a href=/delete/1>Delete</a> <a href=/delete/2>Delete</a>`: "",
	} {
		for _, accept := range []bool{false, true} {
			changed := fmt.Sprintf(form, after)
			m := repairWritten(t, before, ".box a", changed, cssleuth.RepairRequest{Accept: accept})
			got := ""
			if m.Status != cssleuth.RepairDeclined {
				p, _ := page.Parse([]byte(changed), page.Origin{})
				nodes, _ := p.Select(m.Recipe.Fields[0].Selector)
				got = nodes[0].Data + page.Attr(nodes[0], "href")
			}
			if strings.TrimPrefix(got, "a") != want {
				t.Errorf("%s: got %q, want %q: %+v", after, got, want, m)
			}
		}
	}
}

func TestAControlOfARowKeepsToItsRecord(t *testing.T) {
	const row, renamed = `<tr><td>%s<td><a class=del href="/del/%[1]s">Delete</a>`, `<tr><td>%s<td><a class=drop href="/drop/%[1]s">Delete</a>`
	before := `<title>Orders</title><table>` + each(row, "Ann", "Bob")
	if m := repairWritten(t, before, `a[href="/del/Ann"]`, `<title>Orders</title><table>`+each(row, "Bob"), cssleuth.RepairRequest{}); m.Status != cssleuth.RepairDeclined {
		t.Errorf("with Bob's row alone: %+v", m)
	}
	m := repairWritten(t, before, `a[href="/del/Ann"]`, `<title>Orders</title><table>`+each(renamed, "Bob", "Ann"), cssleuth.RepairRequest{})
	if m.Status != cssleuth.RepairDone || m.Changes[0].New.In != "Ann" {
		t.Errorf("with both rows: %+v", m)
	}
}

func TestAControlKeepsToItsSection(t *testing.T) {
	const sections = `<title>Account</title><section><h2>Billing</h2>%s</section><section><h2>Newsletter</h2>%s</section>`
	before, other := fmt.Sprintf(sections, `<button class=save>Save</button>`, ""), `<button class=send>Save</button>`
	for after, want := range map[string]cssleuth.RepairStatus{fmt.Sprintf(sections, "", other): cssleuth.RepairDeclined, fmt.Sprintf(sections, other, ""): cssleuth.RepairDone} {
		if m := repairWritten(t, before, ".save", after, cssleuth.RepairRequest{}); m.Status != want {
			t.Errorf("%s: %+v", after, m)
		}
	}
}

func TestARowThatRefersToAnotherIsNotThatRow(t *testing.T) {
	const own, referring = `<tr><td>Order 7<td>-<td>Locked`, `<tr><td>Order 70<td>Order 7<td><a href=/70>Delete</a>`
	for _, rows := range []string{own + referring, referring + own} {
		found, err := cssleuth.Discover(t.Context(), cssleuth.DiscoverRequest{Target: true, In: "Order 7", Pages: []cssleuth.TrainingPage{
			{Source: cssleuth.Source{HTML: "<table>" + rows}, Examples: cssleuth.Examples{"value": {"Delete"}}},
		}})
		if !errors.Is(err, cssleuth.ErrNoSelector) {
			t.Errorf("%s: got %+v, %v", rows, found, err)
		}
	}
}

func TestATargetIsRepairedInItsRow(t *testing.T) {
	table := func(control string) string {
		return `<title>Goods</title><table>` + each(`<tr><td>%s<td>`+control, "Tin mug", "Glass train", "Oak tray") + `</table>`
	}
	found, err := cssleuth.Discover(t.Context(), cssleuth.DiscoverRequest{Target: true, In: "Glass train", Pages: []cssleuth.TrainingPage{
		{Source: cssleuth.Source{HTML: table(`<button title=Edit>✎</button><button data-action=remove>Delete</button>`)}, Examples: cssleuth.Examples{"value": {"Delete"}}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	after := table(`<span role=button class=danger aria-label=Delete>✕</span><span role=button>Edit</span>`)
	m := repairOn(t, found.Recipe, after, nil)
	if m.Status != cssleuth.RepairDone {
		t.Fatalf("%+v", m)
	}
	p, _ := page.Parse([]byte(after), page.Origin{})
	if matches, _ := m.Recipe.Fields[0].Apply(p); len(matches) != 1 || page.Text(matches[0].Node.Parent.Parent) != "Glass train ✕Edit" || matches[0].Value != "✕" {
		t.Errorf("%+v gives %+v", m.Recipe.Fields[0], matches)
	}
	if m := repairOn(t, found.Recipe, strings.Replace(after, "Glass train", "Wood train", 1), nil); m.Status != cssleuth.RepairDeclined {
		t.Errorf("without the row: %+v", m)
	}
}

func TestRepairKeepsASecondAuthor(t *testing.T) {
	const book = `<title>%s</title><h1>Book</h1><div class=credits>By: %s</div>`
	r := learnOn(t, fmt.Sprintf(book, "Odes", `<a href="/find?author=1">Ann Lee</a>`), cssleuth.Examples{"value": {"Ann Lee"}})
	r.Fields[0].Selector, r.Fields[0].Witnesses = `a[href*="author="]`, []recipe.Rule{{Selector: ".credits a"}}
	after := fmt.Sprintf(book, "Hymns", `<a href="/find?author=2">Bo Chen</a>, <a href="/find?author=3">Cy Diaz</a> <a href="/find?series=4">Songs</a>`)
	if m := repairOn(t, r, after, nil); m.Status != cssleuth.RepairDeclined {
		t.Errorf("%+v", m)
	}
}

func TestRepairKeepsToStandardCSS(t *testing.T) {
	const facts = `<title>Kettle</title><h1>Kettle</h1><table><tr><th>Depth<td>9 cm<tr><th>Height<td%s>20 cm<tr><th>Width<td>12 cm</table>`
	for _, request := range []cssleuth.RepairRequest{{}, {StandardCSS: true}} {
		m := repairWritten(t, fmt.Sprintf(facts, " id=h"), "#h", fmt.Sprintf(facts, " class=h2"), request)
		if m.Status != cssleuth.RepairDone || m.Changes[0].After[0] != "20 cm" || strings.Contains(m.Changes[0].New.Selector, ":contains") || strings.Contains(m.Changes[0].New.Selector, ":matches") {
			t.Errorf("%+v: %+v", request.StandardCSS, m)
		}
	}
	m := repairWritten(t, fmt.Sprintf(facts, " id=h"), "#h", fmt.Sprintf(facts, ""), cssleuth.RepairRequest{StandardCSS: true})
	if m.Status != cssleuth.RepairDone || !strings.Contains(m.Changes[0].New.Selector, ":nth-") {
		t.Errorf("with nothing but a label and a position: %+v", m)
	}
}

func TestAHalfRenamedListIsSuspect(t *testing.T) {
	const row = `<li class=product><h2 class=name>Mug</h2><span class=price>£%s</span></li>`
	r := learnOn(t, `<ul>`+each(row, "1", "2", "3", "4"), cssleuth.Examples{"value": {"£1", "£2"}})
	r.Fields[0].Witnesses = nil // the profile must see it alone
	for other, want := range map[string]cssleuth.Status{
		strings.NewReplacer("product", "card", "price", "cost").Replace(row): cssleuth.StatusSuspect,
		strings.Replace(row, "price", "cost", 1):                             cssleuth.StatusSuspect,
		strings.Replace(row, "price>£", "gone>Sold out in shop ", 1):         cssleuth.StatusOK,
	} {
		source := cssleuth.Source{HTML: `<ul>` + each(row, "5", "6") + each(other, "7", "8")}
		if got, err := cssleuth.Extract(t.Context(), cssleuth.ExtractRequest{Recipe: r, Source: source}); err != nil || got.Status != want {
			t.Errorf("%s: got %+v, %v", other, got, err)
		}
	}
}

func TestRowsThatLostACellAreSuspect(t *testing.T) {
	const head = `<table><tr><th>Case<th>Judge<th>Court</tr>`
	r := learnOn(t, head+`<tr><td>A1<td>Lee<td>North<tr><td>A2<td>Chen<td>South</table>`, cssleuth.Examples{"value": {"Lee", "Chen"}})
	got, err := cssleuth.Extract(t.Context(), cssleuth.ExtractRequest{Recipe: r, Source: cssleuth.Source{HTML: head + `<tr><td>A1<td>North<tr><td>A2<td>South</table>`}})
	if err != nil || got.Status == cssleuth.StatusOK {
		t.Errorf("got %+v, %v", got, err)
	}
}
