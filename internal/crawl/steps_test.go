package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/internal/testkit/recipetest"
)

func browsingLoader(t *testing.T, options load.Options) *load.Loader {
	t.Helper()
	options.Browser = browsertest.Path(t)
	pages := load.New(options)
	t.Cleanup(pages.Close)
	return pages
}

func rowsUpTo(last int) string {
	var rows []string
	for i := range last {
		rows = append(rows, fmt.Sprint("row", i+1))
	}
	return strings.Join(rows, " ")
}

func TestSteps(t *testing.T) {
	const growing = `<style>li{height:100px}</style><ul></ul><script>let n = 0
		const list = document.querySelector("ul"), add = k => { while (k--) list.insertAdjacentHTML("beforeend", "<li>row" + ++n) }
		const onEnd = f => addEventListener("scroll", () => scrollY + innerHeight > document.body.scrollHeight - 50 && f())
		</script>`
	const windowed = `<div id=box style="height:300px;overflow:auto"><ul style="position:relative;height:1800px;margin:0"></ul></div><script>
		const list = box.firstChild, place = (li, i) => { li.style = "position:absolute;height:30px;top:" + i * 30 + "px"; li.textContent = "row" + (i + 1); return li }
		const shown = () => Array.from({length: 12}, (_, i) => Math.min(48, Math.floor(box.scrollTop / 30)) + i)</script>`
	site := browsertest.Site(t, map[string]string{
		"/form": `<form action=/found><label>Search <input name=q value=old></label><select name=by><option>Name<option value=p>Price</select></form>
			<div id=veil style="position:fixed;inset:0"><button onclick="event.isTrusted && veil.remove()">Accept all</button></div>`,
		"/found?q=Tin+m%C3%BCg&by=p": `<script>setTimeout(() => document.write("<li>found"), 200)</script>`,
		"/login":                     `<input id=pw oninput="this.setAttribute('value', this.value); out.textContent = this.value.length"><li id=out>`,
		"/leaky":                     `<form action=/in><input name=pw></form>`,
		"/in?pw=sesame":              `<li>in`,
		"/shadow":                    `<div><template shadowrootmode=open><button onclick="out.textContent='in'">Go</button></template></div><li id=out>`,
		"/feed":                      growing + `<script>add(12); onEnd(() => setTimeout(() => n < 24 && add(6), 100))</script>`,
		"/endless":                   growing + `<script>add(12); onEnd(() => add(6))</script>`,
		"/broken":                    growing + `<script>add(12); onEnd(() => fetch("/rest"))</script>`,
		"/trimmed":                   growing + `<script>add(20); onEnd(() => { if (n < 30) for (add(5); list.children.length > 20;) list.firstChild.remove() })</script>`,
		"/more":                      growing + `<button onclick="add(2); n > 6 && this.remove()">Load more…</button><script>add(3)</script>`,
		"/wrapped": `<div id=top1><li>row1</div><div><button onclick="top1.outerHTML = top1.outerHTML.replace('</div>', '<li>row' + ++n + '</div>'); n > 3 && this.remove()">More</button></div>
			<div>Terms</div><div>Contact</div><script>let n = 1</script>`,
		"/replaced": growing + `<button onclick="list.innerHTML = ''; add(3); this.remove()">More</button><script>add(3)</script>`,
		"/virtual":  windowed + `<script>(box.onscroll = () => list.replaceChildren(...shown().map(i => place(document.createElement("li"), i))))()</script>`,
		"/recycled": windowed + `<script>list.innerHTML = "<li></li>".repeat(12); (box.onscroll = () => shown().forEach(i => place(list.children[i % 12], i)))()</script>`,
	})
	t.Setenv("STEP_PASSWORD", "sesame")
	pages := browsingLoader(t, load.Options{AllowEnv: []string{"STEP_PASSWORD"}})
	var group []func()
	for _, test := range []struct {
		path, steps  string
		status       string
		values, says string
	}{
		{"/form", `{click: Gone, optional: true}, {click: Accept all}, {select: select, option: Price}, {fill: Search, text: Tin müg}, {press: Enter}, {wait_for: found}`, extract.OK, "found", ""},
		{"/form", `{click: input}`, extract.Failed, "", `step 1, click "input": <input> is covered by <div#veil>`},
		{"/form", `{press: Tab}, {select: select, option: Age}`, extract.Failed, "", `step 2, select "select": it has no option "Age", only ["Name","Price"]`},
		{"/form", `{press: Entr}`, extract.Failed, "", "no such key"},
		{"/login", `{fill: input, secret: STEP_PASSWORD}`, extract.OK, "6", ""},
		{"/login", `{fill: input, secret: HOME}`, extract.Failed, "", `"HOME", which it may read only if`},
		{"/leaky", `{fill: input, secret: STEP_PASSWORD}, {press: Enter}`, extract.Failed, "", "secret in its address"},
		{"/shadow", `{click: Go}`, extract.OK, "in", ""},
		{"/feed", `{scroll: page}`, extract.OK, rowsUpTo(24), ""},
		{"/endless", `{scroll: page, limit: 2}`, extract.Suspect, rowsUpTo(24), "limit of 2 loads; raise the step's limit, in the recipe or for this run (the limit)"},
		{"/broken", `{scroll: page}`, extract.Suspect, rowsUpTo(12), "request for more failed"},
		{"/trimmed", `{scroll: page}`, extract.OK, rowsUpTo(30), ""},
		{"/more", `{load_more: Load more}`, extract.OK, rowsUpTo(7), ""},
		{"/more", `{load_more: button, limit: 1}`, extract.Suspect, rowsUpTo(5), "limit of 1"},
		{"/wrapped", `{load_more: More}`, extract.OK, rowsUpTo(4), ""},
		{"/replaced", `{load_more: More}`, extract.Suspect, rowsUpTo(6), "could not be followed"},
		{"/virtual", `{scroll: page}`, extract.OK, rowsUpTo(60), ""},
		{"/recycled", `{scroll: li}`, extract.OK, rowsUpTo(60), ""},
	} {
		r := recipetest.Items(t, "steps: ["+test.steps+"]")
		group = append(group, func() {
			got := extract.Source(fault.WithWording(t.Context(), fault.Wording{fault.StepLimit: "the limit"}), pages, r, load.URL(site+test.path))
			values, said := strings.Join(got.Fields["value"], " "), fmt.Sprint(got.Err)+strings.Join(got.Notices, "\n")
			if got.Status != test.status || values != test.values || !strings.Contains(said, test.says) {
				t.Errorf("%s with %s: %s, %q, %q; want %s, %q, %q", test.path, test.steps, got.Status, values, said, test.status, test.values, test.says)
			}
		})
	}
	browsertest.Together(group)

	t.Run("a fixture has no secret, and is not stepped through again", func(t *testing.T) {
		r, d := recipetest.Items(t, "steps: [{fill: input, secret: STEP_PASSWORD}]"), &load.Document{Source: load.URL(site + "/login")}
		if _, err := extract.Document(t.Context(), pages, d, r); err != nil {
			t.Fatal(err)
		}
		saved, err := d.Page.Save(load.WithoutCredentials)
		if err != nil || strings.Contains(string(saved), "sesame") {
			t.Fatalf("saved %s, %v", saved, err)
		}
		if got := extract.Source(t.Context(), load.New(load.Options{Static: true}), r, load.Source{HTML: string(saved)}); got.Status != extract.OK {
			t.Errorf("the fixture gives %+v", got)
		}
	})
	t.Run("a secret is not typed at another origin", func(t *testing.T) {
		elsewhere := httptest.NewServer(http.RedirectHandler(site+"/login", http.StatusFound))
		defer elsewhere.Close()
		got := extract.Source(t.Context(), pages, recipetest.Items(t, "steps: [{fill: input, secret: STEP_PASSWORD}]"), load.URL(elsewhere.URL))
		if !strings.Contains(fmt.Sprint(got.Err), "only at the origin") {
			t.Errorf("got %+v", got)
		}
	})
	t.Run("steps that were not taken are not ok", func(t *testing.T) {
		got := extract.Source(t.Context(), load.New(load.Options{Static: true}), recipetest.Items(t, "steps: [{scroll: page}]"), load.URL(site+"/in?pw=sesame"))
		if got.Status != extract.Suspect {
			t.Errorf("got %+v", got)
		}
	})
}

