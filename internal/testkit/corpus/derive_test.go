package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// site saves pages, and returns one case that labels each with its <h1>, "Item 0" and on.
func site(t *testing.T, bodies ...string) []Case {
	t.Helper()
	folder, c := t.TempDir(), Case{ID: "sites/shop/title"}
	for i, body := range bodies {
		file, title := filepath.Join(folder, fmt.Sprint(i)), fmt.Sprint("Item ", i)
		if err := os.WriteFile(file, []byte(`<h1 class="title">`+title+`</h1>`+body), 0o600); err != nil {
			t.Fatal(err)
		}
		c.Test = append(c.Test, Page{Path: file, Expected: []string{title}})
	}
	return []Case{c}
}

// filled puts each value into a template.
func filled(template string, values ...string) []string {
	var bodies []string
	for _, value := range values {
		bodies = append(bodies, strings.ReplaceAll(template, "VALUE", value))
	}
	return bodies
}

// labelsOf gives each derived field as "PAGE=VALUE|VALUE PAGE=VALUE".
func labelsOf(cases []Case) map[string]string {
	labels := map[string]string{}
	for _, c := range cases {
		var pages []string
		for _, p := range slices.Concat(c.Train, c.Test) {
			pages = append(pages, filepath.Base(p.Path)+"="+strings.Join(slices.Concat(p.Examples, p.Expected), "|"))
		}
		slices.Sort(pages)
		labels[strings.TrimPrefix(c.ID, "sites/shop/derived-")] = strings.Join(pages, " ")
	}
	return labels
}

func TestDeriveLabelsOnlyWhatIsSure(t *testing.T) {
	const brand = `<script type="application/ld+json">{"@graph":[{"@type":"Product","brand":{"name":"VALUE"}}]}</script>`
	for name, test := range map[string]struct {
		bodies []string
		want   map[string]string
	}{
		"a row that moves, and is once missing": {
			filled(`<table>VALUE</table>`,
				`<tr><td>Mass<td>1kg`, `<tr><td>Lid<td>yes<tr><td>Mass<td>2kg`, `<tr><td>Mass<td>3kg`, `<tr><td>Lid<td>no`, `<tr><td>Mass<td>5kg`),
			map[string]string{"label-mass": "0=1kg 1=2kg 2=3kg 3= 4=5kg"},
		},
		"a page whose label is in the plural is left out": {
			filled(`<p>VALUE</p>`, `<b>Maker:</b> Ash`, `<b>Maker:</b> Elm`, `<b>Makers:</b> Fir, Oak`),
			map[string]string{"label-maker": "0=Ash 1=Elm"},
		},
		"several links in a cell": {
			filled(`<dl><dt>Cast<dd>VALUE<dt>Sound<dd>Mono</dl>`, `<a>Ann</a>`, `<a>Bo</a>, <a>Cy</a>`),
			map[string]string{"label-cast": "0=Ann 1=Bo|Cy"},
		},
		"a value in parts":          {bodies: filled(`<p><b>Mass:</b> <i>VALUE</i> kg</p>`, "1", "2")},
		"a label that stands twice": {bodies: filled(`<p><b>Mass:</b> VALUE</p><p><b>Mass:</b> 9</p>`, "1", "2")},
		"a name": {
			filled(`<p class="sku">VALUE</p><p class="odd">VALUE!</p>`, "K1", "K2", "K3", "K4"),
			map[string]string{"name-sku": "0=K1 1=K2 2=K3 3=K4"},
		},
		"a name in a teaser": {bodies: filled(`<div class="related"><p class="price">VALUE</p></div>`, "£1", "£2")},
		"stated and shown": {
			filled(brand+`<p>VALUE</p>`, "Ash", "Elm"),
			map[string]string{"data-brand": "0=Ash 1=Elm"},
		},
		"stated, and shown only in the menu": {bodies: filled(brand+`<nav><p>Ash</p><p>Elm</p></nav>`, "Ash", "Elm")},
		"a price as it is shown": {
			filled(`<meta property="product:price:amount" content="1204.VALUE"><p>1.204,VALUE €</p>`, "50", "99"),
			map[string]string{"data-price": "0=1.204,50 € 1=1.204,99 €"},
		},
		"a stated price that is struck out": {bodies: filled(`<meta itemprop="price" content="VALUE"><p>£VALUE</p><p>-50%</p><p>£4</p>`, "8", "9")},
		"a field that the corpus has":       {bodies: filled(`<p><b>Name:</b> Item VALUE</p>`, "0", "1")},
	} {
		t.Run(name, func(t *testing.T) {
			cases := site(t, test.bodies...)
			derived, err := Derive("sites", cases)
			if got := labelsOf(derived); err != nil || fmt.Sprint(got) != fmt.Sprint(test.want) {
				t.Fatalf("got %v, %v; want %v", got, err, test.want)
			}
			for _, c := range derived {
				if len(c.Test) == 0 || slices.ContainsFunc(c.Train, func(p Page) bool { return len(p.Examples) == 0 }) {
					t.Errorf("%s cannot be learned and tried: %v", c.ID, c)
				}
			}
			if again, _ := Derive("sites", cases); !reflect.DeepEqual(again, derived) {
				t.Errorf("a second run gave %v, not %v", again, derived)
			}
		})
	}
}

func TestDeriveTrainsOnPagesThatTellFieldsApart(t *testing.T) {
	derived, err := Derive("sites", site(t, filled(`<p><b>List:</b> £VALUE</p>`,
		`5</p><p><b>Ours:</b> £5`, `7</p><p><b>Ours:</b> £6`, `9</p><p><b>Ours:</b> £8`)...))
	if err != nil || len(derived) != 2 {
		t.Fatalf("got %v, %v; want both prices", derived, err)
	}
	for _, c := range derived {
		if c.Train[0].Examples[0] == "£5" {
			t.Errorf("%s learns from the page where both prices are the same", c.ID)
		}
	}
}

func TestDeriveNamesAMissingPage(t *testing.T) {
	_, err := Derive("sites", []Case{{ID: "sites/shop/title", Test: []Page{{Path: "gone.html"}}}})
	if err == nil || !strings.Contains(err.Error(), "gone.html") {
		t.Errorf("got %v", err)
	}
}
