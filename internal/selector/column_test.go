package selector

import "testing"

func TestAnyColumn(t *testing.T) {
	for _, c := range []struct {
		css, loose string
		counts     bool
	}{
		{"tr:nth-child(2)>td.a:nth-child(3) a:first-child", "tr:nth-child(2) > td.a a:first-child", true},
		{`th:contains("Oak") + td`, `th:contains("Oak") ~ td`, true},
		{`[aria-colindex="2"], td.price`, "*, td.price", true},
		{"td.price", "td.price", false},
		{"td:first-child + .price", "", false},
		{"td:last-child, li", "", true},
	} {
		parsed, err := Parse(c.css)
		if err != nil {
			t.Fatal(err)
		}
		if loose, counts := parsed.AnyColumn(), parsed.CountsColumns(); loose != c.loose || counts != c.counts {
			t.Errorf("%s gives %q, %v", c.css, loose, counts)
		}
	}
}
