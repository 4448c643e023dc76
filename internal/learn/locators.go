package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/dom/aria"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/learn/locate"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// scopeOf returns the document, frame or shadow root that has an element, and the hosts on the way there.
func scopeOf(p *page.Page, n *html.Node) (*page.Page, []*html.Node) {
	if similarity.Contains(p.Root(), n) {
		return p, nil
	}
	for host, inner := range p.Inner() {
		if scope, hosts := scopeOf(inner, n); scope != nil {
			return scope, append([]*html.Node{host}, hosts...)
		}
	}
	return nil, nil
}

// elementOf returns a target's role and name by its markup, as extraction will read them.
func elementOf(target locate.Target) recipe.Element {
	return recipe.Element{Role: aria.Role(target.Node), Name: aria.NewIndex(target.Page.Root()).Name(target.Node)}
}

// shownElementOf leaves out of the name what a browser did not display.
func shownElementOf(target locate.Target) recipe.Element {
	index := aria.NewIndex(target.Page.Root())
	index.Hides = target.Page.Hides
	return recipe.Element{Role: aria.Role(target.Node), Name: index.Name(target.Node)}
}

// addLocators gives a target's finding its locators, and says which of its forms count elements.
func (s *search) addLocators(ctx context.Context, f *Finding, goal recipe.Goal, targets []locate.Target) {
	xpath, xpathCounts := locate.XPath(targets)
	playwright, byRole := locate.Playwright(targets, true)
	s.reachOut(ctx, func() {
		if !s.confirmLocators(ctx, f, goal, targets, xpath) && byRole {
			playwright, byRole = locate.Playwright(targets, false)
		}
	})
	if !byRole {
		f.Hints = append(f.Hints, "no role and accessible name single the control out, so the Playwright locator goes by its markup")
	}
	var counting []string
	if f.Positional {
		counting = append(counting, "the CSS selector")
	}
	_, hosts := scopeOf(goal.Samples[0].Page, targets[0].Node)
	if len(hosts) > 0 && !locate.IsFrame(hosts[len(hosts)-1]) {
		xpath = "" // which does not enter a shadow root
	} else if xpathCounts {
		counting = append(counting, "the XPath")
	}
	if playwright == "" {
		if playwright = "css=" + f.Selector; f.Positional {
			counting = append(counting, "the Playwright locator")
		}
	}
	for i, host := range slices.Backward(f.Within.Hosts()) {
		if locate.IsFrame(hosts[i]) {
			host += " >> internal:control=enter-frame"
		}
		playwright = host + " >> " + playwright
	}
	f.Locators = &discover.Locators{XPath: xpath, Playwright: playwright}
	if len(counting) == 0 {
		return
	}
	warning := strings.Join(counting, " and ") + " can only count rows or elements, and will point elsewhere once they are sorted, filtered or added to"
	if f.Positional && len(counting) == 1 {
		warning += ": use the XPath or Playwright locator"
	}
	f.Warnings = append(f.Warnings, warning)
}

// confirmLocators tries the XPath on each live page, and reports whether the
// accessibility trees there have the role and name that the markup suggests.
func (s *search) confirmLocators(ctx context.Context, f *Finding, goal recipe.Goal, targets []locate.Target, xpath string) (agreed bool) {
	agreed = true
	for _, d := range s.documents {
		i := slices.IndexFunc(goal.Samples, func(sample recipe.Sample) bool { return sample.Page == d.Page })
		if i < 0 || d.Tab == nil || !f.BrowserChecked {
			continue
		}
		role, name, err := d.Tab.Identify(ctx, f.Selector, xpath)
		if err != nil {
			outcome := "could not be checked"
			if f.BrowserChecked = false; errors.Is(err, browser.ErrMismatch) {
				outcome = "does not hold"
			}
			f.Warnings = append(f.Warnings, fmt.Sprintf("the XPath %s on %s: %v", outcome, d.Source.String(), err))
			continue
		}
		// Chromium applies text-transform to a name, and Playwright does not.
		want := shownElementOf(targets[i])
		agreed = agreed && strings.Replace(role, "image", "img", 1) == want.Role && strings.EqualFold(strings.Join(strings.Fields(name), " "), want.Name)
	}
	return agreed
}
