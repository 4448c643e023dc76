package cssleuth

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/recipe"
)

// stepSite serves pages by path and query. Any other address fails.
func stepSite(t *testing.T, pages map[string]string) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, known := pages[r.URL.RequestURI()]
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if !known {
			w.WriteHeader(http.StatusInternalServerError)
		}
		_, _ = io.WriteString(w, "<!doctype html>"+body)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func browsingLoader(t *testing.T, options LoadOptions) *loader {
	t.Helper()
	options.Browser = browsertest.Path(t)
	pages := newLoader(options)
	t.Cleanup(pages.close)
	return pages
}

func writtenRecipe(t *testing.T, keys string) *recipe.Recipe {
	t.Helper()
	r, err := recipe.Parse([]byte("{version: 1, fields: {value: {selector: li}}, " + keys + "}"))
	if err != nil {
		t.Fatal(err)
	}
	return r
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
	site := stepSite(t, map[string]string{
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
	pages := browsingLoader(t, LoadOptions{AllowEnv: []string{"STEP_PASSWORD"}})
	var group []func()
	for _, test := range []struct {
		path, steps  string
		status       Status
		values, says string
	}{
		{"/form", `{click: Gone, optional: true}, {click: Accept all}, {select: select, option: Price}, {fill: Search, text: Tin müg}, {press: Enter}, {wait_for: found}`, StatusOK, "found", ""},
		{"/form", `{click: input}`, StatusError, "", `step 1, click "input": <input> is covered by <div#veil>`},
		{"/form", `{press: Tab}, {select: select, option: Age}`, StatusError, "", `step 2, select "select": it has no option "Age", only ["Name","Price"]`},
		{"/form", `{press: Entr}`, StatusError, "", "no such key"},
		{"/login", `{fill: input, secret: STEP_PASSWORD}`, StatusOK, "6", ""},
		{"/login", `{fill: input, secret: HOME}`, StatusError, "", "--allow-env HOME"},
		{"/leaky", `{fill: input, secret: STEP_PASSWORD}, {press: Enter}`, StatusError, "", "secret in its address"},
		{"/shadow", `{click: Go}`, StatusOK, "in", ""},
		{"/feed", `{scroll: page}`, StatusOK, rowsUpTo(24), ""},
		{"/endless", `{scroll: page, limit: 2}`, StatusSuspect, rowsUpTo(24), "limit of 2"},
		{"/broken", `{scroll: page}`, StatusSuspect, rowsUpTo(12), "request for more failed"},
		{"/trimmed", `{scroll: page}`, StatusOK, rowsUpTo(30), ""},
		{"/more", `{load_more: Load more}`, StatusOK, rowsUpTo(7), ""},
		{"/more", `{load_more: button, limit: 1}`, StatusSuspect, rowsUpTo(5), "limit of 1"},
		{"/wrapped", `{load_more: More}`, StatusOK, rowsUpTo(4), ""},
		{"/replaced", `{load_more: More}`, StatusSuspect, rowsUpTo(6), "could not be followed"},
		{"/virtual", `{scroll: page}`, StatusOK, rowsUpTo(60), ""},
		{"/recycled", `{scroll: li}`, StatusOK, rowsUpTo(60), ""},
	} {
		r := writtenRecipe(t, "steps: ["+test.steps+"]")
		group = append(group, func() {
			got := extract(t.Context(), pages, r, FromURL(site+test.path))
			values, said := strings.Join(got.Fields["value"], " "), got.Error+strings.Join(got.Notices, "\n")
			if got.Status != test.status || values != test.values || !strings.Contains(said, test.says) {
				t.Errorf("%s with %s: %s, %q, %q; want %s, %q, %q", test.path, test.steps, got.Status, values, said, test.status, test.values, test.says)
			}
		})
	}
	together(group)

	t.Run("a fixture has no secret, and is not stepped through again", func(t *testing.T) {
		r, d := writtenRecipe(t, "steps: [{fill: input, secret: STEP_PASSWORD}]"), &document{source: FromURL(site + "/login")}
		if _, err := pages.filling(t.Context(), d, r); err != nil {
			t.Fatal(err)
		}
		saved, err := d.page.Save(withoutCredentials)
		if err != nil || strings.Contains(string(saved), "sesame") {
			t.Fatalf("saved %s, %v", saved, err)
		}
		if got := extract(t.Context(), newLoader(LoadOptions{Static: true}), r, FromBytes(saved)); got.Status != StatusOK {
			t.Errorf("the fixture gives %+v", got)
		}
	})
	t.Run("a secret is not typed at another origin", func(t *testing.T) {
		elsewhere := httptest.NewServer(http.RedirectHandler(site+"/login", http.StatusFound))
		defer elsewhere.Close()
		got := extract(t.Context(), pages, writtenRecipe(t, "steps: [{fill: input, secret: STEP_PASSWORD}]"), FromURL(elsewhere.URL))
		if !strings.Contains(got.Error, "only at the origin") {
			t.Errorf("got %+v", got)
		}
	})
	t.Run("steps that were not taken are not ok", func(t *testing.T) {
		got := extract(t.Context(), newLoader(LoadOptions{Static: true}), writtenRecipe(t, "steps: [{scroll: page}]"), FromURL(site+"/in?pw=sesame"))
		if got.Status != StatusSuspect {
			t.Errorf("got %+v", got)
		}
	})
}

func TestPaging(t *testing.T) {
	site := stepSite(t, map[string]string{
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
	pages := browsingLoader(t, LoadOptions{})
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
		r := writtenRecipe(t, test.keys)
		group = append(group, func() {
			var values, said []string
			for i, got := range pages.extractPages(t.Context(), r, FromURL(site+test.path), test.limit, func(context.Context, string) error { return nil }) {
				values, said = append(values, strings.Join(got.Fields["value"], " ")), append(said, got.Notices...)
				if got.Status != StatusOK || got.Source != site+test.path || (got.URL == "") != (i == 0) {
					t.Errorf("%s: page %d is %+v", test.path, i+1, got)
				}
			}
			if strings.Join(values, "|") != test.values || (len(said) == 0) != (test.says == "") || !strings.Contains(fmt.Sprint(said), test.says) {
				t.Errorf("%s with %s: %q, %q; want %q, %q", test.path, test.keys, values, said, test.values, test.says)
			}
		})
	}
	together(group)

	got := pages.extractPages(t.Context(), writtenRecipe(t, "url: x"), FromURL(site+"/1"), 9, func(context.Context, string) error { return errors.New("not allowed") })
	if len(got) != 1 || !slices.Contains(got[0].Notices, "paging stopped before "+site+"/2: not allowed") {
		t.Errorf("a refused visit gives %+v", got[0])
	}
}

func TestDiscoveryOnALivePage(t *testing.T) {
	const list = `<ul class=mugs><li>Tin müg<li>Clay mug</ul>`
	site := stepSite(t, map[string]string{
		"/plain":  list + `<a class=on href=/2>Onward</a><script>document.title = "Mugs"</script>`,
		"/longer": list + `<script>document.querySelector("ul").innerHTML += "<li>Glass mug"</script>`,
		"/button": list + `<button class=next>Next</button>`,
		"/moved":  `<meta http-equiv=refresh content="0;url=/plain">`,
	})
	browser := browsertest.Path(t)
	var group []func()
	for _, test := range []struct {
		path, next, label string
		render            bool
	}{
		{"/plain", "onward", "onward", false},
		{"/longer", "", "", true},
		{"/button", "", "Next", true},
		{"/moved", "", "", true},
	} {
		group = append(group, func() {
			found, err := Discover(t.Context(), DiscoverRequest{
				Pages: []TrainingPage{{Source: FromURL(site + test.path), Examples: Examples{"value": {"Tin müg", "Clay mug"}}}},
				Next:  test.next, LoadOptions: LoadOptions{Browser: browser},
			})
			if err != nil {
				t.Errorf("%s: %v", test.path, err)
				return
			}
			next := found.Recipe.Next
			if found.Recipe.Render != test.render || found.RawHTML == test.render ||
				(next == nil) != (test.label == "") || next != nil && (next.Text != test.label || next.Selector == "") {
				t.Errorf("%s: render is %v, and next %+v", test.path, found.Recipe.Render, next)
			}
		})
	}
	together(group)
}

// together runs checks that spend most of their time waiting.
func together(checks []func()) {
	var running sync.WaitGroup
	for _, check := range checks {
		running.Go(check)
	}
	running.Wait()
}
