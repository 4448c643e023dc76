package load

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/lazy"
	"github.com/cssleuth/cssleuth/page"
)

// Redacted reports whether a secret was taken out of a text.
func Redacted(text string) bool { return strings.Contains(text, redacted) }

// addPage adds the passwords and tokens that a site wrote into a page. It knows them by
// their names, and then finds them wherever the page repeats them.
func (s *secrets) addPage(p *page.Page) {
	search := tokenSearch{secrets: s, presumed: map[string]map[string]bool{}}
	search.scope(p)
	// A session has a token or two of one name. More are ids of records, and so is one that is shown.
	const mostOfAName = 2
	for _, values := range search.presumed {
		for value := range values {
			if len(values) <= mostOfAName && !strings.Contains(search.shown.String(), value) {
				s.add(value)
			}
		}
	}
}

type tokenSearch struct {
	secrets *secrets
	// presumed has, by name, the values that are only named like secrets.
	presumed map[string]map[string]bool
	shown    strings.Builder
}

func (t *tokenSearch) scope(p *page.Page) {
	for n := range p.Root().Descendants() {
		switch {
		case n.Type == html.ElementNode:
			t.element(n)
		case n.Type == html.TextNode && !page.Unread(n.Parent):
			t.shown.WriteString(n.Data)
		default:
			t.code(n.Data)
		}
	}
	for _, inner := range p.Inner() {
		t.scope(inner)
	}
}

func (t *tokenSearch) element(n *html.Node) {
	switch kind, value := strings.ToLower(page.Attr(n, "type")), page.Attr(n, "value"); {
	case n.Data == "meta":
		t.named(page.Attr(n, "name"), page.Attr(n, "content"), true)
	case n.Data != "input":
	case kind == "password", kind == "hidden" && isPassword(page.Attr(n, "name")):
		// It may be a word of the page. The last pair is that of a saved tree.
		for _, around := range [][2]string{{`="`, `"`}, {"='", "'"}, {"=", " "}, {"=", ">"}, {"\t", "\n"}} {
			t.secrets.addBetween("value"+around[0], value, around[1])
		}
		t.named("password", value, true)
	case kind == "hidden":
		t.named(page.Attr(n, "name"), value, true)
		t.named(page.Attr(n, "id"), value, true)
	}
	for _, a := range n.Attr {
		if strings.HasPrefix(a.Val, "data:") {
			continue
		}
		t.named(strings.TrimPrefix(a.Key, "data-"), a.Val, false)
		t.code(a.Val)
		if start, end := findLogin(a.Val); start > 0 && end > start {
			user, password, _ := strings.Cut(a.Val[start:end-1], ":")
			t.secrets.addAfter(unescaped(user)+":", unescaped(password))
		}
	}
}

// assignment finds a parameter of an address, and a named string of a script or of JSON.
var assignment = lazy.Regexp(`([\w-]+)(?:=|\\?["']?\s*[:=]\s*\\?["'])((?:[\w+/.:%~-]|\\/){8,}=*)`)

func (t *tokenSearch) code(text string) {
	if !strings.ContainsAny(text, ":=") {
		return
	}
	for _, pair := range assignment().FindAllStringSubmatch(text, -1) {
		t.named(pair[1], unescaped(strings.ReplaceAll(pair[2], `\/`, "/")), false)
	}
}

// named judges a value by its name. One that is sent back, as that of a form is, needs no more evidence.
func (t *tokenSearch) named(name, value string, sentBack bool) {
	if !looksRandom(value) {
		return
	}
	plain := plainName(name)
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(plain, word) })
	}
	ofSession := NamesSecret(name) || slices.Contains([]string{"sid", "session", "sessionkey", "auth", "cookie"}, plain)
	switch {
	case has("csrf", "xsrf", "forgery", "authenticity", "nonce", "sesskey", "formkey", "viewstate", "eventvalidation"), ofSession && sentBack:
		t.secrets.add(value)
	case ofSession && !has("page", "next", "continuation", "signature"): // These only lead to a page or a file.
		if t.presumed[plain] == nil {
			t.presumed[plain] = map[string]bool{}
		}
		t.presumed[plain][value] = true
	}
}

// looksRandom tells a token from a word, such as the name of the header to send it in, and from an address.
func looksRandom(value string) bool {
	const longestWord = 19
	has := func(kind func(rune) bool) bool { return strings.ContainsFunc(value, kind) }
	return len(value) >= shortestPresumed && !strings.ContainsAny(value, " \t\n<>\"'{") && !strings.Contains(value, "://") &&
		(has(unicode.IsDigit) && has(unicode.IsLetter) || len(value) > longestWord)
}
