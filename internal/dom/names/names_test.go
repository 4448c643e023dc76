package names

import (
	"slices"
	"strings"
	"testing"
)

func TestClassify(t *testing.T) {
	for want, list := range map[Name]string{
		{Kind: Semantic}:        "price entry-title productName card__title card--featured h1-title category-name größe 価格",
		{Kind: Layout}:          "wrapper inner page-container",
		{Kind: Utility}:         "mt-4 -mx-2 md:mt-2 md:flex hover:bg-red-500 hover:-translate-y-1 gtm_impression w-1/2 w-[3px] col-md-6 text-center clearfix",
		{Kind: Opaque}:          "css-1x2y3z sc-bdVaJa jsx-123456 a3f9c2 x --",
		{Kind: State}:           "active odd first is-open tab-selected",
		{Kind: PerRecord}:       "category-soup tag-vegan 1841",
		{PerRecord, "post-"}:    "post-1841",
		{Hashed, "Card_name__"}: "Card_name__Qw7-z Card_name__3xK9a",
		{Hashed, "PriceLabel-"}: "PriceLabel-sc-1a2b3c",
	} {
		for name := range strings.FieldsSeq(list) {
			if got := Classify(name); got != want {
				t.Errorf("Classify(%q) = %+v, want %+v", name, got, want)
			}
		}
	}
}

func TestAPropertyIsAUtilityOnlyWithAStyleValue(t *testing.T) {
	for want, list := range map[bool]string{
		true: `duration-300 order-2 order-first order-md-1 tracking-wide font-bold font-sans font-weight-bold shadow-lg shadow rounded
			border border-t-2 border-gray-200 border-bottom offset-md-3 gap-4 gap-x-2 line-clamp-2 size-8 margin-top-10 margin-bottom
			bg-white bg-brand bg-slate-50 text-2xl text-red-500 text-brand-500 text-muted p-0.5 mt4 span6 d-none d-md-flex mx-auto w-full
			max-w-prose justify-between items-center align-middle pull-right float-left overflow-hidden cursor-pointer leading-tight
			whitespace-nowrap transition-colors aspect-video no-underline has-text-align-center list-none col-xs-12 flex-col sm:gap-2`,
		false: `duration order-id tracking-number font-name shadow-minister margin border-crossing offset gap line-id size-eu
			order-no order-1841 order-total leading-actor aspect-name transition-date outline ring-size basis float tracking cursor
			top-bar list-price color-name color-id group-id p-name h-card max-age min-bid content-id line-item-2 text-ad padding
			pull-request gap-year duration-label border-control display-name`,
	} {
		for name := range strings.FieldsSeq(list) {
			if got := Classify(name).Kind == Utility; got != want {
				t.Errorf("%q is a utility: got %v, want %v", name, got, want)
			}
		}
	}
}

func TestPatterns(t *testing.T) {
	for _, test := range []struct {
		pattern, css string
		want         bool
	}{
		{"data-testid", `li [data-testid^="price-"]`, true},
		{"[data-*]", `li:not([data-ad])`, true},
		{".price", `[class="big price"]`, true},
		{"price", `#price`, true},
		{".css-*", `div:has(> .css-1x2y)`, true},
		{"id", `#main p`, true},
		{"#price", `.price`, false},
		{".price", `.price-old`, false},
		{"span", `span`, false},
	} {
		if err := CheckPattern(test.pattern); err != nil {
			t.Error(err)
		}
		if got := TestedBy(test.css, []string{test.pattern}) != ""; got != test.want {
			t.Errorf("%s tests for %s: got %v, want %v", test.css, test.pattern, got, test.want)
		}
	}
	for _, pattern := range []string{"", ".", "[]", "a b", "a,b", "[rel=next]", "div.price", "[rel", ":nth-child", "a\x1b"} {
		if CheckPattern(pattern) == nil {
			t.Errorf("%q was taken for a pattern", pattern)
		}
	}
}

func TestClassifyTakesScraps(t *testing.T) {
	for _, name := range []string{"", "-", ":", "m-", "__", "\xff"} {
		if got := Classify(name); got.Kind == Semantic || got.Stem != "" {
			t.Errorf("Classify(%q) = %+v, want a name that says nothing", name, got)
		}
	}
}

func TestWords(t *testing.T) {
	for name, want := range map[string]string{
		"productName":   "product name",
		"card__title-2": "card title 2",
		"h1Title":       "h 1 title",
		"Crème brûlée":  "crème brûlée",
		"--":            "",
	} {
		if got := Words(name); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("Words(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestSpells(t *testing.T) {
	for _, test := range []struct {
		literal, value string
		want           bool
	}{
		{"/recipes/creme-brulee", "Crème brûlée", true},
		{"cooks-urn", "Cook’s urn", true},
		{"how-to-boil-water", "How to boil water in a kettle", true},
		{"kettle-steel", "Steel kettle", false},
		{"teapot", "Tea", false},
		{"xl", "XL", true},
		{"col-4", "4", false},
	} {
		if got := Spells(test.literal, test.value); got != test.want {
			t.Errorf("Spells(%q, %q) = %v, want %v", test.literal, test.value, got, test.want)
		}
	}
}

func TestWordLists(t *testing.T) {
	for _, test := range []struct {
		is      func(string) bool
		yes, no string
	}{
		{Aside, "sidebar", "article"},
		{Aside, "sponsored", "price"},
		{Advert, "ad", "nav"},
		{Vocabulary, "rel", "href"},
		{Vocabulary, "data-testid", "title"},
		{TestID, "data-qa", "data-id"},
	} {
		if !test.is(test.yes) || test.is(test.no) {
			t.Errorf("want %q in the list and %q not", test.yes, test.no)
		}
	}
}
