// Package obstacle recognises a login or bot wall in the place of a page.
package obstacle

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/page"
)

// wallText is the most text, in bytes, that a wall has. A longer page has
// content of its own, whatever forms it also carries.
const wallText = 1500

// What [On] finds.
const (
	BotCheck  = "a bot check"
	LoginForm = "a login form"
)

// On names what plainly stands in the place of a page's content, or returns "".
func On(p *page.Page) string {
	shown := func(css string) []*html.Node {
		found, _ := p.Select(css) // the selectors here are fixed and cheap
		return slices.DeleteFunc(found, func(n *html.Node) bool { return hidden(p, n) })
	}
	if content := shown("main, body"); len(content) > 0 && len(page.Text(content[len(content)-1])) > wallText {
		return ""
	}
	const outsideFurniture = ":not(header *, nav *, aside *, footer *)"
	titles, _ := p.Select("head > title")
	switch {
	case IsChallenge(p), slices.ContainsFunc(append(titles, shown("h1")...), announcesBotCheck),
		len(shown(":is(#challenge-form, #px-captcha, .g-recaptcha, .h-captcha, .cf-turnstile)"+outsideFurniture)) > 0:
		return BotCheck
	case len(shown(`input[type="password" i]`+outsideFurniture)) > 0:
		return LoginForm
	}
	return ""
}

func hidden(p *page.Page, n *html.Node) bool {
	for ; n != nil; n = n.Parent {
		if p.Hides(n) {
			return true
		}
	}
	return false
}

func announcesBotCheck(heading *html.Node) bool {
	text := strings.ToLower(page.Text(heading))
	return slices.ContainsFunc([]string{
		"just a moment", "attention required", "access denied", "checking your browser",
		"are you a robot", "are you human", "you are human", "you are a human", "robot check", "unusual traffic",
	}, func(phrase string) bool { return strings.Contains(text, phrase) })
}
