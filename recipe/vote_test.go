package recipe_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/recipe"
)

// recipeOf returns a recipe whose one field has the selector .v and some more keys.
func recipeOf(t *testing.T, rows, keys string) *recipe.Recipe {
	t.Helper()
	r, err := recipe.Parse([]byte("version: 1\n" + rows + "\nfields: {value: {selector: .v, " + keys + "}}"))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestVote(t *testing.T) {
	const (
		two     = "witnesses: [{selector: .a}, {selector: .b}]"
		checked = "cross_check: [{selector: meta, attribute: content}]"
		guess   = "confidence: 0.2, remembered: {values: [Ann], title: Home}, "
		rows    = "rows: {selector: li}"
	)
	for _, c := range []struct{ name, rows, keys, page, doubt string }{
		{name: "all abstain", keys: two, page: `<p class=v>Ann`},
		{name: "one dissents", keys: two, page: `<p class=v>Ann<p class=b>Bo`, doubt: `has "Ann", but its witness .b gives "Bo"`},
		{name: "a tie", keys: two, page: `<p class="v b">Ann<p class=a>Bo`},
		{name: "folded, as sets", keys: two, page: `<p class=v>Ann<p class=v>Bo<p class=a>BO<p class=a>ann<p class=a>Bo`},
		{name: "one value among others", keys: two, page: `<p class="v a">Ann<p class=a>Bo`},
		{name: "a list cut to one", keys: two + ", profile: {count: [3, 3]}", page: `<p class="v a">Ann<p class=a>Bo`, doubt: `lacks "Bo"`},
		{name: "a longer list", keys: two, page: `<p class="v a">Ann<p class=v>Bo`, doubt: `has "Bo", but its witness .a gives only "Ann"`},
		{name: "cross-check outvoted", keys: two + ", " + checked, page: `<meta content=Bo><p class="v a b">Ann`},
		{name: "cross-check outnumbered", keys: two + ", " + checked, page: `<meta content=Ann><p class=v>Ann<p class="a b">Bo`, doubt: `.b gives "Bo"`},
		{name: "cross-check tips it", keys: two + ", " + checked, page: `<meta content=Bo><p class="v a">Ann<p class=b>Bo`, doubt: `says "Bo"`},
		{name: "absent, witnesses agree", keys: two, page: `<p class="a b">Bo`, doubt: `witnesses give "Bo"`},
		{name: "absent, witnesses differ", keys: two, page: `<p class=a>Bo<p class=b>Cy`},
		{name: "absent, cross-check differs", keys: two + ", " + checked, page: `<meta content=Cy><p class=a>Bo`},
		{name: "absent, but stated", keys: "confidence: 0.9, " + checked, page: `<meta content=Bo>`, doubt: `give "Bo"`},
		{name: "absent, without the new keys", keys: checked, page: `<meta content=Bo>`},
		{name: "optional, another thing in its place", keys: two + ", optional: true, profile: {shape: [number]}", page: `<p class=a>Red`},
		{name: "a bare guess", keys: guess + two, page: `<title>Home</title><p class=v>Bo`, doubt: "guess, of confidence 0.20"},
		{name: "a guess on its own page", keys: guess + two, page: `<title>Home</title><p class=v>Ann`},
		{name: "a guess under another title", keys: guess + two, page: `<title>Away</title><p class=v>Ann`, doubt: "guess"},
		{name: "a guess with the last witness", keys: guess + two, page: `<p class="v b">Bo`},
		{name: "a guess with the cross-check", keys: guess + checked, page: `<meta content=Bo><p class=v>Bo`},
		{name: "a guess among others", keys: guess + two, page: `<p class="v a">Bo<p class=a>Cy`, doubt: "guess"},
		{name: "just sure enough", keys: "confidence: 0.5", page: `<p class=v>Bo`},
		{name: "outside the rows", rows: rows, keys: two, page: `<p class=a>Ad</p><li><p class="v a">Ann<li><p class="v a">Bo`},
		{name: "inside the rows", rows: rows, keys: two, page: `<li><p class="v a">Ann<li><p class=a>Bo<li><p class="v a">Cy`, doubt: `lacks "Bo"`},
		{name: "a field of the page", rows: rows, keys: two + ", page: true", page: `<p class=v>Ann<p class=a>Bo</p><li>`, doubt: `gives "Bo"`},
		{
			name: "in a shadow root", keys: "witnesses: [{selector: b, within: [x-card]}]",
			page: `<p class=v>Ann</p><x-card><template shadowrootmode=open><b>Bo</b></template></x-card>`, doubt: `gives "Bo"`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			r, p := recipeOf(t, c.rows, c.keys), pageOf(t, c.page)
			found, err := r.Apply(p)
			if err != nil {
				t.Fatal(err)
			}
			got := strings.Join(r.Doubts(r.Fields[0], p, found.Fields["value"]), "; ")
			if (got == "") != (c.doubt == "") || !strings.Contains(got, c.doubt) {
				t.Errorf("got %q, want %q", got, c.doubt)
			}
		})
	}
}

