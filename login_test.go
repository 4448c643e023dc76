package cssleuth

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/internal/testkit/recipetest"
	"github.com/cssleuth/cssleuth/recipe"
)

// A membersSite has lists behind a login, and counts how it is used.
type membersSite struct {
	address string
	mu      sync.Mutex
	// A session ends at the page named by expireAt, once, and gets a new cookie at each page if it rotates.
	expireAt         string
	rotates          bool
	users            map[string]string
	logins           int
	rendered, served []string
}

func newMembersSite(t *testing.T) *membersSite {
	t.Helper()
	s := &membersSite{users: map[string]string{}}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.address = server.URL
	return s
}

func (s *membersSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	const form = `<li>Sign in</li><form method=post><input name=user><input name=pw type=password><label><input type=checkbox>Remember me</label><button>Go</button></form>`
	open := func(user string) {
		token := fmt.Sprint("t", s.logins, "-", len(s.served))
		s.users[token] = user
		http.SetCookie(w, &http.Cookie{Name: "s", Value: token, Path: "/", HttpOnly: true})
	}
	if r.URL.Path == s.expireAt {
		s.expireAt, s.users = "", map[string]string{}
	}
	token := ""
	if c, err := r.Cookie("s"); err == nil {
		token = c.Value
	}
	w.Header().Set("Content-Type", "text/html")
	switch user := s.users[token]; {
	case r.URL.Path == "/favicon.ico":
	case r.URL.Path == "/robots.txt":
		fmt.Fprint(w, "User-agent: *\nDisallow: /login")
	case r.URL.Path == "/token":
		s.logins++
	case strings.HasPrefix(r.URL.Path, "/app"):
		fmt.Fprint(w, `<body><script>const show = () => document.body.innerHTML = localStorage.token ? "<li>" + location.pathname :
			'<input name=user><input name=pw type=password><label><input type=checkbox>Remember me</label><button onclick="enter()">Go</button>'
			const enter = () => fetch("/token").then(() => { localStorage.token = 1; show() }); show()</script>`)
	case r.Method == http.MethodPost:
		if s.logins++; r.FormValue("pw") != "sesame" {
			fmt.Fprint(w, form)
			return
		}
		open(r.FormValue("user"))
		http.Redirect(w, r, "/home", http.StatusSeeOther)
	case r.URL.Path == "/login":
		fmt.Fprint(w, form)
	case user == "":
		http.Redirect(w, r, "/login?from="+url.QueryEscape(r.URL.Path), http.StatusFound)
	case r.URL.Path == "/list":
		for i := range 8 {
			fmt.Fprintf(w, `<li><a href=/item%d>Item</a>`, i)
		}
	default:
		if s.served = append(s.served, r.URL.Path); r.Header.Get("Sec-Fetch-Mode") != "" {
			s.rendered = append(s.rendered, r.URL.Path)
		}
		if s.rotates {
			delete(s.users, token)
			open(user)
		}
		fmt.Fprintf(w, `<form action=/1><input name=q></form><li>%s%s%s</li>`, user, r.URL.Path, r.FormValue("q"))
		if next := map[string]string{"/1": "/2", "/2": "/3", "/3": "/4"}[r.URL.Path]; next != "" {
			fmt.Fprintf(w, `<a rel=next href="%s">Next</a>`, next)
		}
	}
}

