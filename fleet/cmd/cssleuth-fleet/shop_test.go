package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

const itemRecipe = "version: 1\nfields:\n  name: {selector: h1}\n  stock: {selector: .stock, type: integer}\n"

// A shop is a site on many hosts, which counts what it is asked.
type shop struct {
	hosts []string
	// before is called for each page.
	before func(*http.Request)

	mu                 sync.Mutex
	asked              map[string]int
	pages              int
	underWay, mostOnce map[string]int // by host
}

func newShop(t testing.TB, hosts int, before func(*http.Request)) *shop {
	s := &shop{before: before, asked: map[string]int{}, underWay: map[string]int{}, mostOnce: map[string]int{}}
	for range hosts {
		server := httptest.NewServer(s)
		t.Cleanup(func() {
			server.CloseClientConnections()
			server.Close()
		})
		s.hosts = append(s.hosts, server.URL)
	}
	return s
}

func (s *shop) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *shop) served() (pages int) {
	s.locked(func() { pages = s.pages })
	return pages
}

func (s *shop) times(request string) (n int) {
	s.locked(func() { n = s.asked[request] })
	return n
}

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.locked(func() { s.asked[r.Method+" "+r.URL.Path]++ })
	if r.URL.Path == "/robots.txt" || r.URL.Path == "/favicon.ico" {
		_, _ = fmt.Fprint(w, "User-agent: *\nDisallow: /private\n")
		return
	}
	s.locked(func() {
		s.pages++
		s.underWay[r.Host]++
		s.mostOnce[r.Host] = max(s.mostOnce[r.Host], s.underWay[r.Host])
	})
	if s.before != nil {
		s.before(r)
	}
	s.locked(func() { s.underWay[r.Host]-- })
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	var n, page int
	switch scan := func(format string, into ...any) bool {
		_, err := fmt.Sscanf(r.URL.Path, format, into...)
		return err == nil
	}; {
	case scan("/item/%d", &n):
		_, _ = fmt.Fprintf(w, `<!doctype html><h1>Kettle &lt;%d&gt; “é”</h1><b class=stock>%d</b>`, n, 9007199254740000+n)
	case scan("/list/%d/%d", &n, &page):
		for i := range 2 {
			_, _ = fmt.Fprintf(w, `<li><a href=/item/%d>Buy</a> <span class=price>£%d.50</span>`, 100*n+10*page+i, page+i)
		}
		if page < 3 {
			_, _ = fmt.Fprintf(w, `</li><a rel=next href=/list/%d/%d>Next</a>`, n, page+1)
		}
	case scan("/member/%d", &n):
		member(w, r, n)
	case r.URL.Path == "/empty":
		_, _ = fmt.Fprint(w, `<!doctype html><p>Nothing here.`)
	default:
		http.NotFound(w, r)
	}
}

const password = "correct-horse-9"

// member has a page that needs a login, and that a script writes.
func member(w http.ResponseWriter, r *http.Request, n int) {
	if r.PostFormValue("password") == password {
		http.SetCookie(w, &http.Cookie{Name: "member", Value: "yes", Path: "/"})
		http.Redirect(w, r, r.URL.Path, http.StatusSeeOther)
	} else if _, err := r.Cookie("member"); err != nil {
		_, _ = fmt.Fprint(w, `<!doctype html><form method=post><label>Password <input type=password name=password></label><button>Log in</button></form>`)
	} else {
		_, _ = fmt.Fprintf(w, `<!doctype html><h1></h1><script>document.querySelector("h1").textContent = "Member " + %d</script>`, n)
	}
}

// items lists so many, going round the hosts.
func (s *shop) items(n int) string {
	var list strings.Builder
	for i := range n {
		fmt.Fprintf(&list, "%s/item/%d\n", s.hosts[i%len(s.hosts)], i)
	}
	return list.String()
}

// expectItems checks that a CSV has each of [shop.items] once, in order.
func (s *shop) expectItems(t testing.TB, csv string, n int) {
	t.Helper()
	rows := strings.Split(strings.TrimSpace(csv), "\n")[1:]
	if len(rows) != n {
		t.Fatalf("got %d records, want %d", len(rows), n)
	}
	for i, row := range rows {
		if want := fmt.Sprintf("%s/item/%d,ok,Kettle <%d> “é”,%d", s.hosts[i%len(s.hosts)], i, i, 9007199254740000+i); strings.TrimSpace(row) != want {
			t.Fatalf("record %d is %q, want %q", i, row, want)
		}
	}
}
