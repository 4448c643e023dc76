package browser_test

import (
	"context"
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

func innerOf(t *testing.T, p *page.Page, host string) *page.Page {
	t.Helper()
	found, _ := p.Select(host)
	if len(found) != 1 || maps.Collect(p.Inner())[found[0]] == nil {
		t.Fatalf("%s has no inner page", host)
	}
	return maps.Collect(p.Inner())[found[0]]
}

func TestCaptureKeepsScopesApart(t *testing.T) {
	t.Parallel()
	other := serve(t, "<li>other")
	p, _ := load(t, browser.Request{URL: serve(t, `<!doctype html>
		<div id=host><b slot=two>1</b><b slot=none>2</b><b slot=one>3</b></div>
		<div id=declared><template shadowrootmode=closed><i>declared</i></template></div>
		<iframe id=same src=/list></iframe><iframe id=port src=`+other+`></iframe>
		<iframe id=inline srcdoc="<script>setTimeout(() => document.body.innerHTML = '<li>inline', 900)</script>"></iframe>
		<script>
			const root = host.attachShadow({mode: "open"});
			root.innerHTML = "<i>open</i><slot name=one></slot><slot name=two></slot><p></p>";
			root.lastChild.attachShadow({mode: "closed"}).innerHTML = "<i>nested</i>";
			let deep = document.body;
			for (let i = 0; i < 600; i++) deep = deep.appendChild(document.createElement("span"));
			deep.id = "deep";
			deep.attachShadow({mode: "closed"}).innerHTML = "<i>deep</i>";
		</script>`)})
	expect(t, p, "#host > b", "1 2 3")
	expect(t, p, "i, li", "")
	expect(t, innerOf(t, p, "#host"), "i, b", "open")
	expect(t, innerOf(t, innerOf(t, p, "#host"), "p"), "i", "nested")
	expect(t, innerOf(t, p, "#declared"), "i", "declared")
	expect(t, innerOf(t, p, "#deep"), "i", "deep")
	expect(t, innerOf(t, p, "#same"), "li", "a b")
	expect(t, innerOf(t, p, "#port"), "li", "other")
	expect(t, innerOf(t, p, "#inline"), "li", "inline")
}

func TestCaptureKeepsWhatScriptsBuilt(t *testing.T) {
	t.Parallel()
	p, _ := load(t, browser.Request{URL: serve(t, `<!doctype html><table></table>
		<form><input name=lastChild><input name=attributes><b>form</b></form><script>
		const row = document.querySelector("table").appendChild(document.createElement("tr"));
		row.append("in", "", "pieces");
		JSON.stringify = Array.from = null;
		</script>`)})
	expect(t, p, "table > tr, form > b", "inpieces form")
	if rows, _ := p.Select("tr"); rows[0].FirstChild.Data != "inpieces" {
		t.Errorf("the first text node is %q", rows[0].FirstChild.Data)
	}
}

func TestCaptureKnowsWhatIsHidden(t *testing.T) {
	t.Parallel()
	p, _ := load(t, browser.Request{URL: serve(t, `<!doctype html><style>.gone { display: none }</style>
		<p class=gone title=hidden>none</p>
		<p style="visibility: hidden" title=hidden>invisible</p>
		<p style="visibility: hidden" title=shown><b style="visibility: visible">child</b></p>
		<details><summary title=shown>summary</summary><p title=hidden>closed</p></details>
		<p style="display: contents" title=shown>contents</p>
		<select><option>first<option title=shown>option</select>
		<div style="margin-top: 9000px; content-visibility: auto"><p title=shown>far</p></div>`)})
	marked, _ := p.Select("[title]")
	if len(marked) != 8 {
		t.Fatalf("found %d marked elements, want 8", len(marked))
	}
	for _, n := range marked {
		if want := page.Attr(n, "title"); p.Hides(n) != (want == "hidden") {
			t.Errorf("%q should be %s", page.Text(n), want)
		}
	}
}

func TestVerify(t *testing.T) {
	t.Parallel()
	var kept *browser.Tab
	done := errors.New("done")
	_, err := chromium(t).Load(t.Context(), browser.Request{
		URL: serve(t, `<p class=Quirk id=clock></p><svg><linearGradient/></svg><input id=one type=checkbox checked><input id=two type=checkbox>
			<script>one.checked = false; two.checked = true; setInterval(() => clock.innerHTML = "<b>" + Date.now(), 5)</script>`),
		Inspect: func(ctx context.Context, tab *browser.Tab) error {
			kept = tab
			for css, want := range map[string]error{
				"*": nil, ".quirk > b": nil, "linearGradient": nil, `[title="');\"<"]`: nil,
				"input:checked":   nil, // the copy has the boxes as the script left them
				`p:contains("1")`: browser.ErrMismatch,
			} {
				if err := tab.Verify(ctx, css); !errors.Is(err, want) {
					t.Errorf("%s: got %v, want %v", css, err, want)
				}
			}
			return done
		},
	})
	if !errors.Is(err, done) {
		t.Fatalf("got %v, want Inspect's error", err)
	}
	if err := kept.Verify(t.Context(), "p"); !errors.Is(err, browser.ErrClosed) {
		t.Errorf("after Load: got %v, want ErrClosed", err)
	}
}

func TestCaptureKeepsWhatIsSeen(t *testing.T) {
	t.Parallel()
	captured, _ := load(t, browser.Request{URL: serve(t, `<!doctype html><style>.was { text-decoration: line-through }</style>
		<input id=city value=Oslo><input id=cleared value=old><textarea id=note>Ring</textarea><input id=word type=password>
		<select id=size><option selected>Small<option>Large</select><select id=blank><option>None</select>
		<label><input type=checkbox id=gift checked>Gift</label><label><input type=radio name=post checked>Slow</label>
		<label><input type=radio name=post id=fast>Fast</label><p><span class=was><b>£9</b></span> <b>£7</b></p><script>
		city.value = "Lima"; cleared.value = ""; note.value = "Knock"; word.value = "hunter22";
		size.selectedIndex = 1; blank.selectedIndex = -1; gift.checked = false; fast.checked = true;
		</script><script>document.scripts[0].remove()</script>`)})
	saved, err := captured.Save(nil)
	if err != nil || strings.Contains(string(saved), "hunter22") {
		t.Fatalf("saving gave %v, or kept the password:\n%s", err, saved)
	}
	reopened, err := page.Parse(saved, page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	for rule, want := range map[recipe.Rule]string{
		{Selector: "input, textarea, select", Read: recipe.Value}: "Lima Knock Large Fast",
		{Selector: "input", Read: recipe.Checked}:                 "false false true",
		{Selector: "option:checked"}:                              "Large",
		{Selector: "#city", Attribute: "value"}:                   "Oslo",
		{Selector: "b", Unstruck: true}:                           "£7",
	} {
		for _, p := range []*page.Page{captured, reopened} {
			matches, err := rule.Apply(p)
			if got := strings.Join(recipe.Values(matches), " "); err != nil || got != want {
				t.Errorf("%+v gives %q, %v; want %q", rule, got, err, want)
			}
		}
	}
}

func TestCaptureKeepsWhatStepsTypedButNoSecret(t *testing.T) {
	t.Parallel()
	p, _ := load(t, browser.Request{
		URL:   serve(t, `<!doctype html><input id=city><input id=key><textarea id=note></textarea>`),
		Steps: []recipe.Step{{Fill: "#city", Text: "Lima"}, {Fill: "#key", Secret: "KEY", Text: "hunter22"}, {Fill: "#note", Secret: "KEY", Text: "hunter22"}},
	})
	matches, err := recipe.Rule{Selector: "input, textarea", Read: recipe.Value}.Apply(p)
	if got := strings.Join(recipe.Values(matches), " "); err != nil || got != "Lima" {
		t.Errorf("got %q, %v; want Lima alone", got, err)
	}
}