func TestLoginRunsOnce(t *testing.T) {
	t.Setenv("RIGHT", "sesame")
	t.Setenv("WRONG", "barley")
	const search = `, {fill: "[name=q]", text: "{{q}}"}, {press: Enter}`
	type values = map[string]string
	shared, err := NewBrowser(LoadOptions{Browser: browsertest.Path(t)})
	if err != nil {
		t.Fatal(err)
	}
	defer shared.Close()
	var group []func()
	for _, test := range []struct {
		name, secret, after, paths, expireAt string
		rotates                              bool
		runs                                 []values
		logins                               int
		want, plain, fails                   string
	}{
		{name: "many addresses", paths: "/a /b /c /d /e /f", logins: 1, want: "ann/a ann/b ann/c ann/d ann/e ann/f"},
		{name: "localStorage", paths: "/app1 /app2 /app3", logins: 1, want: "/app1 /app2 /app3"},
		{name: "an expiry while paging", paths: "/1", expireAt: "/3", logins: 2, want: "ann/1 ann/2 ann/3 ann/4", plain: "/2 /4"},
		{name: "a search from the login page", paths: "/login", after: search, runs: []values{{"q": "&x"}, {"q": "007"}}, rotates: true,
			logins: 1, want: "ann/1&x ann/2 ann/3 ann/4 ann/1007 ann/2 ann/3 ann/4", plain: "/2 /3 /4"},
		{name: "two users", paths: "/a", runs: []values{{"user": "bob"}, {"user": "eve"}, {"user": "bob"}}, logins: 2, want: "bob/a eve/a bob/a"},
		{name: "a wrong password", secret: "WRONG", paths: "/a /b /c /d", logins: 1, fails: "failed, and is not tried again"},
	} {
		site := newMembersSite(t)
		site.expireAt, site.rotates = test.expireAt, test.rotates
		if test.secret == "" {
			test.secret = "RIGHT"
		}
		request := BatchRequest{Pages: 9, IgnoreRobots: true, LoadOptions: LoadOptions{Shared: shared, AllowEnv: []string{test.secret}}}
		request.Recipe = recipetest.Items(t, `url: x, parameters: {user: ann}, steps: [{fill: "[name=user]", text: "{{user}}"},
			{fill: "[name=pw]", secret: `+test.secret+`}, {click: Remember me}, {click: Go}`+test.after+`]`)
		var sources []Source
		for path := range strings.FieldsSeq(test.paths) {
			if test.runs == nil {
				sources = append(sources, FromURL(site.address+path))
			}
			for _, run := range test.runs {
				sources = append(sources, FromURL(site.address+path).WithParameters(run))
			}
		}
		if request.Sources = slices.Values(sources); test.rotates {
			request.PerHost = 1
		}
		group = append(group, func() {
			var got []string
			failure := ""
			for result, err := range ExtractAll(t.Context(), request) {
				if err != nil {
					failure = err.Error()
					break
				}
				if got = append(got, result.Fields["value"]...); result.Status != StatusOK || result.Parameters["user"] == "" {
					t.Errorf("%s: %+v", test.name, result)
				}
			}
			site.mu.Lock()
			defer site.mu.Unlock()
			if strings.Join(got, " ") != test.want || site.logins != test.logins || (failure == "") != (test.fails == "") || !strings.Contains(failure, test.fails) {
				t.Errorf("%s: %q after %d logins, %s; want %q after %d", test.name, got, site.logins, failure, test.want, test.logins)
			}
			for path := range strings.FieldsSeq(test.plain) {
				if slices.Contains(site.rendered, path) {
					t.Errorf("%s: %s was loaded in the browser", test.name, path)
				}
			}
		})
	}
	browsertest.Together(group)
}

func TestFollowedPagesShareOneRenewedLogin(t *testing.T) {
	t.Setenv("RIGHT", "sesame")
	site := newMembersSite(t)
	site.expireAt = "/item2"
	r, err := recipe.Parse([]byte(`{version: 1, url: "` + site.address + `/list",
		steps: [{fill: "[name=user]", text: ann}, {fill: "[name=pw]", secret: RIGHT}, {click: Go}],
		rows: {selector: li}, fields: {link: {selector: a, attribute: href}},
		follow: [{link: link, fields: {name: {selector: li}}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	options := LoadOptions{Browser: browsertest.Path(t), AllowEnv: []string{"RIGHT"}}
	var names []string
	for result, err := range ExtractAll(t.Context(), BatchRequest{Recipe: r, Sources: slices.Values([]Source{FromURL(r.URL)}), LoadOptions: options}) {
		if err != nil || result.Status != StatusOK {
			t.Fatalf("%+v, %v", result, err)
		}
		names = result.Fields["name"]
	}
	site.mu.Lock()
	if len(names) != 8 || names[2] != "ann/item2" || site.logins != 2 || slices.Contains(site.rendered, "/item7") {
		t.Errorf("%q after %d logins, with %q rendered", names, site.logins, site.rendered)
	}
	site.mu.Unlock()

	alone, err := Repair(t.Context(), RepairRequest{Recipe: r, Follow: "link", Source: FromURL(site.address + "/item3"), LoadOptions: options})
	if err != nil || alone.Status != RepairHealthy {
		t.Errorf("a followed page alone: %+v, %v", alone, err)
	}
}

func TestAChallengeIsBlockedWhateverMatches(t *testing.T) {
	for markup, want := range map[string]Status{
		`<title>Shop</title><h1>Please verify that you are a human</h1><li>Ray 7`:            StatusBlocked,
		`<p>Verify you’re human to go on.</p><ul><li>Help</ul>`:                              StatusBlocked,
		`<h1>Help</h1><ul><li>Why must I verify you are human?</ul>`:                         StatusOK,
		`<h1>Just a moment</h1><li>A novel`:                                                  StatusOK,
		`<h1>Contact</h1><li>Mail<form><textarea></textarea><p>Confirm you are human</form>`: StatusOK,
		`<h1>Verify you are human</h1><li>An essay</li><p>` + strings.Repeat("On it. ", 300): StatusOK,
	} {
		got, err := Extract(t.Context(), ExtractRequest{Recipe: recipetest.Items(t, "url: x"), Source: Source{HTML: markup}})
		if err != nil || got.Status != want || (len(got.Fields["value"]) == 0) != (want == StatusBlocked) {
			t.Errorf("%.70s: %+v, %v; want %s", markup, got, err, want)
		}
	}
}