func TestPaging(t *testing.T) {
	site := browsertest.Site(t, map[string]string{
		"/1":      `<li>a<li>b</li><div class=carousel><button>Next</button></div><p class=pager><a href=/2>Next ›</a>`,
		"/2":      `<li>c<li>d</li><p class=pager><a href=/1>Previous</a> <a href=/3>Next ›</a>`,
		"/3":      `<li>e</li><p class=pager><a href=/2>Previous</a> <a class=disabled href=/4>Next ›</a>`,
		"/ring":   `<li>a</li><a rel=next href=/ring>More</a>`,
		"/echo":   `<li>a</li><a rel=next href=/echo?2>More</a>`,
		"/echo?2": `<li>a</li><a rel=next href=/echo?3>More</a>`,
		"/mail":   `<li>a</li><a href="mailto:a@shop.example">Next</a>`,
		"/search": `<a href=/1>Search</a>`,
		"/app": `<ul><li>p1</ul><button onclick="setTimeout(() => { document.querySelector('li').textContent = 'p' + ++n; this.disabled = n == 3 }, 100)">Next</button>
			<script>let n = 1</script>`,
		"/stuck": `<li>a</li><button>Next</button>`,
	})
	pages := browsingLoader(t, load.Options{})
	var group []func()
	for _, test := range []struct {
		path, keys   string
		limit        int
		values, says string
	}{
		{"/1", `url: x`, 9, "a b|c d|e", ""},
		{"/1", `url: x, next: {selector: .pager a, text: Next}`, 2, "a b|c d", "the limit is 2"},
		{"/search", `steps: [{click: Search}]`, 9, "a b|c d|e", ""},
		{"/ring", `url: x`, 9, "a", "leads back"},
		{"/echo", `url: x`, 9, "a", "repeats"},
		{"/mail", `url: x`, 9, "a", "not an http"},
		{"/app", `url: x`, 9, "p1|p2|p3", ""},
		{"/stuck", `render: true`, 9, "a", "repeats"},
	} {
		r := recipetest.Items(t, test.keys)
		group = append(group, func() {
			var values, said []string
			for i, got := range extractPages(t.Context(), pages, r, load.URL(site+test.path), test.limit, func(context.Context, string) error { return nil }) {
				values, said = append(values, strings.Join(got.Fields["value"], " ")), append(said, got.Notices...)
				want := extract.OK
				if test.says != "" && test.says != "the limit is 2" {
					want = extract.Suspect
				}
				if got.Status != want || got.Source != site+test.path || (got.URL == "") != (i == 0) {
					t.Errorf("%s: page %d is %+v", test.path, i+1, got)
				}
			}
			if strings.Join(values, "|") != test.values || (len(said) == 0) != (test.says == "") || !strings.Contains(fmt.Sprint(said), test.says) {
				t.Errorf("%s with %s: %q, %q; want %q, %q", test.path, test.keys, values, said, test.values, test.says)
			}
		})
	}
	browsertest.Together(group)

	got := extractPages(t.Context(), pages, recipetest.Items(t, "url: x"), load.URL(site+"/1"), 9, func(context.Context, string) error { return errors.New("not allowed") })
	if len(got) != 1 || !slices.Contains(got[0].Notices, "paging stopped before "+site+"/2: not allowed") {
		t.Errorf("a refused visit gives %+v", got[0])
	}
}
