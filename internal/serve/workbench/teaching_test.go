package workbench

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/recipe"
)

// pointAt is a request that points at the first element that a selector matches.
func pointAt(t *testing.T, markup, css string) members {
	t.Helper()
	source := cssleuth.Source{HTML: markup, URL: "https://shop.example/list"}
	p, err := read(source)
	if err != nil {
		t.Fatal(err)
	}
	nodes, err := p.Select(css)
	if err != nil || len(nodes) == 0 {
		t.Fatalf("%s matches nothing: %v", css, err)
	}
	return members{"source": source, "place": slices.Index(p.Elements(), nodes[0])}
}

func (r routes) refuses(path string, body members, want string) {
	r.Helper()
	if answer := r.send(http.MethodPost, path, "secret", body); answer.Code/100 != 4 || !strings.Contains(answer.Body.String(), want) {
		r.Errorf("%s: got %d %.300s, want %q", path, answer.Code, answer.Body, want)
	}
}

func TestPointingAtNext(t *testing.T) {
	const (
		numbers = `<h1>Shop</h1><nav class="pagination"><span class="current">1</span> <a href="?page=2">2</a> <a href="?page=3" id="three">3</a></nav>`
		worded  = `<h1>Shop</h1><a class="on" href="/older"><i>Further back</i></a> <button disabled>More</button>`
	)
	r := newRoutes(t, Options{}, cssleuth.LoadOptions{})
	if got := answerTo[nextFound](r, "/ui/next", pointAt(t, numbers, "#three")); !got.Next.Numbered || got.Link != "https://shop.example/list?page=2" {
		t.Errorf("any number of a pager gives %+v, to %s", got.Next, got.Link)
	}
	if got := answerTo[nextFound](r, "/ui/next", pointAt(t, worded, "i")); got.Next.Text != "Further back" || got.Link != "https://shop.example/older" {
		t.Errorf("a part of a link gives %+v, to %s", got.Next, got.Link)
	}
	for markup, evident := range map[string]bool{numbers: true, worded: false} {
		if got := answerTo[nextFound](r, "/ui/next", members{"source": cssleuth.Source{HTML: markup}}); (got.Next != nil) != evident {
			t.Errorf("%s offers %+v", markup, got.Next)
		}
	}
	r.refuses("/ui/next", pointAt(t, worded, "h1"), "no link, button or form field")
	r.refuses("/ui/next", pointAt(t, worded, "button"), "leads to no next page")
	r.refuses("/ui/next", members{"source": cssleuth.Source{HTML: worded}, "place": 99}, "no element 99")
}

func TestAFormatIsSettledByAllTheOpenPages(t *testing.T) {
	r := newRoutes(t, Options{}, cssleuth.LoadOptions{})
	request := func(format string, days ...string) members {
		var sources []cssleuth.Source
		for _, day := range days {
			sources = append(sources, cssleuth.Source{HTML: "<b>" + day + "</b>"})
		}
		day := recipe.Recipe{Fields: []recipe.Field{{Name: "day", Rule: recipe.Rule{Selector: "b"}}}}
		return members{"recipe": day, "field": "day", "sources": sources, "type": "date", "format": format}
	}
	if got := answerTo[typeFound](r, "/ui/type", request("", "03/04/2024")); got.Format != "" || !strings.Contains(got.Doubt, "dmy, mdy or ymd") {
		t.Errorf("one page gives %+v", got)
	}
	if got := answerTo[typeFound](r, "/ui/type", request("", "03/04/2024", "25/04/2024")); got != (typeFound{Proposed: "date", Format: "dmy"}) {
		t.Errorf("two pages give %+v", got)
	}
	r.refuses("/ui/type", request("backwards", "03/04/2024"), "as dmy, mdy or ymd")
}

func TestAControlGoesByItsRowsText(t *testing.T) {
	toys := func(names ...string) (table string) {
		for i, name := range names {
			table += fmt.Sprintf(`<tr><td>%d<td>In stock<td>%s<td><button class="remove" value="%[2]s%[1]d"><i>Delete</i></button>`, i+1, name)
		}
		return `<label for="q">Search</label><input id="q"><table>` + table + `</table>`
	}
	r, markup := newRoutes(t, Options{}, cssleuth.LoadOptions{}), toys("Tin drum", "Glass train", "Rag doll")
	request := pointAt(t, markup, "tr:nth-child(2) i")
	got := answerTo[controlFound](r, "/ui/control", request)
	if field := got.Recipe.Fields[0]; field.In != "Glass train" || !strings.Contains(got.Fields["value"].Locators.XPath, "Glass train") {
		t.Fatalf("got %+v and %+v", field, got.Fields["value"].Locators)
	}
	sorted, _ := read(cssleuth.Source{HTML: toys("Rag doll", "Tin drum", "Glass train")})
	want, _ := sorted.Select("tr:nth-child(3) button")
	if matches, err := got.Recipe.Fields[0].Apply(sorted); err != nil || len(matches) != 1 || matches[0].Node != want[0] {
		t.Errorf("once sorted, it finds %v, %v", matches, err)
	}
	request["in"] = "In stock"
	r.refuses("/ui/control", request, "3 rows or sections")
	request["in"] = "Rag doll"
	r.refuses("/ui/control", request, "Rag doll")

	got = answerTo[controlFound](r, "/ui/control", pointAt(t, markup, "label"))
	if field := got.Recipe.Fields[0]; field.In != "" || *field.Element != (recipe.Element{Role: "textbox", Name: "Search"}) {
		t.Errorf("a label gives %+v", field)
	}
}

func TestSuggestionsAreOfOpenedPagesOnly(t *testing.T) {
	r := newRoutes(t, Options{}, cssleuth.LoadOptions{})
	if got := answerTo[cssleuth.Suggestions](r, "/ui/suggest", members{"source": cssleuth.Source{HTML: "<h1>About us</h1>"}}); len(got.Lists) > 0 {
		t.Errorf("got %+v", got)
	}
	r.refuses("/ui/suggest", members{"source": cssleuth.Source{Name: "unopened"}}, "holds no page")
}
