package export_test

import (
	"regexp"

	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/recipe"
)

const shop = "testdata/shop.html"

const hostile = "It's \"a\" \\ </script> ${x} `y` \"\"\" {0} %s"

// A sample is a recipe for a page, and the targets that it is not run with.
type sample struct {
	page    string
	recipe  recipe.Recipe
	refused string // targets that must refuse it
	noticed string // targets that differ on this page, as their notices say
}

func shopSamples() []sample {
	var all []sample
	add := func(refused, noticed string, rules ...recipe.Rule) {
		for _, rule := range rules {
			all = append(all, sample{shop, recipe.Recipe{Fields: []recipe.Field{{Name: "value", Rule: rule}}}, refused, noticed})
		}
	}
	for _, css := range []string{
		".item h2", "#list > li.new > h2, h1", "li:not(.ad, .new) h2", "li:has(> .price) h2", "li:is(ul > .ad) a", "dt ~ dd", "dt:has(+ dt)",
		"li:nth-child(2n+1) h2", "li:nth-child(-n+2) h2", "li:nth-last-child(2) h2", "li:nth-child(3 of .item) h2", "dt:last-of-type",
		"[rel=next]", "[data-id^=p] h2", `[data-id$="-2"] h2`, "[data-id|=P i] h2", "[class~=new] h2", "[data-id*='-'] h2",
		"li[data-id!=q] h2", "dd:empty + dd", "a:link", `.a\:b[x\:y]`, `o\:p:contains(off)`, "svg text:contains(chart)",
		`th:contains("weight") + td`, `th:contains("état") + td`, `tr:has(th:matches(^\s*Weight\s*$)) td`, `th:matches(^\s*Weight boxed\s*$) + td`,
		`tr:matches(^\s*Weight) td`, `tr:matches(^\s*Weight box) td`, `tr:matches(^\s*1 kg) td, h1`,
		"th:contains(" + selector.Quote(hostile) + ") + td", `th:matches(^\s*` + regexp.QuoteMeta(hostile) + `\s*$) + td`,
	} {
		add("", "", recipe.Rule{Selector: css})
	}
	add("", "",
		recipe.Rule{Selector: "li", Attribute: "Data-ID"},
		recipe.Rule{Selector: ".price", After: "Price: £", Before: " each"},
		recipe.Rule{Selector: "td", After: hostile + ":"},
		recipe.Rule{Selector: `b:contains("Größe")`, Read: recipe.FollowingText, Before: " "},
	)
	add("", "xpath",
		recipe.Rule{Selector: ".rich"},
		recipe.Rule{Selector: ".t"},
		recipe.Rule{Selector: ".cut, .cut > u"},
		recipe.Rule{Selector: "tr:nth-child(2) td"},
		recipe.Rule{Selector: ".after b", Read: recipe.FollowingText},
		recipe.Rule{Selector: ".spaced", After: "Sold by", Before: " -"},
		recipe.Rule{Selector: "table > * > tr:first-child td"},
	)
	add("xpath", "",
		recipe.Rule{Selector: `th:contains("two\a lines") + td`},
		recipe.Rule{Selector: ".rich, h1", Read: recipe.OwnText},
		recipe.Rule{Selector: ".rich, pre, pre b", Read: recipe.Lines, Before: "e"},
		recipe.Rule{Selector: ".rich", Omit: "body .x"},
		recipe.Rule{Selector: ".rich", Omit: `:scope > :contains("two")`},
		recipe.Rule{Selector: "a", Attribute: "href", Absolute: true},
		recipe.Rule{Selector: "#state", JSON: "items.*.n"},
		recipe.Rule{Selector: "#state", JSON: "list.0.1"},
	)
	for _, path := range []string{"@Product.name", "@Product.offers.price", "@graph.name", `@Product.more.name=a\.b.value`} {
		add("xpath", "", recipe.Rule{Selector: `script[type="application/ld+json"]`, JSON: path})
	}
	for _, pattern := range []string{
		`\d+`, `£([\d.,-]+)|(?P<unit>kg)$`, `(?i)\bkm\b`, `^\S+`, `\pL{4,}?`, `[^\s"/]+" \\ </s.{2,3}`, `(?m)^(?:\w+ )+`, regexp.QuoteMeta(hostile),
	} {
		add("xpath", "", recipe.Rule{Selector: ".price, .spaced, td", Pattern: pattern})
	}
	add("xpath js playwright", "", recipe.Rule{Selector: `th:matches((?i)^weight\s+b) + td`}, recipe.Rule{Selector: `[data-id#=\d] h2`})
	add("xpath js playwright scrapy", "", recipe.Rule{Selector: `h1:containsOwn(kettles)`})

	field := func(name, css string) recipe.Field { return recipe.Field{Name: name, Rule: recipe.Rule{Selector: css}} }
	rows := func(css string, siblings bool, fields ...recipe.Field) recipe.Recipe {
		return recipe.Recipe{Rows: &recipe.Rows{Selector: css, Siblings: siblings}, Fields: fields}
	}
	title, id, split := field("title", "h1"), field("id", "li"), field("line", "li")
	title.Page, id.Attribute, split.Read = true, "data-id", recipe.Lines
	term, section, links := field("term", "dt"), field("section", "h1, caption"), field("links", "a")
	term.Heading, section.Heading, links.Join = true, true, " | "
	names := []recipe.Field{field(hostile, "h1"), field("a\nb\x1b\u2028\U000e0001\\", "dt"), field("__proto__", "dd"), field(`"""`, "dd")}
	return append(all,
		sample{page: shop, recipe: recipe.Recipe{URL: "http://127.0.0.1/" + hostile + "\n", Fields: names}},
		sample{page: shop, recipe: rows("dt", false, names...)},
		sample{page: shop, recipe: rows(".item", false, field("name", "ul h2"), field("price", ".price"), id, title)},
		sample{page: shop, recipe: rows(".item", false, split), refused: "xpath"},
		sample{page: shop, recipe: rows("dt", true, field("term", "dt"), field("meaning", "dd")), refused: "xpath"},
		sample{page: shop, recipe: rows("dd", false, term, field("meaning", "dd")), refused: "xpath"},
		sample{page: shop, recipe: rows("li, tr, dd", false, section, field("cell", "h2, td, dd")), refused: "xpath"},
		sample{page: shop, recipe: rows("li", false, links), refused: "xpath"},
		sample{page: shop, recipe: rows("li", false, field("price", ".price"), title)},
		sample{page: shop, recipe: rows(".times tr", false, field("route", ".route"), field("stop", ".stop")), noticed: "xpath"},
		sample{page: shop, recipe: rows(".c", false, field("by", "b"), field("said", "i")), noticed: "xpath"},
	)
}

