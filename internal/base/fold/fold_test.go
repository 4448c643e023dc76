package fold_test

import (
	"testing"

	"github.com/cssleuth/cssleuth/internal/base/fold"
)

func TestString(t *testing.T) {
	for typed, shown := range map[string]string{
		"1 299 kr":     "1\u00a0299\u202f KR\n",
		`"it's" 3-4`:   "“it’s” 3–4",
		"caf\u00e9":    "CAFE\u0301",
		"kettle":       "ket\u00adt\u200ble",
		"strasse":      "Straße",
		"οδός":         "ΟΔΌΣ",
		"1/2 fish...":  "½ ﬁsh…",
		"abc 12":       "ＡＢＣ　１２",
		"\u1112\u1161": "하",
		"❤":            "❤\ufe0f",
	} {
		if fold.String(typed) != fold.String(shown) {
			t.Errorf("%q folds to %q, but %q to %q", typed, fold.String(typed), shown, fold.String(shown))
		}
	}
	for a, b := range map[string]string{"cafe": "café", "1.5": "1,5", "-5": "5"} {
		if fold.String(a) == fold.String(b) {
			t.Errorf("%q and %q fold alike", a, b)
		}
	}
}

func TestExact(t *testing.T) {
	if !fold.Exact(" a\u00a0 b\n", "a b") || fold.Exact("a b", "ab") || fold.Exact("a", "A") {
		t.Error("Exact must ignore the kind and amount of white space, and nothing else")
	}
}

func TestFind(t *testing.T) {
	for _, c := range []struct{ text, part, want string }{
		{"Price: 1\u00a0299 KR each", "1 299 kr", "1\u00a0299 KR"},
		{"By “Zoë” today", `"zoë"`, "“Zoë”"},
		{"teapot, TEA", "tea", "TEA"},
		{"$19.99", "19.99", "19.99"},
		{"250g", "250", "250"},
		{"鉄瓶と急須", "急須", "急須"},
		{"\xff tea", "tea", "tea"},
		{"teapot", "pot", ""},
		{"19.99", "19", ""},
		{"19.99", "99", ""},
		{"-5", "5", ""},
		{"Low: −5 °C", "5", ""},
		{"Low: −5 °C", "-5", "−5"},
		{"3-5 days", "5", "5"},
		{"Mug - 5", "5", "5"},
		{"119", "19", ""},
		{"cafe\u0301", "cafe", ""},
		{"tea", " ", ""},
	} {
		start, end, found := fold.Find(c.text, c.part)
		if got := c.text[start:end]; got != c.want || found != (c.want != "") {
			t.Errorf("Find(%q, %q) gives %q, %v, want %q", c.text, c.part, got, found, c.want)
		}
	}
}
