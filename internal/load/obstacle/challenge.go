package obstacle

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/page"
)

// challengeText is the most text, in bytes, of a page that is a challenge by any sentence
// of it. On a longer one, the title or a heading has to say so.
const challengeText = 400

// IsChallenge reports whether a page does nothing but ask for proof of a human. It is
// surer than [On], so it holds against values found there, and is quick on any other page.
func IsChallenge(p *page.Page) bool {
	var all, headings strings.Builder
	var gather func(n *html.Node, heading bool) (short bool)
	gather = func(n *html.Node, heading bool) bool {
		switch n.DataAtom {
		case atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Svg, atom.Header, atom.Nav, atom.Footer, atom.Aside,
			atom.A, atom.Li, atom.Table, atom.Article: // These may be about such checks.
			return true
		case atom.Title, atom.H1, atom.H2:
			heading = true
		}
		if n.Type == html.ElementNode && n.DataAtom != atom.Head && n.DataAtom != atom.Title && p.Hides(n) {
			return true
		}
		if n.Type == html.TextNode {
			for word := range strings.FieldsSeq(n.Data) {
				if all.WriteString(word + " "); heading {
					headings.WriteString(word + " ")
				}
			}
		}
		for child := range n.ChildNodes() {
			if !gather(child, heading) {
				return false
			}
		}
		return all.Len() <= wallText
	}
	if !gather(p.Root(), false) || !demandsProof(all.String()) {
		return false
	}
	bodies, _ := p.Select("main, body")
	if len(bodies) == 0 {
		return false
	}
	size := len(page.Text(bodies[len(bodies)-1]))
	fields, _ := p.Select("textarea, input[type=email], input[type=password]") // A form of the site's own may carry a check.
	return size <= wallText && demandsProof(headings.String()) || size <= challengeText && len(fields) == 0
}

func demandsProof(text string) bool {
	text = strings.NewReplacer("’", "'", "you're", "you are", "you’re", "you are", " that ", " ", " a ", " ").Replace(strings.ToLower(text))
	return slices.ContainsFunc([]string{
		"verify you are human", "verifying you are human", "confirm you are human", "prove you are human",
		"you are not robot", "you are not bot", "checking your browser", "unusual traffic from your", "human verification",
		"dass sie ein mensch sind", "que vous êtes humain", "que vous êtes un humain", "que eres humano", "que eres un ser humano",
	}, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// PasswordForm describes the fields of the first form that shows a password field, so
// that it is known again. It returns "" if there is none.
func PasswordForm(p *page.Page) string {
	passwords, _ := p.Select(`input[type="password" i]`)
	at := slices.IndexFunc(passwords, func(n *html.Node) bool { return !hidden(p, n) })
	if at < 0 {
		for _, inner := range p.Inner() {
			if form := PasswordForm(inner); form != "" {
				return form
			}
		}
		return ""
	}
	form := passwords[at]
	for n := range form.Ancestors() {
		if n.DataAtom == atom.Form {
			form = n
			break
		}
	}
	fields := []string{"password " + page.Attr(passwords[at], "name")}
	for n := range form.Descendants() {
		if n.DataAtom == atom.Input && strings.EqualFold(page.Attr(n, "type"), "password") {
			fields = append(fields, page.Attr(n, "name"))
		}
	}
	return strings.Join(fields, ",")
}
