package browser_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

const rowsPage = `<output></output><script>say = text => document.querySelector("output").append(text)</script>
<label for=q><img alt=Search></label><input id=q oninput="say(event.data)"><input type=submit value=Search onclick="say('!')">
<table><tr><td>Order 70<td><button onclick="say(70)">Delete</button>
<tr><td>Order 7<td><button onclick="say(7)">Delete</button>
<tr><td>Order 8<td></table>`

// The list draws five of its options at a time, and the one named Stuck cannot be chosen.
const comboPage = `<output></output><label id=name>Colour</label>
<div id=box role=combobox aria-labelledby=name aria-controls=list aria-expanded=false tabindex=0>Choose</div>
<div id=list role=listbox hidden style="height:100px;overflow:auto"><div style="height:800px;position:relative"></div></div>
<select aria-label=Size onchange="this.selectedIndex=0"><option>S<option>M</select>
<script>
const draw = () => list.firstChild.innerHTML = [0, 1, 2, 3, 4].map(i => i + Math.floor(list.scrollTop / 20))
  .map(i => "<div role=option style='position:absolute;top:" + i * 20 + "px'>" + (i == 1 ? "Stuck" : "Shade " + i) + "</div>").join("")
list.onscroll = draw
box.onclick = () => { list.hidden = false; box.ariaExpanded = true; draw() }
list.onclick = e => {
  list.hidden = true; box.ariaExpanded = false
  if (e.target.textContent != "Stuck") document.querySelector("output").textContent = box.textContent = e.target.textContent
}
</script>`

const closedPage = `<div id=host style="margin-top:900px"></div><script>
const root = host.attachShadow({mode: "closed"})
root.innerHTML = "<input aria-label=Card><button>Pay</button>"
root.lastChild.onclick = () => top.postMessage("paid " + root.firstChild.value, "*")
</script>`

func TestStepsFindTheirTargets(t *testing.T) {
	chromium := browsertest.New(t)
	other := strings.Replace(browsertest.Site(t, map[string]string{"/": closedPage}), "127.0.0.1", "localhost", 1)
	site := browsertest.Site(t, map[string]string{
		"/rows": rowsPage, "/combo": comboPage,
		"/framed": `<output></output><script>onmessage = e => document.querySelector("output").append(e.data)</script>
			<iframe src="` + other + `/" style="margin:1500px 0 0 200px;padding:30px"></iframe>`,
	})
	type steps = []recipe.Step
	var checks []func()
	for _, c := range []struct {
		path          string
		steps         steps
		want, refusal string
	}{
		{"/rows", steps{{Click: "Delete", In: "Order 7"}, {Fill: "Search", Text: "ab"}, {Click: "Search"}}, "7ab!", ""},
		{"/rows", steps{{Click: "Delete", Optional: true}}, "", `2 elements fit: <button> in "Order 70", <button> in "Order 7"`},
		{"/rows", steps{{Click: "Delete", In: "Order 8"}}, "", `holds both it and "Order 8"`},
		{"/combo", steps{{Select: "Colour", Option: "Shade 33"}}, "Shade 33", ""},
		{"/combo", steps{{Select: "Colour", Option: "Shade 99"}}, "", `no option "Shade 99"`},
		{"/combo", steps{{Select: "Colour", Option: "Stuck"}}, "", `does not show "Stuck"`},
		{"/combo", steps{{Select: "Size", Option: "M"}}, "", `does not show "M"`},
		{"/framed", steps{{Fill: "Card", Text: "42"}, {Click: "Pay"}, {WaitFor: "paid"}}, "paid 42", ""},
		{"/framed", steps{{Fill: "Card", Text: "42", Secret: "CARD"}}, "", "a secret is typed only at the origin"},
	} {
		checks = append(checks, func() {
			p, err := chromium.Load(t.Context(), browser.Request{URL: site + c.path, Steps: c.steps})
			if c.refusal != "" || err != nil {
				if c.refusal == "" || !errors.Is(err, browser.ErrStep) || !strings.Contains(err.Error(), c.refusal) {
					t.Errorf("%v: %v, want the refusal %q", c.steps, err, c.refusal)
				}
			} else if said, _ := p.Select("output"); page.Text(said[0]) != c.want {
				t.Errorf("%v: the page says %q, want %q", c.steps, page.Text(said[0]), c.want)
			}
		})
	}
	browsertest.Together(checks)
}
