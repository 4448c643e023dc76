package workbench

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
)

// ClubPassword opens the site of [Club].
const ClubPassword = "tr0ub4dor&3"

// Club starts a site with a banner, a login at its root and a search. It counts the logins.
func Club(t *testing.T) (address string, logins *atomic.Int32) {
	logins = new(atomic.Int32)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.Method == http.MethodPost {
			if logins.Add(1); r.FormValue("user") == "ann" && r.FormValue("word") == ClubPassword {
				http.SetCookie(w, &http.Cookie{Name: "in", Value: "yes"})
			}
			http.Redirect(w, r, "/", http.StatusSeeOther)
			return
		}
		switch _, err := r.Cookie("in"); {
		case err != nil && r.URL.Path != "/":
			_, _ = fmt.Fprint(w, `<p>Members only`)
		case err != nil:
			_, _ = fmt.Fprint(w, `<div class=cookie-bar>We use cookies. <button id=accept onclick="this.parentNode.remove()">Accept</button></div>
				<form method=post><label>User: <input name=user></label> <label>Password <input type=password name=word></label> <button id=in>Log in</button></form>`)
		default:
			_, _ = fmt.Fprintf(w, `<h1>Stock at %s</h1><form><input type=search name=q aria-label=Search></form><ul>`, html.EscapeString(r.URL.Path))
			for _, name := range []string{"Red kettle", "Blue kettle", "Green pan"} {
				if strings.Contains(name, r.FormValue("q")) {
					_, _ = fmt.Fprintf(w, `<li class=item>%s</li>`, name)
				}
			}
		}
	}))
	t.Cleanup(site.Close)
	return site.URL, logins
}

func TestAControlBecomesAStep(t *testing.T) {
	r := newRoutes(t, Options{}, cssleuth.LoadOptions{})
	source := r.drop(`<body class=cookie-bar-open><header class=banner><button id=menu><b>Menu</b></button></header>
		<div role=dialog><p>We use cookies<button id=agree>Agree</button></div>
		<div role=dialog class=modal><p>This sets a cookie<label for=pw id=caption>Password:</label><input id=pw type=password><button id=enter>Log in</button></div>
		<main><select id=size aria-label=Size><option>S<option disabled>M<option>L</select><label><input id=tick type=checkbox> In stock</label>
		<a href=/2 id=top>Next</a><a href=/2>Next</a><button id=first>Show</button><button id=second>show!</button></main>`).Source
	p, _ := read(source)
	for css, want := range map[string]learn.Use{
		"#menu b":  {Action: "click", Target: "Menu", Label: "Menu"},
		"#agree":   {Action: "click", Target: "Agree", Label: "Agree", Optional: true},
		"#caption": {Action: "fill", Target: "Password", Label: "Password", Secret: true},
		"#enter":   {Action: "click", Target: "Log in", Label: "Log in"},
		"#size":    {Action: "select", Target: "Size", Label: "Size", Options: []string{"S", "L"}},
		"#tick":    {Action: "click", Target: "In stock", Label: "In stock"},
		"#top":     {Action: "click", Target: "Next", Label: "Next"},
		"#second":  {Action: "click", Target: "#second", Label: "show!"},
	} {
		nodes, _ := p.Select(css)
		got := answerTo[stepFound](r, "/ui/step", members{"source": source, "place": slices.Index(p.Elements(), nodes[0])})
		if !reflect.DeepEqual(got.Use, want) {
			t.Errorf("%s: got %+v, want %+v", css, got.Use, want)
		}
	}
	for address, want := range map[string]string{
		"https://www.shop.example:8443/a": "SHOP_EXAMPLE_PASSWORD", "http://127.0.0.1/": "SITE_PASSWORD", "https://4u.example": "SITE_4U_EXAMPLE_PASSWORD",
	} {
		if got := variableFor(address); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}

func TestAPasswordComesOnlyFromTheUserAndIsNotRepeatedIfWrong(t *testing.T) {
	t.Setenv("CLUB", ClubPassword)
	shared, err := cssleuth.NewBrowser(cssleuth.LoadOptions{Browser: browsertest.Path(t)})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = shared.Close() }()
	r := newRoutes(t, Options{}, cssleuth.LoadOptions{Shared: shared})
	site, logins := Club(t)
	way := members{"url": site, "steps": []members{{"fill": "User", "text": "ann"}, {"fill": "Password", "secret": "CLUB"}, {"click": "Log in"}}}
	expect := func(request members, want string, wantLogins int32) {
		t.Helper()
		got := r.send(http.MethodPost, "/ui/open", "secret", request).Body.String()
		if !strings.Contains(got, want) || strings.Contains(got, "tr0ub4dor") || logins.Load() != wantLogins {
			t.Fatalf("got %.400s after %d logins, want %q after %d", got, logins.Load(), want, wantLogins)
		}
	}
	give := func(at, password string) {
		answerTo[lackingPasswords](r, "/ui/passwords", members{"url": at, "give": members{"CLUB": password}})
	}
	start := members{"url": site, "recipe": way}
	give("https://other.example", ClubPassword)
	expect(start, "was not given", 0)
	give(site, "a wrong one")
	expect(start, "did not succeed", 1)
	expect(start, "was not given", 1)
	give(site, ClubPassword)
	expect(members{"url": site + "/item", "via": way}, "Stock at /item", 2)
}
