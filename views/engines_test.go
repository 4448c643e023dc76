package views

import (
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

const (
	unparsed = "cascadia cannot parse it"
	differs  = "cascadia matches"
	costly   = "too costly for cascadia"
)

// expectEngines expects both views to give the elements with these titles, and
// a note on goquery that holds note, or none.
func expectEngines(t *testing.T, p *page.Page, css, titles, note string) {
	t.Helper()
	want := strings.Fields(titles)
	if view, err := Select(p, css, 1, 0); err != nil || view.Count != len(want) {
		t.Fatalf("Select has %d matches, %v; want %d", view.Count, err, len(want))
	}
	var pointed []*html.Node
	for _, title := range want {
		nodes, _ := p.Select("[title=" + title + "]")
		pointed = append(pointed, nodes...)
	}
	verdict := expectVerdict(t, recipe.Goal{Samples: []recipe.Sample{{Page: p, Pointed: pointed}}}, recipe.Rule{Selector: css, Attribute: "title"})
	if got := strings.Join(verdict.Values, " "); got != titles {
		t.Errorf("Values = %q, want %q", got, titles)
	}
	if (len(verdict.Notes) == 0) != (note == "") || !strings.Contains(verdict.Render(DefaultBudget), note) {
		t.Errorf("Notes = %q, want %q", verdict.Notes, note)
	}
}

func TestViewsGiveTheBrowsersAnswerWhereCascadiaDiffers(t *testing.T) {
	const (
		doctype = "<!doctype html>"
		parts   = doctype + `<div title=d><section title=s><h2 title=h></h2><p title=a class=x> </p><p title=b></p><p title=c class=x>Mug</p></section></div>`
		svg     = doctype + `<svg title=s viewBox="0 0 1 1"><linearGradient title=g /><clipPath title=c /><foreignObject title=f /><a title=x xlink:href=#x /></svg><a title=a href=/ rel=NoFollow></a>`
		form    = doctype + `<input title=i type=TEXT required><select title=s><option title=o><option title=p></select>`
		cased   = `<p title=a class=Foo id=d1><p title=b class=foo>`
		inert   = doctype + `<p title=a></p><template><p title=t class=t></p></template><b title=b></b>`
		shadow  = doctype + `<div><template shadowrootmode=open><i></i></template><p title=a></p><p title=b></p></div>`
	)
	deep := doctype + "<b title=b></b>" + strings.Repeat("<div>", 40)
	wide := doctype + "<b title=b></b><ul>" + strings.Repeat("<li>", 5000)
	for _, c := range []struct{ source, css, titles, note string }{
		{parts, "section > .x", "a c", ""},
		{parts, "section:has(p) > :not(h2, .x)", "b", ""},
		{parts, "div:has(section p)", "d", ""},
		{parts, ":is(h2, .x)", "h a c", unparsed},
		{parts, ":where(h2)", "h", unparsed},
		{parts, ":scope h2", "h", unparsed},
		{parts, ":nth-child(2 of .x)", "c", unparsed},
		{parts, ":has(> p)", "s", unparsed},
		{parts, ":has(+ p)", "h a b", unparsed},
		{parts, ":has(~ .x)", "h a b", unparsed},
		{parts, "h2, section:has(div p)", "h", "cascadia matches 2 where a browser matches 1"},
		{parts, "p:empty", "b", differs},
		{parts, `h2, [class^=""]`, "h", differs},
		{parts, "p/**/.x", "a c", "comment"},
		{form, ":required", "i", unparsed},
		{form, "[type=text]", "i", differs},
		{form, "[type=text i]", "i", ""},
		{form, ":checked", "o", differs},
		{svg, ":any-link", "x a", unparsed},
		{svg, "linearGradient, clipPath, foreignObject", "g c f", differs},
		{svg, "[viewBox]", "s", differs},
		{svg, "svg > a", "x", ""},
		{svg, "[href]", "a", differs},
		{svg, "[rel=nofollow]", "a", differs},
		{cased, ".foo", "a b", differs},
		{cased, "#D1", "a", differs},
		{cased, "#d1", "a", ""},
		{doctype + cased, ".foo", "b", ""},
		{inert, "p", "a", differs},
		{inert, "p:not(.t), b", "a b", ""},
		{shadow, "p:nth-child(2)", "b", "other elements"},
		{shadow, "p + p", "b", ""},
		{deep, "b, p div div div div div div div div", "b", costly},
		{wide, "b, h2 ~ li", "b", costly},
		{wide, "b, li:nth-child(2n) a", "b", ""},
		{wide, "b, li:nth-child(2n).x", "b", costly},
		{doctype + "<b title=b></b>" + strings.Repeat("<div>", 600), "b", "b", "more than 512 deep"},
		// Extensions are cascadia's own, and are not called standard.
		{doctype + `<p title=a id=123>`, "#123", "a", ""},
		{parts, "div:has(section:has(p))", "d", ""},
		{parts, "p[class!=x]", "b", ""},
		{parts, "[title#=^[ab]$]", "a b", ""},
		{form, ":input", "i s", ""},
		{parts, ":haschild(p)", "s", ""},
		{parts, "section :contains(MUG)", "c", ""},
		{parts, ":containsOwn(mug)", "c", ""},
		{parts, "p:matches(^M)", "c", ""},
	} {
		t.Run(c.css, func(t *testing.T) {
			p, err := page.Parse([]byte(c.source), page.Origin{})
			if err != nil {
				t.Fatal(err)
			}
			expectEngines(t, p, c.css, c.titles, c.note)
			if c.note != "" && c.note != differs || strings.Contains(c.css, "section :contains") {
				return // cascadia also matches text nodes with a bare :contains
			}
			doc, err := goquery.NewDocumentFromReader(strings.NewReader(c.source))
			if err != nil {
				t.Fatal(err)
			}
			got := strings.Join(doc.Find(c.css).Map(func(_ int, s *goquery.Selection) string { return s.AttrOr("title", "?") }), " ")
			if (got == c.titles) != (c.note == "") {
				t.Errorf("goquery itself gives %q, yet the note is %q", got, c.note)
			}
		})
	}
}

func TestViewsRefuseWhatNeitherEngineEvaluates(t *testing.T) {
	goal := kettleGoal(t, recipe.Goal{}, "Kettles")
	for _, css := range []string{"h1:defined", "svg|a", "h1.md:flex", "h1:first"} {
		_, selectErr := Select(goal.Samples[0].Page, css, 1, 0)
		if _, err := Validate(goal, recipe.Rule{Selector: css}); err == nil || selectErr == nil {
			t.Errorf("%s: Select gives %v and Validate %v; want errors", css, selectErr, err)
		}
	}
}

func TestValidateProvesARenderedPageAsItsHTMLParses(t *testing.T) {
	root, err := html.Parse(strings.NewReader(`<!doctype html><p><span title=a></span></p><b title=b></b>`))
	if err != nil {
		t.Fatal(err)
	}
	span := goquery.NewDocumentFromNode(root).Find("span").Get(0)
	span.Data, span.DataAtom = "div", 0 // only a script can put a div in a p
	p := page.FromCapture(root, page.Capture{})
	expectEngines(t, p, "p > div", "a", "cascadia matches 0 where a browser matches 1")
	expectEngines(t, p, "div, b", "a b", "")
}
