package export_test

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"testing"

	"github.com/cssleuth/cssleuth/recipe"
)

const dialects = "testdata/dialects.html"

var scrapySelectors = []string{
	"h1::text", "h1 ::text", "h1 *::text", "#outer ::text", "#outer div ::text", "dd::text, dt::text", "a::attr(href)", "td > ::text",
	"#outer ::attr(title)", "div::attr(id), h1 em::text", "tr:nth-child(2) td.price::text", "meta[name=description]::attr(content)",
}

// dialectSamples are run by the tools that the dialects come from: libxml2, Chromium and Playwright.
func dialectSamples() (all []sample) {
	add := func(refused, attribute string, selectors ...string) {
		for _, source := range selectors {
			rule := recipe.Rule{Selector: source, Attribute: attribute}
			all = append(all, sample{page: dialects, recipe: recipe.Recipe{Fields: []recipe.Field{{Name: "value", Rule: rule}}}, refused: refused})
		}
	}
	add("", "", scrapySelectors...)
	add("", "href", "a::attr(href)", "//a", "//a/@href")
	add("", "",
		`//td[@class="price"]/text()`, `//h1//text()`, `(//a)[last()]`, `(//td/a)[2]/@href`, `//tr[2]/td[1]`, `//td[. > 10]`, `//dd | //dt`,
		`//dt[.="Colour"]/following-sibling::dd[1]`, `//dd[2]/preceding-sibling::*[1]`, `//dd[2]/preceding-sibling::dt`, `//span/ancestor::div/@id`,
		`//span/ancestor::*[2]/@id`, `//a[contains(., "Order")][2] | //em`, `//tr[contains(@class, "row")][2]//a`, `//tr[td/a[text()="Order 70"]]/td[2]`,
		`//span[normalize-space()="Don't stop"]`, `//tr[position() > 1]/td[last()]`, `//a[not(@title)]`, `//a[starts-with(@href, "/7")]/../../td[2]`,
		`//b/preceding::dt[1]`, `//dt[1]/following::dd`, `//tr[count(td) = 3 and not(@hidden)]//a`, `//div//span`, `//*[@id="inner"]/@title`,
		`//tr[@class][last()]/td[1]`, `//h1/text()[2]`, `//h1[contains(text(), "Open")]/em`, `//a[translate(., "O", "o") = "order 7"]`,
		`count(//tr)`, `normalize-space(//h1)`, `substring-after(//a/@href, "/")`, `sum(//td[@class="price"])`, `string(//dd)`,
	)
	const others = "js scrapy xpath"
	add(others, "",
		`text=order 7`, `text="Order 7"`, `"Delete"`, `text=/^order \d$/i`, `text=don't stop >> nth=0`, `text=Open orders`, `text="Open"`, `text=orders`,
		`tr:has-text("order 70") button`, `tr:has-text("Order 7") >> td.price`, `td:text("delete"), button:text("delete")`, `button:text-is("Delete")`,
		`a:text-matches("^o", "i")`, `tr:not(:has-text("70")) a`, `a:visible`, `a >> visible=false`, `a >> nth=-1`, `tr >> nth=2 >> a`,
		`#outer >> div span`, `#inner >> div span, span`, `#outer >> > div`, `text=Weight >> xpath=following-sibling::dd[1]`, `text=Order 70 >> .. >> ..`,
		`tbody >> //a`, `xpath=//dd`, `css=dt`, `id=inner`, `data-testid=close`, `dd >> text=Blue`, `role=link`, `role=link[include-hidden]`,
		`role=button[name="Delete"]`, `role=button[name="delete" i][disabled]`, `role=button[name=/clo/i]`, `role=heading[level=1]`, `role=link[name*="70"]`,
		`role=row[name=/Order 70/] >> role=cell >> nth=1`, `form >> role=button`,
	)
	add(others, "title", `input:visible`, `text=Save order`, `role=textbox[name="Search"]`, `role=checkbox[checked]`, `role=checkbox[checked=false]`, `div:has-text("stop")`)
	add("js scrapy xpath playwright", "", `a:contains("Order")::text`)
	return all
}

func TestScrapysSelectorsGiveWhatParselGives(t *testing.T) {
	const program = `import json, sys, parsel
page, selectors = json.load(sys.stdin)
values = lambda css: [" ".join(text.split()) for text in parsel.Selector(page).css(css).getall() if text.strip()]
json.dump([{"value": values(css)} for css in selectors], sys.stdout)`
	selectors := append([]string{`a:contains("Order")::text`}, scrapySelectors...)
	cmd := python(t, "-c", program)
	cmd.Stdin = bytes.NewReader(must(json.Marshal([]any{string(must(os.ReadFile(dialects))(t)), selectors}))(t))
	for i, want := range decode(t, must(cmd.Output())(t)).([]any) {
		r := recipe.Recipe{Fields: []recipe.Field{{Name: "value", Rule: recipe.Rule{Selector: selectors[i]}}}}
		if got := expected(t, sample{page: dialects, recipe: r}, ""); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, and parsel gives %q", selectors[i], got, want)
		}
	}
}
