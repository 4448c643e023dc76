package selector

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/net/html"
)

// parsePage builds a tree with the lower-case names that Select expects.
func parsePage(t testing.TB, source string) *html.Node {
	t.Helper()
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	for n := range root.Descendants() {
		if n.Type == html.ElementNode {
			n.Data = strings.ToLower(n.Data)
		}
		for i := range n.Attr {
			n.Attr[i].Key = strings.ToLower(n.Attr[i].Key)
		}
	}
	return root
}

func readFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// selectEveryWay matches with credit to spare, with none, and running out
// midway, and fails unless all agree.
func selectEveryWay(t interface{ Fatalf(string, ...any) }, css string, root *html.Node, quirks bool) []*html.Node {
	s := mustParse(t, css)
	found, err := s.Select(root, quirks)
	if err != nil {
		t.Fatalf("%s: %v", css, err)
	}
	for _, credit := range []int{-1 << 30, -creditPerElement + 3, -creditPerElement + 9} {
		m := matcher{root: root, quirks: quirks, credit: credit}
		if again := m.collect(s.list, root, nil); !slices.Equal(found, again) {
			t.Fatalf("%s: %d matches, but %d with credit %d", css, len(found), len(again), credit)
		}
	}
	return found
}

func ids(nodes []*html.Node) string {
	var names []string
	for _, n := range nodes {
		names = append(names, attribute(n, "id"))
	}
	return strings.Join(names, " ")
}

// testdata/chromium.json holds the ids that Chromium's querySelectorAll returns on testdata/page.html.
func TestAgreesWithChromium(t *testing.T) {
	root := parsePage(t, string(readFile(t, "testdata/page.html")))
	var answers map[string]string
	if err := json.Unmarshal(readFile(t, "testdata/chromium.json"), &answers); err != nil {
		t.Fatal(err)
	}
	for css, want := range answers {
		if got := ids(selectEveryWay(t, css, root, false)); got != want {
			t.Errorf("%s: got %q, want %q", css, got, want)
		}
		if found, engine, err := mustParse(t, css).Query(root, false); err != nil || ids(found) != want {
			t.Errorf("%s: engine %d gives %q, %v; want %q", css, engine, ids(found), err, want)
		}
		if !mustParse(t, css).Standard() {
			t.Errorf("%s is not reported as standard", css)
		}
	}
}

func TestQuirksModeIgnoresCaseOfClassesAndIDs(t *testing.T) {
	root := parsePage(t, `<p id=a class=Foo><p id=B><p id=c class=É>`)
	if got := ids(selectEveryWay(t, `.foo, #b, .é, [id=C]`, root, true)); got != "a B" {
		t.Errorf("got %q", got)
	}
}

func TestSelectWithinAnElement(t *testing.T) {
	page := parsePage(t, `<main>Shop<div id=row><p id=a><b id=b>x</b></p><div id=c><p id=d></div></div><p id=e></main>`)
	row := selectEveryWay(t, "#row", page, false)[0]
	for css, want := range map[string]string{
		`:scope > p`:                 "a",
		`:scope`:                     "",
		`:scope + p`:                 "",
		`div`:                        "c",
		`main p`:                     "a d",
		`:scope div p`:               "d",
		`main:contains(shopx) p`:     "a d",
		`:contains(shop) > * > p`:    "a",
		`:not(:scope) > :last-child`: "b d",
	} {
		if got := ids(selectEveryWay(t, css, row, false)); got != want {
			t.Errorf("%s: got %q, want %q", css, got, want)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	root := parsePage(t, strings.Repeat("<li>a", 1000))
	s := mustParse(t, `li:nth-child(2n):contains(a)`)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if found, err := s.Select(root, false); len(found) != 500 {
				t.Errorf("%d matches, %v", len(found), err)
			}
		})
	}
	group.Wait()
}
