package aria_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/aria"
	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// probe returns a document and its element with the id x.
func probe(t *testing.T, source string) (root, x *html.Node) {
	t.Helper()
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	for n := range root.Descendants() {
		if node.Attr(n, "id") == "x" {
			x = n
		}
	}
	return root, x
}

func TestRoleAndName(t *testing.T) {
	for source, want := range map[string]struct {
		role, name string
		control    bool
	}{
		"<a id=x href=/>Felt <b>shelf</b></a>":                                  {"link", "Felt shelf", true},
		"<a id=x>Edit</a>":                                                      {"", "", true},
		"<a id=x name=top>Top</a>":                                              {"", "", false},
		"<button id=x title=Close><i aria-hidden=true>x</i></button>":           {"button", "Close", true},
		"<button id=x><span role=img aria-label=right></span></button>":         {"button", "right", true},
		"<button id=x role=none><svg><title>Bin</title></svg></button>":         {"button", "Bin", true},
		"<li id=x title='Next Page' tabindex=0></li>":                           {"listitem", "Next Page", true},
		"<div id=x role='odd tab'><p>One</p><p>two</p></div>":                   {"tab", "One two", true},
		"<label>Size <select id=x><option>Large</select></label>":               {"combobox", "Size", true},
		"<input id=x type=search placeholder=Find>":                             {"searchbox", "Find", true},
		"<b id=a hidden>Drop</b><button id=x aria-labelledby='a x'>it</button>": {"button", "Drop it", true},
		"<input id=x type=hidden>":                                              {"", "", false},
		"<h2 id=x>Orders</h2>":                                                  {"heading", "Orders", false},
	} {
		_, n := probe(t, source)
		if role, name, control := aria.Role(n), aria.Name(n), aria.IsControl(n); role != want.role || name != want.name || control != want.control {
			t.Errorf("%s: got %q %q %v, want %v", source, role, name, control, want)
		}
	}
}

func TestNames(t *testing.T) {
	for source, want := range map[string]string{
		"<label for=x>Town</label><input id=x>":                                      "Town",
		"<label>Size<select id=x><option>Large</select></label>":                     "Size",
		"<b id=a>Billing</b><b id=b>town</b><input id=x aria-labelledby='a gone b'>": "Billing town",
		"<button id=x><img alt=Search></button>":                                     "Search",
		"<input id=x type=submit>":                                                   "Submit",
		"<textarea id=x>Typed</textarea>":                                            "",
	} {
		root, n := probe(t, source)
		if got := strings.Join(slices.Compact(aria.NewIndex(root).Names(n)), "|"); got != want {
			t.Errorf("%s is named %q, want %q", source, got, want)
		}
	}
}
