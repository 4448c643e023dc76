package ask

import (
	"strings"
	"testing"
)

func TestJudge(t *testing.T) {
	values := []string{"maker=Acme Works, avg=12.4987, sum=1204.5", `{"sizes":[7,8],"id":9007199254740993}`}
	for text, want := range map[string]string{
		"Acme Works is cheapest, at 12.50.":        "",
		"It's ACME, with 1,204.50 and about 12,5.": "",
		"Sizes are 7 and 8. Overall, it is cheap.": "",
		"The average is 12.49, or 13.":             "made up: 12.49, 13",
		"It is 9007199254740992.":                  "made up: 9007199254740992",
		"Globex is cheapest, at 12.5.":             "names, so they may be made up: Globex",
		"The cheapest maker is Initech.":           "made up: Initech",
		"Globex":                                   "made up: Globex",
	} {
		a := Answer{Question: "Which is cheapest?", Text: text, Queries: []Query{{Values: values}}}
		a.judge()
		if got := strings.Join(a.Warnings, "\n"); (got == "") != (want == "") || !strings.HasSuffix(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
	a := Answer{Text: "2", Queries: []Query{{Query: "/pets", Values: values, Partial: "one page"}}}
	if a.judge(); len(a.Warnings) != 1 || !strings.Contains(a.Warnings[0], "for /pets, one page") {
		t.Errorf("got %q", a.Warnings)
	}
}

func TestVoidValuesAreNoEvidence(t *testing.T) {
	void := Query{Query: "SELECT 'Zed', 42", Values: []string{"'Zed'=Zed, 42=42"}, Void: "no table"}
	a := Answer{Text: "Zed has 42.", Queries: []Query{void}}
	if a.judge(); a.Backed || strings.Join(a.Warnings, "|") != "no query backs this answer: no table" {
		t.Errorf("got %+v", a)
	}
	a = Answer{Text: "Zed has 42.", Queries: []Query{{Values: []string{"n=3"}}, void}}
	if a.judge(); !a.Backed || len(a.Warnings) != 2 {
		t.Errorf("got %+v", a)
	}
}

func TestAMisreadRowIsWarnedOf(t *testing.T) {
	const sorted, unsorted = "SELECT * FROM t ORDER BY number(price)", "SELECT * FROM (SELECT * FROM t ORDER BY name)"
	rows := []string{"name=Mug, maker=Acme, price=£3.20", "name='Mug, tall', maker=Acme, price=£9.00", "name=Urn 9, maker=Bolt, price=£12.40"}
	for _, test := range [][4]string{
		{sorted, "Cheapest?", "The Mug, at £3.20.", ""},
		{sorted, "Cheapest?", "Mug, then Urn 9 by Bolt, of 3; the first is by Acme.", ""},
		{sorted, "Cheapest?", "Mug, tall by Acme.", "Mug, tall, from row 2"},
		{sorted, "Cheapest?", "£9", "9, from row 2"},
		{sorted, "Second cheapest?", "Mug, tall.", ""},
		{sorted, "What does Urn 9 cost?", "Urn 9 costs 12.4.", ""},
		{sorted, "Cheapest?", "The Mug, at £9.00.", "Mug and 9.00, which are from different rows"},
		{"SELECT * FROM t WHERE stock = 0", "Which are sold out?", "Urn 9.", "names 1 of the 3 rows"},
		{"SELECT * FROM t WHERE stock = 0", "Which makers have some sold out?", "Acme and Bolt.", ""},
		{unsorted, "Dearest?", "Urn 9, at £12.40.", ""},
	} {
		a := Answer{Language: "SQL (SQLite)", Question: test[1], Text: test[2], Queries: []Query{{Query: test[0], Values: rows}}}
		a.judge()
		if got := strings.Join(a.Warnings, "|"); (got == "") != (test[3] == "") || !strings.Contains(got, test[3]) {
			t.Errorf("%s: got %q", test, got)
		}
	}
}
