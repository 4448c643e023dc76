package typed

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"pgregory.net/rapid"

	"github.com/cssleuth/cssleuth/internal/testkit/property"
)

func TestOneNumber(t *testing.T) {
	for text, want := range map[string]any{
		"1,204.50": 1204.5, "1.204,50 €": 1204.5, "1\u202f204,5": 1204.5, "CHF 1’204.50": 1204.5, "₹1,20,400": 120400.0, "١٬٢٠٤٫٥": 1204.5, "１２円": 12.0,
		"0.204": 0.204, "1204.500": 1204.5, "1.204.000": 1204000.0, "$.99": 0.99, "Rs.99": 99.0, "Rp 169.000": 169000.0, "$1,204": 1204.0,
		"−5": -5.0, "-$5": -5.0, "$-5": -5.0, "($5.00)": -5.0, "(12)": 12.0, "Kettle - 5": 5.0, "Price-$5": 5.0, "105,–": 105.0, "15%": 15.0, "Free": 0.0,
		"35€ 99": 35.99, "$35 .99": 35.99, "$5 per 100 g": 5.0, "25 m2": 25.0, "25 m²": 25.0, "1.5e-3": 0.0015,
		"1.2k": 1200.0, "£5m": 5e6, "5 m": 5.0, "1,5 Mio. €": 1.5e6, "2.5万円": 25000.0, "2700K": 2700.0,
		"1.204": nil, "1,204 kg": nil, "$3.459": nil, "1,459 €": nil, "KWD 1.250": nil, "1.2.10": nil, "12,34,5": nil, "$10 - $20": nil, "10-20 €": nil,
		"Was $20 now $15": nil, "4 out of 5": nil, "2 50": nil, "AB-123": nil, "1½": nil, "<5": nil, "100+": nil, "5.00-": nil, "3M": nil, "5 mil": nil,
		"(4.5)": nil, "12345678901234567": nil, "1e999": nil, "2020-03-04": nil, "soon": nil,
	} {
		values, doubt := Column{Type: Number, Texts: []string{text}}.Reader().Values()
		if values[0] != want || (doubt != "") != (want == nil) {
			t.Errorf("%q is %v (%s), want %v", text, values[0], doubt, want)
		}
	}
}

func TestColumns(t *testing.T) {
	for _, test := range []struct {
		kind, format, language, texts string
		want                          []any
		learned, doubt                string
	}{
		{Number, "", "", "1.204|3,5|-|n/a", []any{1204.0, 3.5, nil, nil}, "1.234,5", ""},
		{Number, "", "de", "1.204|3.5", []any{1.204, 3.5}, "1,234.5", ""},
		{Number, "", "de", "1.204", []any{1204.0}, "1.234,5", ""},
		{Number, "", "de-CH", "1.204", []any{1.204}, "1,234.5", ""},
		{Number, "", "de", "7", []any{7.0}, "", ""},
		{Number, "", "xx", "1.204|7", []any{nil, 7.0}, "", "give the field the format"},
		{Number, "1 234,5", "en", "1.204", []any{1204.0}, "1 234,5", ""},
		{Number, "1,234.5", "", "1.204|3,5", []any{nil, nil}, "1,234.5", "2 values"},
		{Number, "1,234.5", "", "3,5", []any{nil}, "1,234.5", "contradicts"},
		{Number, "", "", "1.5|2.5|3,5", []any{1.5, 2.5, nil}, "", "other values"},
		{Number, "", "", "(1.5)|2.5", []any{-1.5, 2.5}, "1,234.5", ""},
		{Integer, "", "", "1.204|9007199254740993", []any{int64(1204), int64(9007199254740993)}, "1.234,5", ""},
		{Integer, "", "", "2.0|2.5", []any{int64(2), nil}, "1,234.5", "no whole number"},
		{Money, "", "en", "$5|NZD $6|7 zł|£8|9", []any{Amount{5, "$"}, Amount{6, "NZD"}, Amount{7, "PLN"}, Amount{8, "GBP"}, Amount{9, ""}}, "", ""},
		{Money, "", "en-CA", "$5", []any{Amount{5, "CAD"}}, "", ""},
		{Money, "", "sv", "5 kr", []any{Amount{5, "SEK"}}, "", ""},
		{Money, "USD", "en-CA", "$5|6|7 €", []any{Amount{5, "USD"}, Amount{6, "USD"}, Amount{7, "EUR"}}, "USD", ""},
		{Money, "", "de", "1,459 €", []any{Amount{1.459, "EUR"}}, "1.234,5", ""},
		{Money, "", "en", "€1.299", []any{nil}, "", "nothing settles"},
		{Money, "", "", "20%", []any{nil}, "", "percentage"},
		{Boolean, "", "", "True|Nein|✔️|—|maybe", []any{true, false, true, nil, nil}, "", "maybe"},
		{Boolean, "In stock/-", "", "in stock|-", []any{true, false}, "In stock/-", ""},
		{Date, "", "", "2020-03-04|n/a", []any{"2020-03-04", nil}, "", ""},
	} {
		reader := Column{Type: test.kind, Format: test.format, Language: test.language, Texts: strings.Split(test.texts, "|")}.Reader()
		got, doubt := reader.Values()
		if !reflect.DeepEqual(got, test.want) || reader.Format != test.learned || !strings.Contains(doubt, test.doubt) || (doubt == "") != (test.doubt == "") {
			t.Errorf("%+v\n gave %v in the format %q; %s", test, got, reader.Format, doubt)
		}
	}
}

func TestPropose(t *testing.T) {
	for texts, want := range map[string]string{
		"1|20|-": Integer, "1,204|3,000,000": Integer, "1|2.5": Number, "1.204": Number, "5%": Integer, "£4|£5.50": Money, "Yes|no": Boolean, "2020-03-04": Date,
		"007|12": "", "+44 20 7946 0958": "", "555-0100": "", "612 345 678": "", "4006381333931": "", "0.12345678901234567": "",
		"K1": "", "Kettle 2": "", "£4|5": "", "-": "", "1.2.10": "",
	} {
		if got := (Column{Texts: strings.Split(texts, "|")}).Propose("value"); got != want {
			t.Errorf("%s is proposed as %q, want %q", texts, got, want)
		}
	}
	if got := (Column{Texts: []string{"90210"}}).Propose("zip_code"); got != "" {
		t.Errorf("a zip code is proposed as %s", got)
	}
}

func TestCheck(t *testing.T) {
	for _, bad := range [][2]string{{"float", ""}, {"", "dmy"}, {Number, "1.234"}, {Number, "a.5"}, {Number, "USD"}, {Money, "ZZZ"}, {Date, "%d"}, {Boolean, "yes"}} {
		if Check(bad[0], bad[1]) == nil {
			t.Errorf("%q passes", bad)
		}
	}
}

func TestWhatCLDRWritesIsReadBack(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom(strings.Fields("en en-IN de de-CH de-AT fr es es-MX pt pt-PT ru sv ar fa hi bn ja tr")).Draw(t, "language")
		want := float64(rapid.Int64Range(-1e12, 1e12).Draw(t, "thousandths")) / 1000
		text := message.NewPrinter(language.Make(name)).Sprintf("%.3f", want)
		if got := (Column{Type: Number, Language: name, Texts: []string{text}}).Reader().Value(text); got != want {
			t.Fatalf("%q is %v, want %v", text, got, want)
		}
	})
}
