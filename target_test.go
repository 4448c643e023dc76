package cssleuth_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/page"
)

// Each control that a test means has its name in lang, which no selector uses.
const controls = `<!doctype html><nav><a href="/help" lang="Help"><span>Help</span></a><a href="/cart" lang="Basket">Basket <b>3</b></a></nav>
<h1>Sign in</h1><form action="/login">
<label for="f81234">Email *</label><input id="f81234" name="email" lang="Email">
<label>Password <input type="password" name="secret" lang="Password"></label>
<input type="search" placeholder="Search products" lang="Search products">
<table><tr><td>Customer number:<td><input name="customer" lang="Customer number"></table>
<label>Country <select name="country" lang="Country"><option>Chile</select></label>
<input type="checkbox" name="stay" lang="Remember me"> Remember me
<span id="note-label">Note</span><div role="textbox" aria-labelledby="note-label" lang="Note"></div>
<label>Bare <input lang="Bare"></label>
<button hidden>Sign in</button><button type="submit" lang="Sign in"><span class="icon"></span><span>Sign in</span></button>
<input type="reset" value="Clear" lang="Clear">
<button aria-label="Close" lang="Close"><svg></svg></button><button lang="Print"><img alt="Print" src="p.png"></button>
</form><ul><li><button>Remove</button><li><button>Remove</button></ul>
<pay-box><template shadowrootmode="open"><button lang="Pay">Pay</button></template></pay-box>
<input type="submit" lang="Submit"><p role="menuitemcheckbox" lang="Bold">Bold</p><p role="slider" aria-label="Volume" lang="Volume"></p>
<dialog><button>Confirm</button><button>Undo</button></dialog><div inert><button>Confirm</button></div><button lang="Confirm">Confirm</button>
<p><button class="less">-1</button><button class="more" lang="+1">+1</button><button disabled>Save</button><button id="save" lang="Save">Save</button></p>
<footer><a href="/help">Help</a></footer>`

func findTarget(t *testing.T, name string) (*cssleuth.Discovery, error) {
	return cssleuth.Discover(t.Context(), cssleuth.DiscoverRequest{Target: true, Pages: []cssleuth.TrainingPage{
		{Source: cssleuth.Source{HTML: controls}, Examples: cssleuth.Examples{"value": {name}}},
	}})
}

func TestATargetIsTheControlItself(t *testing.T) {
	p, _ := page.Parse([]byte(controls), page.Origin{})
	for name := range strings.SplitSeq("Help|Basket|Email|Password|Search products|Customer number|Country|Remember me|Note|Bare|Sign in|Clear|Close|Print|+1|Save|Pay|Submit|Bold|Volume|Confirm", "|") {
		found, err := findTarget(t, name)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		f := found.Fields["value"]
		matches, err := f.Within.Select(p, f.Selector)
		if t.Log(name, f.Selector, f.Confidence); err != nil || len(matches) != 1 || page.Attr(matches[0], "lang") != name || strings.Contains(f.Selector, ":contains") {
			t.Errorf("%s: %s has %d matches, %v", name, f.Selector, len(matches), err)
		}
	}
}

func TestAHiddenTargetIsSaidToBe(t *testing.T) {
	for name, hidden := range map[string]bool{"Undo": true, "Sign in": false} {
		found, err := findTarget(t, name)
		if err != nil {
			t.Fatal(err)
		}
		if hints := found.Fields["value"].Hints; strings.Contains(strings.Join(hints, " "), "hidden") != hidden {
			t.Errorf("%s: the hints are %q", name, hints)
		}
	}
}

func TestAnUnclearTargetIsRefused(t *testing.T) {
	for name, want := range map[string]string{"Remove": "2 controls", "Search": `it has ["Search products"`} {
		if _, err := findTarget(t, name); !errors.Is(err, cssleuth.ErrNoSelector) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
