package cssleuth_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/page"
)

var orders = []string{"Order 70", "Order 7", `Ann's "big" >> one`, `C:\tmp\`, "Thé\u00a0vert 茶", "Order 7 again"}

// orderList has a row and a card for each name. A control's lang, which no locator uses, says which it is.
func orderList(names []string) string {
	var rows, cards strings.Builder
	for _, name := range names {
		fmt.Fprintf(&rows, `<tr><td><input type=checkbox lang="checkbox %[1]s"><td>%[1]s<td><a lang="Edit %[1]s">Edit</a> `+
			`<button lang="Delete %[1]s"><span>Delete</span></button><button lang="copy %[1]s"><i role=img aria-label=copy></i></button>`, html.EscapeString(name))
		fmt.Fprintf(&cards, `<div class=card><div><h3><a href=# lang="%[1]s ">%[1]s</a></h3></div><div><button lang="Buy %[1]s">Buy</button></div></div>`, html.EscapeString(name))
	}
	return `<table>` + rows.String() + `</table><div>` + cards.String() + `</div>
<ul><li title="Next Page" tabindex=0 lang="Next Page "><button tabindex=-1><span role=img aria-label=right></span></button></ul>
<label for=f1>Town:</label><input id=f1 lang="Town "><label>Due <input type=date lang="Due "></label>
<button lang="Save ">Save</button><div role=dialog aria-label=Settings><button lang="Undo Settings">Undo</button></div><button>Undo</button>
<pay-box><template shadowrootmode=open><button lang="Pay ">Pay</button></template></pay-box><iframe srcdoc="<button lang='Chat '>Chat</button>"></iframe>`
}

func targetIn(t *testing.T, source cssleuth.Source, name, in string) (*cssleuth.Discovery, error) {
	return cssleuth.Discover(t.Context(), cssleuth.DiscoverRequest{Target: true, In: in, Pages: []cssleuth.TrainingPage{
		{Source: source, Examples: cssleuth.Examples{"value": {name}}},
	}})
}

func TestARecipeFindsItsRowInAnyOrder(t *testing.T) {
	for _, c := range [][2]string{{"Delete", "Order 7"}, {"Edit", "Order 7"}, {"checkbox", "Order 7"}, {"copy", "Order 7"}, {"Buy", "Order 7"}} {
		found, err := targetIn(t, cssleuth.Source{HTML: orderList(orders)}, c[0], c[1])
		if err != nil {
			t.Fatal(c, err)
		}
		if f := found.Fields["value"]; !f.Positional || !strings.Contains(strings.Join(f.Warnings, ""), "count rows") {
			t.Errorf("%s: %s has the warnings %q", c, f.Selector, f.Warnings)
		}
		field := found.Recipe.Fields[0]
		for names, want := range map[string]int{"Order 8|Order 7 again|Order 70|Order 7": 1, "Order 7": 1, "Order 7 again|Order 70": 0, "Order 7|Order 7": 2} {
			p, _ := page.Parse([]byte(orderList(strings.Split(names, "|"))), page.Origin{})
			matches, err := field.Apply(p)
			if doubts := field.Doubts(p, matches); err != nil || len(matches) != want || (len(doubts) > 0) != (want == 2) {
				t.Errorf("%s among %s: %s has %d matches, doubts %q, %v", c, names, field.Selector, len(matches), doubts, err)
			} else if want == 1 && page.Attr(matches[0].Node, "lang") != c[0]+" "+c[1] {
				t.Errorf("%s among %s: found %s", c, names, page.Attr(matches[0].Node, "lang"))
			}
		}
	}
}

func TestALinkInATableIsKnownByItsText(t *testing.T) {
	list := func(names ...string) string {
		return "<table><tr><th><a href=#>" + strings.Join(names, "</a><td>1<tr><th><a href=#>") + "</a><td>1</table>"
	}
	found, err := targetIn(t, cssleuth.Source{HTML: list("Oak desk", "Felt shelf", "Tin cup")}, "Felt shelf", "")
	if err != nil {
		t.Fatal(err)
	}
	p, _ := page.Parse([]byte(list("Tin cup", "Felt shelf XL", "Felt shelf")), page.Origin{})
	if matches, _ := found.Recipe.Fields[0].Apply(p); len(matches) != 1 || matches[0].Value != "Felt shelf" {
		t.Errorf("got %v", matches)
	}
}

func TestAnUnclearRowIsRefused(t *testing.T) {
	for in, want := range map[string]string{"Order": "3 rows or sections", "Order 9": "no row, card, dialog or section"} {
		if _, err := targetIn(t, cssleuth.Source{HTML: orderList(orders)}, "Delete", in); !errors.Is(err, cssleuth.ErrNoSelector) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", in, err)
		}
	}
}

func TestLocatorsAreCheckedInChromium(t *testing.T) {
	browsertest.Path(t)
	site := browsertest.Site(t, map[string]string{"/": orderList(orders) + `<style>.new::before{content:"+ "}</style><button class=new>Add</button>`})
	for c, want := range map[[2]string]string{
		{"Delete", "Order 7"}: `tr:has(td:text-is("Order 7")) >> role=button[name="Delete"]`,
		{"Add", ""}:           `button:text-is("Add")`, // its name there is "+ Add"
	} {
		found, err := targetIn(t, cssleuth.ParseSource(site+"/"), c[0], c[1])
		if err != nil {
			t.Fatal(err)
		}
		if f := found.Fields["value"]; !f.BrowserChecked || f.Locators.Playwright != want {
			t.Errorf("%s: checked is %v for %+v, with %q", c, f.BrowserChecked, f.Locators, f.Warnings)
		}
	}
}

func TestLocatorsHoldInPlaywrightOnAListInAnotherOrder(t *testing.T) {
	python := os.Getenv("CSSLEUTH_TEST_PYTHON")
	if python == "" && os.Getenv("CI") == "" {
		t.Skip("CSSLEUTH_TEST_PYTHON is not set: run scripts/test")
	}
	cases := [][2]string{{"Next Page", ""}, {"Town", ""}, {"Due", ""}, {"Save", ""}, {"Pay", ""}, {"Chat", ""}, {"Undo", "Settings"}}
	for _, order := range orders[1:5] {
		cases = append(cases, [2]string{order, ""})
		for name := range strings.FieldsSeq("Edit Delete copy checkbox Buy") {
			cases = append(cases, [2]string{name, order})
		}
	}
	var locators, want []string
	for _, c := range cases {
		found, err := targetIn(t, cssleuth.Source{HTML: orderList(orders)}, c[0], c[1])
		if err != nil {
			t.Fatal(c, err)
		}
		f := found.Fields["value"]
		if locators, want = append(locators, f.Locators.Playwright), append(want, c[0]+" "+c[1]); f.Within == "" {
			locators, want = append(locators, "xpath="+f.Locators.XPath), append(want, c[0]+" "+c[1])
		}
	}
	site := browsertest.Site(t, map[string]string{"/": orderList(slices.Concat(orders[2:], orders[:2]))})
	asked, _ := json.Marshal(locators)
	run := exec.CommandContext(t.Context(), python, "testdata/locators.py", browsertest.Path(t), site+"/")
	run.Stdin, run.Stderr = bytes.NewReader(asked), t.Output()
	said, err := run.Output()
	var got [][]string
	if err != nil || json.Unmarshal(said, &got) != nil || len(got) != len(want) {
		t.Fatalf("%v: %s", err, said)
	}
	for i := range want {
		if !slices.Equal(got[i], want[i:i+1]) {
			t.Errorf("%s finds %q, want %q", locators[i], got[i], want[i])
		}
	}
}