func TestLearnKeepsOnlyProvenWitnesses(t *testing.T) {
	field := recipeOf(t, "", "witnesses: [{selector: .v}, {selector: .right}, {selector: .wrong}, {selector: .mute}, {selector: .eager}]").Fields[0]
	err := field.Learn([]recipe.Sample{
		{Page: pageOf(t, `<meta name=author content="Ann Lee"><p class="v right wrong eager">Ann Lee`)},
		{Page: pageOf(t, `<p class=v>Bo Chen<p class=wrong>Cy`)},
		{Page: pageOf(t, `<meta name=author content=Staff><p class=eager>None`)},
	})
	if err != nil || !slices.Equal(field.Witnesses, []recipe.Rule{{Selector: ".right"}}) || field.CrossCheck != nil {
		t.Errorf("got %v and %v, %v", field.Witnesses, field.CrossCheck, err)
	}
}

func TestTheFirstRuleThatFindsSomethingServes(t *testing.T) {
	const keys = "otherwise: [{selector: i, attribute: title}, {selector: b}]"
	for _, c := range []struct {
		rows, page string
		want       []string
	}{
		{"", `<b>3</b><i title=2></i><p class=v>1`, []string{"1"}},
		{"", `<b>3</b><i title=2></i><p class=v>`, []string{"2"}},
		{"", `<b>3</b><b>4</b><i></i>`, []string{"3", "4"}},
		{"", `<p>`, []string{}},
		{"rows: {selector: li}", `<p class=v>1</p><li><b>3</b><li><b>4</b>`, []string{"3", "4"}},
	} {
		found, err := recipeOf(t, c.rows, keys).Apply(pageOf(t, c.page))
		if err != nil {
			t.Fatal(err)
		}
		if got := recipe.Values(found.Fields["value"]); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.page, got, c.want)
		}
		for i, record := range found.Records {
			if got := record["value"]; got == nil || *got != c.want[i] {
				t.Errorf("%s: record %d lacks %q", c.page, i, c.want[i])
			}
		}
	}
}

func TestFurtherRulesAreSaved(t *testing.T) {
	const want = `version: 1
fields:
  value:
    selector: '.v'
    otherwise:
      - selector: 'data'
        attribute: value
    confidence: 0.87
    witnesses:
      - {selector: 'dt:contains("Price") + dd', after: ': '}
      - {selector: 'b', within: ['x-card']}
`
	r, err := recipe.Parse([]byte(want))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := r.Marshal(); err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
	data, _ := r.MarshalJSON()
	if back, err := recipe.Parse(data); err != nil || !reflect.DeepEqual(back, r) {
		t.Errorf("%s gives %+v, %v", data, back, err)
	}
	for _, edit := range [][3]string{
		{"0.87", "87", "line 8: field \"value\": confidence is 87"}, {"0.87", ".nan", "from 0 to 1"}, {"0.87", "high", "a number"},
		{"'b'", "'b >'", "witnesses"}, {"'data'", "''", "otherwise: the rule has no selector"},
	} {
		if _, err := recipe.Parse([]byte(strings.Replace(want, edit[0], edit[1], 1))); err == nil || !strings.Contains(err.Error(), edit[2]) {
			t.Errorf("%s: got %v, want %q", edit[1], err, edit[2])
		}
	}
}
