package shape

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cssleuth/cssleuth/internal/testkit/property"
)

func TestOutlineAndSort(t *testing.T) {
	for _, test := range []struct {
		value, outline string
		sort           Sort
	}{
		{"", "", Text},
		{"Apr 18, 2020", "a9,9", Figure},
		{"£1,024.50", "£9,9.9", Number},
		{"١٢٣", "9", Number},
		{"Crème brûlée", "a", Text},
		{"Serves 4 hungry people", "a9a", Text},
		{"/p/12", "/a/9", Link},
		{"https://shop.example", "a:/a.a", Link},
	} {
		if outline, sort := Of(test.value), SortOf(test.value); outline != test.outline || sort != test.sort {
			t.Errorf("%q is %q, %s; want %q, %s", test.value, outline, sort, test.outline, test.sort)
		}
	}
}

func TestSameAmount(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want bool
	}{
		{"£1,024.50", "1 024,5 EUR", true},
		{"1.299", "1299", true},
		{"1.299", "1,299", true},
		{"12.99", "1299", false},
		{"£4", "£5", false},
		{"free", "free", false},
		{"2 for 5", "25", false},
	} {
		if SameAmount(test.a, test.b) != test.want || SameAmount(test.b, test.a) != test.want {
			t.Errorf("%q and %q: want %t", test.a, test.b, test.want)
		}
	}
}

func TestGist(t *testing.T) {
	for text, want := range map[string]string{"<b>Tin</b> Mug!": "tinmug", "ＴＩＮ": "tin", "1 < 2": "12", "a <b": "ab", "—": ""} {
		if got := Gist(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestOverlap(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want float64
	}{{"tin mug", "mug tin tin", 1}, {"tin mug", "tin jug", 0.5}, {"tin", "oak", 0}, {"", "", 0}} {
		if got := Overlap(Words(test.a), Words(test.b)); got != test.want {
			t.Errorf("%q and %q overlap by %v, want %v", test.a, test.b, got, test.want)
		}
	}
}

func TestLooks(t *testing.T) {
	looks := Learn([]string{"From $9", "From $1,200"})
	for _, test := range []struct {
		value       string
		odd, echoes bool
	}{{"From $35.50", false, true}, {"Sold out", true, false}, {"4 reviews", true, false}} {
		if odd, echoes := looks.Oddness(test.value) >= Unlike, looks.Echoes(test.value); odd != test.odd || echoes != test.echoes {
			t.Errorf("%q: odd %t, echoes %t", test.value, odd, echoes)
		}
	}
}

func TestTemplates(t *testing.T) {
	for _, test := range []struct{ examples, values, template, off string }{
		{"$5|$1,299.00", "$5|$7.50|Sold out", "$9", ""},
		{"$5|$6", "$5|4 stars", "$9", "4 stars"},
		{"$5|$6", "$5|$8 $6", "$9", "$8 $6"},
		{"$5|6 kg", "$5|4 stars", "", ""},
		{"Tea|Jam", "Tea|4 stars", "", ""},
	} {
		values := strings.Split(test.values, "|")
		form := SharedTemplate(strings.Split(test.examples, "|"), values)
		if off := OffTemplate(form, values); form != test.template || off != test.off {
			t.Errorf("%+v: got %q and %q", test, form, off)
		}
	}
}

func TestExamplesAreNeverOdd(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.OneOf(rapid.String(), rapid.StringMatching("(From )?£[0-9]{1,4}")), 1, 5).Draw(t, "values")
		for _, value := range values {
			if oddness := Learn(values).Oddness(value); oddness != 0 {
				t.Fatalf("%q has the oddness %v", value, oddness)
			}
		}
	})
}

func TestAmountIgnoresNotation(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		thousands, units, cents := rapid.IntRange(1, 999).Draw(t, "thousands"), rapid.IntRange(0, 999).Draw(t, "units"), rapid.IntRange(0, 98).Draw(t, "cents")
		notations := rapid.SampledFrom([]string{"£%d,%03d.%02d", "%d.%03d,%02d €", "%d %03d,%02d EUR", "CHF %d'%03d.%02d", "%d%03d.%02d"})
		a, other := fmt.Sprintf(notations.Draw(t, "a"), thousands, units, cents), notations.Draw(t, "b")
		if same, more := fmt.Sprintf(other, thousands, units, cents), fmt.Sprintf(other, thousands, units, cents+1); !SameAmount(a, same) || SameAmount(a, more) {
			t.Fatalf("%q should equal %q and not %q", a, same, more)
		}
	})
}
