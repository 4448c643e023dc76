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
		{Kind: Utility}:         "mt-4 -mx-2 md:mt-2 md:flex hover:bg-red-500 w-1/2 w-[3px] col-md-6 text-center clearfix",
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
