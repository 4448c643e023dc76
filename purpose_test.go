package cssleuth_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/testkit/llmtest"
)

func TestATargetByItsPurpose(t *testing.T) {
	const markup = `<form action="/connexion"><input id="courriel" type="email"><input id="mdp" type="password"><button>Se connecter</button></form>
		<form><h2>Newsletter</h2><input id="lettre" type="email"><button>S'abonner</button></form><a id="aide" href="/aide">Sign-in button</a>`
	find := func(words string, replies ...llmtest.Reply) (*cssleuth.Discovery, error) {
		request := cssleuth.DiscoverRequest{Target: true, Pages: []cssleuth.TrainingPage{
			{Source: cssleuth.Source{HTML: markup}, Examples: cssleuth.Examples{"value": {words}}},
		}}
		if len(replies) > 0 {
			var err error
			if request.Model, err = llm.New(llm.Config{Model: "scripted", BaseURL: llmtest.New(t, replies...).URL}); err != nil {
				t.Fatal(err)
			}
		}
		return cssleuth.Discover(t.Context(), request)
	}

	found, err := find("password of the login form")
	if err != nil {
		t.Fatal(err)
	}
	if f := found.Fields["value"]; f.Selector != "#mdp" || !strings.Contains(strings.Join(f.Hints, "\n"), `type="password" with the button "Se connecter"`) {
		t.Errorf("got %q with the hints %q", f.Selector, f.Hints)
	}
	if found, err = find("Sign-in button"); err != nil || found.Fields["value"].Selector != "#aide" {
		t.Errorf("a label must win over a purpose: %+v, %v", found, err)
	}

	_, err = find("e-mail field")
	if !errors.Is(err, cssleuth.ErrNoSelector) || !strings.Contains(err.Error(), "#courriel") || !strings.Contains(err.Error(), "#lettre") {
		t.Fatalf("a doubt must list both candidates: %v", err)
	}
	second := "#lettre"
	if strings.Index(err.Error(), "#courriel") > strings.Index(err.Error(), second) {
		second = "#courriel"
	}
	if found, err = find("e-mail field", llmtest.Action("choose", map[string]int{"candidate": 2})); err != nil {
		t.Fatal(err)
	}
	if f := found.Fields["value"]; f.Selector != second || f.Found.By != "scripted" {
		t.Errorf("the model chose %s; got %q by %q", second, f.Selector, f.Found.By)
	}
	if _, err = find("e-mail field", llmtest.Status(401)); !errors.Is(err, cssleuth.ErrModel) {
		t.Errorf("with a wrong key: %v", err)
	}
}

func TestAPurposeInARow(t *testing.T) {
	const markup = `<table><tr><td>Kettle<td><input type="number" name="qty_a"><td><button>Kaufen</button>
		<tr><td>Glass train<td><input type="number" name="qty_b"><td><button>Kaufen</button>
		<tr><td>Urn<td><td>Ausverkauft</table>`
	find := func(in string) (*cssleuth.Discovery, error) {
		return cssleuth.Discover(t.Context(), cssleuth.DiscoverRequest{Target: true, In: in, Pages: []cssleuth.TrainingPage{
			{Source: cssleuth.Source{HTML: markup}, Examples: cssleuth.Examples{"value": {"quantity field"}}},
		}})
	}
	found, err := find("Glass train")
	if err != nil {
		t.Fatal(err)
	}
	if hints := strings.Join(found.Fields["value"].Hints, "\n"); !strings.Contains(hints, `name="qty_b"`) {
		t.Errorf("chose another control: %s", hints)
	}
	if _, err := find("Urn"); !errors.Is(err, cssleuth.ErrNoSelector) {
		t.Errorf("in a row without the field: %v", err)
	}
}
