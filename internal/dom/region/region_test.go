package region_test

import (
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/internal/dom/region"
)

func TestHolding(t *testing.T) {
	row := func(name, id string) string {
		if id == "" {
			return "<tr><td>" + name + "<td>Locked"
		}
		return "<tr><td>" + name + "<td><button id=" + id + ">Delete</button>"
	}
	const b = "<button id=b>Delete</button>"
	for name, c := range map[string]struct{ source, want string }{
		"whole words":          {"<table>" + row("Order 70", "a") + row("Order 7 (paid)", "b") + row("Order 7b", "c") + row("Order 7-1", "d"), "b"},
		"a marked part":        {"<table>" + row("<mark>Order 7</mark>0", "a"), ""},
		"a whole cell":         {"<table>" + row("Copy of Order 7", "a") + row("<a>order  7</a>", "b") + row("<b>Order 7</b> again", "c"), "b"},
		"two rows":             {"<table>" + row("Order 7", "a") + row("Order 7", "b"), "a|b"},
		"a locked row":         {"<table>" + row("Order 7", "") + row("Order 8", "a"), ""},
		"locked, and a copy":   {"<table>" + row("Order 7", "") + row("Copy of Order 7", "a"), ""},
		"a notice":             {"<div><p>Deleted <b>Order 7</b></p><table>" + row("Order 8", "a"), ""},
		"a notice and the row": {"<div><ul><li>Saved <a>Order 7</a></ul><table>" + row("Order 8", "a") + row("Order 7", "b"), "b"},
		"a button for all":     {"<div>" + b + "<table>" + row("Order 7", ""), ""},
		"a menu's choices":     {"<table>" + row("<select><option>Order 7</select>", "a"), ""},
		"a hidden copy":        {"<table hidden>" + row("Order 7", "a") + "</table><table>" + row("Order 7", "b"), "b"},
		"cards":                {"<div><div class=c><h3>Order 8</h3><button id=a>Delete</button></div><div class=c><h3>Order 7</h3><ul><li>" + b, "b"},
		"a locked card":        {"<div><div class='c off'><h3>Order 7</h3></div><div class=c><h3>Order 8</h3>" + b, ""},
		"cells of divs":        {"<div><div class=c><a href=/>Order 7</a></div><div class=c>" + b, "b"},
		"a dialog":             {"<table>" + row("Order 7", "") + "</table><div role=dialog><p>Delete Order 7?</p>" + b, "b"},
		"a labelled dialog":    {"<button id=a>Delete</button><dialog open aria-label='Order 7'>" + b, "b"},
		"a section's rows":     {"<section><h2>Order 7</h2><table>" + row("Tea", "a") + row("Jam", "b") + "</table></section><button id=c>Delete</button>", "ab"},
		"the page":             {"<p>Order 7</p>" + b, ""},
	} {
		root, err := html.Parse(strings.NewReader(c.source))
		if err != nil {
			t.Fatal(err)
		}
		var buttons []*html.Node
		for n := range root.Descendants() {
			if n.Data == "button" {
				buttons = append(buttons, n)
			}
		}
		var got []string
		for _, r := range region.Holding(buttons, "Order 7", func(n *html.Node) bool { return node.HasAttr(n, "hidden") }) {
			var ids strings.Builder
			for _, n := range r.Elements {
				ids.WriteString(node.Attr(n, "id"))
			}
			got = append(got, ids.String())
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
