package describe

import (
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/page"
)

const (
	form = `<h1>Change product</h1><form>
<div><label for=n>Name:</label><input id=n value="Slate bowl"></div>
<div><label for=c>Category:</label><select id=c><option>Toys<option selected>Garden</select></div>
<div><label for=b>Barcode:</label><input id=b><div class=help>Thirteen digits</div></div>
<div><label for=p>Password:</label><input id=p type=password value=secret></div>
<div><label>Supplier:</label><div class=readonly>Cato SA</div></div>
<div><label>Warehouse:</label><div class=readonly></div></div>
<div><label>Price:</label><div class=readonly>834.59</div></div></form>`
	facts = `<h1>Alien</h1><dl><dt>Date of birth<dd>3 May 1979<dt>Lieferant<dd>Brandt AG</dl>
<p>Running time: 117 min</p><p><b>Genres:</b> <a href=a>Horror</a>, <a href=b>Space</a></p>`
	table = `<table><thead><tr><th>Name<th>Price<th>Stock<th>Net weight<th>Gross weight</thead>
<tr><td>Kettle<td>$3.00<td>0<td>1 kg<td>2 kg<tr><td>Train<td>$40.19<td>37<td>3 kg<td>4 kg<tr><td>Desk<td>$7.50<td>74<td>5 kg<td>6 kg</table>`
	addresses = `<section class=billing><h2>Billing</h2><p><label>City:</label><span>Leeds</span></section>
<div class=shipping><h2>Shipping</h2><p><label>City:</label><span>York</span></div>`
	article = `<script type="application/ld+json">{"@type":"NewsArticle","headline":"Peas are back","author":{"@type":"Person","name":"Ada Byrne"}}</script>
<meta name=author content="Ada Byrne"><article><h1>Peas are back</h1><a class=byline href=/ada>Ada Byrne</a><p>Sow them now.</article>`
	cards = `<ul><li class=product><h2>Kettle</h2><span class=price>£24.00</span><li class=product><h2>Teapot</h2><span class=price>£18.50</span>
<li class=product><h2>Mug</h2><span class=price>£5.75</span><li class=product><h2>Tray</h2><span class=price>£9.00</span></ul>`
)

func TestChoose(t *testing.T) {
	const unsure = "?"
	for _, test := range []struct{ html, description, want string }{
		{form, "supplier", "Cato SA"},
		{form, "the name", "Slate bowl"},
		{form, "Category", "Garden"},
		{form, "barcode", unsure},
		{form, "warehouse", unsure},
		{form, "password", unsure},
		{form, "colour", unsure},
		{form, "shipping price", unsure},
		{form, "supplier's price", unsure},
		{form, "buyer's name", unsure},
		{form, "the", unsure},
		{facts, "date of birth", "3 May 1979"},
		{facts, "Lieferant", "Brandt AG"},
		{facts, "running time", "117 min"},
		{facts, "genres", "Horror|Space"},
		{table, "each product’s price", "$3.00|$40.19|$7.50"},
		{table, "stock", "0|37|74"},
		{table, "net weight of each product", "1 kg|3 kg|5 kg"},
		{table, "weight", unsure},
		{addresses, "city", unsure},
		{addresses, "shipping city", "York"},
		{article, "author", "Ada Byrne"},
		{article, "title", "Peas are back"},
		{article, "price", unsure},
		{cards, "each product's price", "£24.00|£18.50|£5.75|£9.00"},
	} {
		p, err := page.Parse([]byte(test.html), page.Origin{})
		if err != nil {
			t.Fatal(err)
		}
		candidates, got := NewIndex(p).Candidates(test.description), unsure
		doubt := Fitted().Choose(test.description, candidates)
		if doubt == "" {
			got = strings.Join(candidates[0].Values, "|")
		}
		if got != test.want {
			t.Errorf("%q gave %q, want %q; %s", test.description, got, test.want, doubt)
			for _, c := range candidates[:min(len(candidates), 2)] {
				t.Logf("%q %.2f %q", c.Values, c.Likelihood, c.Why)
			}
		}
	}
}
