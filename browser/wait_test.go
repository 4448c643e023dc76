package browser_test

import (
	"testing"
	"time"

	"github.com/cssleuth/cssleuth/browser"
)

func listPage(script string) string {
	return `<!doctype html><p id=clock></p><ul id=list></ul><script>
		const add = text => list.insertAdjacentHTML("beforeend", "<li>" + text);
		const sleep = ms => new Promise(wake => setTimeout(wake, ms));
		` + script + `</script>`
}

// A page that had settled was returned before any limit was reached.
func TestWaitsForTheWholeListAndNoLonger(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"late timer":    {`setTimeout(add, 1700, "a")`, "a"},
		"timer chain":   {`(async () => { for (const x of "abcd") { add(x); await sleep(200) } })()`, "a b c d"},
		"interval":      {`const rest = [..."abcd"]; setInterval(() => rest.length && add(rest.shift()), 150)`, "a b c d"},
		"placeholders":  {`[..."abc"].forEach((x, i) => { add("…"); setTimeout(() => list.children[i].textContent = x, 400 * i) })`, "a b c"},
		"slow request":  {`add("a"); fetch("/slow").then(r => r.text()).then(add)`, "a b"},
		"event stream":  {`add("a"); new EventSource("/events").onmessage = e => add(e.data)`, "a b c"},
		"redirect":      {`add("old"); setTimeout(() => location = "/list", 200)`, "a b"},
		"polling":       {`add("a"); (async () => { for (;;) await fetch("/list?" + Date.now()).then(r => r.text()) })()`, "a"},
		"long poll":     {`add("a"); fetch("/silent"); new Image().src = "/endless"`, "a"},
		"animation":     {`add("a"); (function draw(t) { clock.innerHTML = "<b>" + t; requestAnimationFrame(draw) })()`, "a"},
		"dialogs":       {`alert("hi"); add(confirm("sure?")); add(prompt("who?"))`, "false null"},
		"side download": {`add("a"); setTimeout(() => location = "/download", 50)`, "a"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, settled := load(t, browser.Request{URL: serve(t, listPage(c.script)), Ready: has("li")})
			expect(t, p, "li", c.want)
			if !settled {
				t.Error("the wait ran into a limit")
			}
		})
	}
}

func TestReturnsAPageThatIsNeverReady(t *testing.T) {
	t.Parallel()
	site := serve(t, listPage(`add("a"); setInterval(() => { clock.textContent = Date.now(); fetch("/list") }, 100)`))
	p, settled := load(t, browser.Request{URL: site, Ready: has("table")})
	expect(t, p, "li", "a")
	if !settled {
		t.Error("the wait ran into a limit")
	}
}

func TestReturnsUnfinishedPagesAsUnsettled(t *testing.T) {
	for name, c := range map[string]struct{ path, script string }{
		"endless feed": {"/", `add("a"); setInterval(add, 50, "more")`},
		"endless body": {"/endless", ""},
		"script loop":  {"/", `add("a"); for (;;);`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, settled := load(t, browser.Request{URL: serve(t, listPage(c.script)) + c.path, Ready: has("li"), Timeout: 6 * time.Second})
			expect(t, p, "li:first-child", "a")
			if settled {
				t.Error("the page counts as settled")
			}
		})
	}
}
