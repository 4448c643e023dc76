package cssleuth

import (
	"testing"

	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
)

func TestDiscoveryOnALivePage(t *testing.T) {
	const list = `<ul class=mugs><li>Tin müg<li>Clay mug</ul>`
	site := browsertest.Site(t, map[string]string{
		"/plain":  list + `<a class=on href=/2>Onward</a><script>document.title = "Mugs"</script>`,
		"/longer": list + `<script>document.querySelector("ul").innerHTML += "<li>Glass mug"</script>`,
		"/button": list + `<button class=next onclick="document.querySelector('li').textContent = 'Oak mug'">Next</button>`,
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
	browsertest.Together(group)
}
