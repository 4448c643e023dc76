package similarity

import (
	"testing"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/page"
)

func marked(t *testing.T, source, selector string) []*html.Node {
	t.Helper()
	p, err := page.Parse([]byte("<!doctype html>"+source), page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	nodes, err := p.Select(selector)
	if err != nil || len(nodes) == 0 {
		t.Fatalf("nothing matches %s: %v", selector, err)
	}
	return nodes
}

// familyAndProbe returns the family of the elements marked "example", and the one marked "probe".
func familyAndProbe(t *testing.T, source string) (*Family, *html.Node) {
	t.Helper()
	var examples []*html.Node
	var probe *html.Node
	for _, n := range marked(t, source, "[example], [probe]") {
		if n.Attr[len(n.Attr)-1].Key == "probe" {
			probe = n
		} else {
			examples = append(examples, n)
		}
	}
	return New(examples, new(Traits)), probe
}

const (
	list      = `<ul><li class="product"><a class="name" example>A</a><li class="product"><a class="name" example>B</a>`
	table     = `<table><tr><td example>A<td>1<tr><td example>B<td>2`
	twin      = "twin"
	similar   = "similar"
	unrelated = "unrelated"
)

func TestDistance(t *testing.T) {
	for _, test := range []struct{ name, source, want string }{
		{"next record", list + `<li class="product"><a class="name" probe>`, twin},
		{"state and record classes", list + `<li class="product active post-1841"><a class="name" probe>`, twin},
		{"same column", table + `<tr><td probe>C<td>3`, twin},
		{"one more class", list + `<li class="product featured"><a class="name" probe>`, similar},
		{"a wrapper", list + `<li class="product"><div><a class="name" probe>`, similar},
		{"same name, another tag", list + `<li class="product"><span class="name" probe>`, similar},
		{"another field", list + `<li class="product"><a class="brand" probe>`, unrelated},
		{"another column", table + `<tr><td>C<td probe>3`, unrelated},
		{"an advert", list + `<li class="product sponsored"><a class="name" probe>`, unrelated},
		{"navigation", list + `</ul><nav><ul><li><a probe>`, unrelated},
		{"a copy in the sidebar", list + `</ul><aside><ul><li class="product"><a class="name" probe>`, unrelated},
	} {
		t.Run(test.name, func(t *testing.T) {
			family, probe := familyAndProbe(t, test.source)
			distance, got := family.Distance(probe), similar
			switch distance {
			case 0:
				got = twin
			case Unrelated:
				got = unrelated
			}
			if got != test.want || distance > Unrelated {
				t.Errorf("distance %v (%s), want %s", distance, got, test.want)
			}
		})
	}
}

func TestMarkupDistanceIgnoresTheColumn(t *testing.T) {
	family, probe := familyAndProbe(t, table+`<tr><td>C<td probe>3`)
	if got := family.MarkupDistance(probe); got != 0 {
		t.Errorf("MarkupDistance = %v, want 0", got)
	}
}

func TestAFamilySpansPages(t *testing.T) {
	first, second := marked(t, `<ul><li>A<li>B</ul>`, "li"), marked(t, `<div><p>C<p>D</div>`, "p")
	family := New([]*html.Node{first[0], second[0]}, new(Traits))
	if a, b := family.Distance(first[1]), family.Distance(second[1]); a != 0 || b != 0 {
		t.Errorf("the examples' neighbours are at %v and %v, want 0", a, b)
	}
}

func TestRecordsHoldOneExampleEach(t *testing.T) {
	links := marked(t, list, "a")
	for _, examples := range [][]*html.Node{links, links[:1]} {
		records := New(examples, new(Traits)).Records()
		if len(records) != len(examples) {
			t.Fatalf("%d records for %d examples", len(records), len(examples))
		}
		for i, record := range records {
			if record.Data != "li" || !Contains(record, links[i]) || Contains(record, links[1-i]) {
				t.Errorf("record %d is a <%s>, want the <li> of that example", i, record.Data)
			}
		}
	}
}

func TestAside(t *testing.T) {
	for source, want := range map[string]bool{
		`<nav probe>`:                              true,
		`<div role="navigation" probe>`:            true,
		`<div class="related-posts" probe>`:        true,
		`<div id="sidebar" probe>`:                 true,
		`<div class="content-sidebar-wrap" probe>`: false,
		`<body class="sidebar" probe>`:             false,
		`<div class="address" probe>`:              false,
	} {
		if got := new(Traits).Aside(marked(t, source, "[probe]")[0]); got != want {
			t.Errorf("Aside(%s) = %v, want %v", source, got, want)
		}
	}
}
