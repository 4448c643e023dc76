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
