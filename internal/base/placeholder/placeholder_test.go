package placeholder

import "testing"

func TestValuesStayText(t *testing.T) {
	selector := func(css string, values map[string]string) (string, error) { return Selector(css, values), nil }
	for _, c := range []struct {
		fill              func(string, map[string]string) (string, error)
		text, value, want string // want is "" where the value is refused
	}{
		{Text, "a {{ v }} {{v}} {{}}", "{{v}}", "a {{v}} {{v}} {{}}"},
		{Text, "{{other}}", "x", ""},
		{Label, "Order {{v}}", " ", ""},
		{Address, "https://a.example/{{v}}/?q={{v}}#{{v}}", "a/b &?#é", "https://a.example/a%2Fb%20%26%3F%23%C3%A9/?q=a%2Fb%20%26%3F%23%C3%A9#a%2Fb%20%26%3F%23%C3%A9"},
		{Address, "https://a.example/x/{{v}}/", "..", ""},
		{Address, "https://a.example/?q={{v}}", "", "https://a.example/?q="},
		{Address, "https://{{v}}.a.example/", "eu-1", "https://eu-1.a.example/"},
		{Address, "https://{{v}}.a.example/", "b.example/", ""},
		{Address, "https://a.example{{v}}", ".b.example", ""},
		{Address, "https://{{v}}/", "b.example", "https://b.example/"},
		{selector, `a[title="Edit {{v}}"]`, `x"],a`, `a[title="Edit x\22 \5d \2c a"]`},
		{selector, "#row-{{v}}-{{v}} a", "7", `#row-\37 -\37  a`},
		{selector, "li:nth-child({{v}})", "3", "li:nth-child(3)"},
		{selector, "{{v}}", "button", ""},
		{selector, `a[id="x"] {{v}}`, "b", ""},
	} {
		got, err := c.fill(c.text, map[string]string{"v": c.value})
		if got != c.want {
			t.Errorf("%s with %q gives %q, %v; want %q", c.text, c.value, got, err, c.want)
		}
	}
}