// seenSamples read values as a person sees them.
func seenSamples() (all []sample) {
	add := func(refused, noticed string, rules ...recipe.Rule) {
		for _, rule := range rules {
			all = append(all, sample{"../../../recipe/testdata/seen.html", recipe.Recipe{Fields: []recipe.Field{{Name: "value", Rule: rule}}}, refused, noticed})
		}
	}
	add("", "xpath", recipe.Rule{Selector: "form *", Read: recipe.Value}, recipe.Rule{Selector: ".pictures *", Read: recipe.Image})
	add("", "",
		recipe.Rule{Selector: "#size, #none, textarea, input:not([checked])", Read: recipe.Value},
		recipe.Rule{Selector: "#plain, #lazy, #unknown, picture", Read: recipe.Image},
		recipe.Rule{Selector: ".price", Unstruck: true},
		recipe.Rule{Selector: ".amount", Unstruck: true, After: "£"},
		recipe.Rule{Selector: ".amount", Unstruck: true, Attribute: "title"},
	)
	add("xpath", "",
		recipe.Rule{Selector: "form *", Read: recipe.Checked},
		recipe.Rule{Selector: ".pictures *", Read: recipe.WidestImage},
		recipe.Rule{Selector: ".raised, .price", Cents: ","},
		recipe.Rule{Selector: ".raised", Cents: ".", Unstruck: true, Omit: "small"},
	)
	return all
}

// columnSamples find columns that are no longer where their selectors count them.
func columnSamples() (all []sample) {
	const tables = "testdata/tables.html"
	field := func(css, column string) recipe.Field {
		return recipe.Field{Name: column + " in " + css, Rule: recipe.Rule{Selector: css, Column: column}}
	}
	add := func(noticed string, rows *recipe.Rows, fields ...recipe.Field) {
		all = append(all, sample{page: tables, recipe: recipe.Recipe{Rows: rows, Fields: fields}, noticed: noticed})
	}
	learned := field("#learned td + td", "Price")
	for _, id := range []string{"inserted", "swapped", "vanished", "doubled", "bold", "called", "words"} {
		add("", nil, learned, field("#"+id+" td:nth-child(2)", "Price"))
	}
	link := field("td:nth-child(2) a", "Price")
	link.Attribute = "href"
	add("", nil, link, field("#odd td", hostile), field("#odd td:first-child", "prix / été"))
	add("", nil, field(`[role="gridcell"]:nth-child(2)`, "Price"), field(`#indexed [aria-colindex="2"]`, "Price"))
	add("", &recipe.Rows{Selector: "#inserted tr, #swapped tr, #vanished tr"}, field("td:nth-child(2)", "Price"), field("td:first-child", "Old price"))
	// XPath keeps the count in these, so it is right only while they stay in place.
	add("", nil, field("#levels td:nth-child(4)", "Sales / Q1"), field("#detached td:nth-child(3)", "Price"))
	for _, column := range []string{"Price", "Name", "Size", "Stock", "Sales / Q1", "Q1", "Q2", "Sales", "Figures", "Shop"} {
		add("xpath", nil, learned, field("td:nth-child(2)", column))
	}
	add("xpath", &recipe.Rows{Selector: "#spans tr"}, field("td:first-child", "Name"), field("td:nth-child(2)", "Price"), field("td", "Stock"))
	return all
}

// trapSamples are the traps whose markup parsers disagree on.
func trapSamples() []sample {
	trap := func(name, noticed string, rule recipe.Rule) sample {
		r := recipe.Recipe{Fields: []recipe.Field{{Name: "value", Rule: rule}}}
		return sample{page: "../../../testdata/corpus/traps/pages/" + name + "/a.html", recipe: r, noticed: noticed}
	}
	return []sample{
		trap("tag-soup", "", recipe.Rule{Selector: ".swap .what"}),
		trap("implicit-tbody", "", recipe.Rule{Selector: ".tides td:nth-child(2)"}),
		trap("hidden-responsive-copy", "xpath", recipe.Rule{Selector: ".sailing .dest"}),
	}
}
