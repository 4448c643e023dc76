package purpose_test

import (
	"cmp"
	"reflect"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/internal/extract/control/purpose"
	"github.com/cssleuth/cssleuth/page"
)

func TestRead(t *testing.T) {
	for words, want := range map[string][]string{
		"password of the login form":                  {"password", "login"},
		"Sign-in button":                              {"submit button", "login"},
		"the e-mail field in the newsletter box":      {"email", "mailing list"},
		"search box":                                  {"search query", ""},
		"button of the search box":                    {"submit button", "search"},
		"the sign-up form's confirm password":         {"password confirmation", "registration"},
		"reset button of the password recovery form":  {"reset button", "password recovery"},
		"password of the password recovery form":      {"password", "password recovery"},
		"billing ZIP code":                            {"postal code", "", "billing"},
		"Delete":                                      nil,
		"Login":                                       nil,
		"the button":                                  nil,
		"email button":                                nil,
		"first name and last name of the signup form": nil,
	} {
		var got []string
		if r, ok := purpose.Read(words); ok {
			got = append([]string{r.Role, r.Kind}, r.Details...)
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%q is read as %q, want %q", words, got, want)
		}
	}
}

// Its controls have no name and no form element. Each data-is is what the tests know one by.
const application = `<title>Konto</title>
<header><div><input data-is=query placeholder="Produkte suchen"><button data-is=lens aria-label=Suchen><svg></svg></button></div></header>
<main><div><h2>Anmelden</h2>
  <div><input data-is=account autocomplete=username aria-label=Kennung></div>
  <div><input data-is=password type=password autocomplete=current-password><button type=button aria-label="Passwort anzeigen"></button></div>
  <label><button type=button role=checkbox data-is=remember></button> Angemeldet bleiben</label>
  <button data-is=enter>Einloggen</button></div>
<div><h2>Registrieren</h2>
  <input data-is=given autocomplete=given-name><input data-is=family placeholder=Nachname><input data-is=mail type=email>
  <input data-is=new type=password autocomplete=new-password><input data-is=again type=password autocomplete=new-password>
  <div role=button data-is=join>Konto erstellen</div></div></main>
<footer><div><h3>Newsletter</h3><input data-is=letter type=email placeholder="Ihre E-Mail"><button data-is=subscribe>Abonnieren</button></div></footer>`

const checkout = `<form><fieldset><legend>Billing</legend><input data-is=billing autocomplete=postal-code></fieldset>
<fieldset><legend>Shipping</legend><input data-is=shipping autocomplete=postal-code></fieldset>
<input data-is=card autocomplete=cc-number><input placeholder=Coupon><button data-is=pay>Pay now</button></form>`

const japanese = `<form method=post><h2>お問い合わせ</h2><label>お名前<input data-is=name></label><label>メールアドレス<input data-is=mail></label>
<label>電話番号<input data-is=phone></label><textarea data-is=text></textarea><button data-is=send>送信</button></form>`

func TestFinding(t *testing.T) {
	for markup, cases := range map[string]map[string]string{
		application: {
			"search box": "query", "search button": "lens", "search box in the header": "query",
			"username of the login form": "account", "password of the login form": "password", "remember me": "remember", "sign-in button": "enter",
			"first name": "given", "surname": "family", "email of the sign-up form": "mail", "register button": "join",
			"password of the registration form": "new", "repeat password": "again",
			"the e-mail field in the newsletter box": "letter", "subscribe button": "subscribe",
			// Several fit, or none.
			"email": "", "password": "", "submit button": "", "phone of the registration form": "", "email of the contact form": "",
			"search box in the footer": "", "Delete button": "",
		},
		checkout: {
			"billing zip code": "billing", "shipping postcode": "shipping", "card number": "card", "pay button": "pay",
			"zip code": "", "email": "", "username": "", "search box": "", "sign-in button": "", "cancel button": "",
		},
		japanese: {
			"full name of the contact form": "name", "email": "mail", "phone number": "phone", "message": "text", "submit button": "send",
			"email of the login form": "", "newsletter email": "",
		},
	} {
		p, err := page.Parse([]byte(markup), page.Origin{})
		if err != nil {
			t.Fatal(err)
		}
		forms, model := purpose.Forms(p), purpose.Fitted()
		for words, want := range cases {
			request, ok := purpose.Read(words)
			ranked, got := model.Rank(forms, request, nil), ""
			if model.Sure(ranked) {
				got = cmp.Or(page.Attr(ranked[0].Node, "data-is"), "another")
			}
			if !ok || got != want {
				t.Errorf("%q finds %q, want %q", words, got, want)
				for _, c := range ranked {
					t.Logf("%.2f %s", c.Likelihood, c)
				}
			}
		}
	}
}

func TestManyUnlikelyFieldsAreNoRival(t *testing.T) {
	markup := `<form><input id=query name=q placeholder=Search><button>Go</button></form><table>` +
		strings.Repeat(`<tr><td>Item<td><input><td><button>Delete</button>`, 300)
	p, err := page.Parse([]byte(markup), page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	request, _ := purpose.Read("search box")
	ranked := purpose.Fitted().Rank(purpose.Forms(p), request, nil)
	if !purpose.Fitted().Sure(ranked) || page.Attr(ranked[0].Node, "id") != "query" {
		t.Errorf("got %v", ranked[:min(len(ranked), 2)])
	}
}
