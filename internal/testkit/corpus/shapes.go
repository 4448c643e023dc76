package corpus

import (
	"fmt"
	"strings"
)

// A Shape is a way in which a page can be large. Its items are "Kettle 1" and on, each
// with the price that [Price] gives.
type Shape struct {
	Name string
	// Items is how many make a page that takes some milliseconds.
	Items int
	// page writes items with the given markup.
	page func(items int, m markup) string
}

// markup is what a redesign changes.
type markup struct{ heading, name, price string }

// Page returns the shape with so many items.
func (s Shape) Page(items int) []byte { return s.write(items, markup{"h3", "name", "price"}) }

// Redesigned returns the same items under other names, so that a recipe needs repair.
func (s Shape) Redesigned(items int) []byte { return s.write(items, markup{"h4", "title", "cost"}) }

func (s Shape) write(items int, m markup) []byte {
	return fmt.Appendf(nil, `<!doctype html><title>Kettles</title><h1>All our kettles</h1><main id="%ss">%s</main>`, m.name, s.page(items, m))
}

// Price returns an item's price.
func Price(item int) string { return fmt.Sprintf("£%d.%02d", 10+item, item%100) }

// each repeats a pattern, in which {n} is the item's number.
func (m markup) each(items int, pattern string) string {
	pattern = strings.NewReplacer("{h}", m.heading, "{name}", m.name, "{price}", m.price, "{n}", "%[1]d", "{£}", "%[2]s").Replace(pattern)
	var all strings.Builder
	for i := 1; i <= items; i++ {
		fmt.Fprintf(&all, pattern, i, Price(i))
	}
	return all.String()
}

// Shapes returns the shapes that have made some search slow.
func Shapes() []Shape {
	const fields = `<{h} class="{name}">Kettle {n}</{h}> <span class="{price}">{£}</span>`
	rows := func(name string, items int, before, row, after string) Shape {
		return Shape{name, items, func(items int, m markup) string { return before + m.each(items, row) + after }}
	}
	return []Shape{
		rows("long", 250, "<ul>", `<li class="product">`+fields+`<p>Brushed steel</p></li>`, "</ul>"),
		rows("table", 250, "<table>", `<tr><td class="{name}">Kettle {n}<td class="{price}">{£}<td>{n}<td>1<td>2<td>3<td>4<td>5`, "</table>"),
		{"wide", 100, func(items int, m markup) string {
			return "<table><tr><th>Model" + m.each(items, `<th>K{n}`) + "<tr><th>" + m.name + m.each(items, `<td class="{name}">Kettle {n}`) +
				"<tr><th>" + m.price + m.each(items, `<td class="{price}">{£}`) + "<tr><th>Stock" + m.each(items, `<td>{n}`) + "</table>"
		}},
		{"deep", 20, func(depth int, m markup) string {
			return m.each(20, `<article>`+strings.Repeat("<div>", depth)+fields+strings.Repeat("</div>", depth)+`</article>`)
		}},
		rows("unclosed-div", 40, "", `<div class="product">`+fields, ""),
		rows("unclosed-font", 40, "", `<font size="2"><b class="{name}">Kettle {n}</b> <i class="{price}">{£}</i><br>`, ""),
		rows("flat", 250, "", `<{h}>Kettle {n}</{h}><p class="{price}">{£}</p>`, ""),
		rows("pre", 250, "<pre>", `<a class="{name}" href="/{n}">Kettle {n}</a>  <i class="{price}">{£}</i>`+"\n", "</pre>"),
		rows("lines", 250, "<p>", `<a class="{name}" href="/{n}">Kettle {n}</a> {£}<br>`, "</p>"),
		{"many-classes", 50, func(classes int, m markup) string {
			var names strings.Builder
			for i := range classes {
				fmt.Fprintf(&names, " tag-%c%c%c", 'a'+i%26, 'a'+i/26%26, 'a'+i/676%26)
			}
			return m.each(20, `<div class="product`+names.String()+`">`+fields+`</div>`)
		}},
		rows("own-classes", 250, "", `<div class="product kettle-{n} css-a{n}x9">`+fields+`</div>`, ""),
		rows("equal-texts", 250, "", `<div class="product">`+fields+`<p>Kettle 2</p><p>`+Price(2)+`</p></div>`, ""),
	}
}
