package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/extract/control"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// AutoNext asks for the evident control for the next page, and needs no examples.
const AutoNext = "auto"

// scrollTrial is how long a page is scrolled to see whether its list grows.
const scrollTrial = 10 * time.Second

// A NextTrial follows a recipe's "next" control from an open page, and reports whether the list goes on there.
type NextTrial func(ctx context.Context, pages *load.Loader, r *recipe.Recipe, open *load.Document) (bool, error)

// onlyPaging reports whether a request asks for no field, but for the way to the next page or the look of an empty list.
func (r Request) onlyPaging() bool {
	return (r.Next != "" || r.Empty != nil && r.Extend != nil) && r.Describe == "" && !r.Target && len(r.fields()) == 0
}

// learnPaging notes how the list goes on, and how it looks without items.
func (s *search) learnPaging() error {
	if err := s.learnNext(); err != nil {
		return err
	}
	return s.learnEmpty()
}

// learnNext notes the control that leads to the next page: the one named, or else
// the evident one of a live list.
func (s *search) learnNext() error {
	learned := s.found.Recipe
	if s.Next == "" && (learned.Next != nil || !s.documents[0].Source.Remote() || !s.foundList()) {
		return nil
	}
	for _, d := range s.documents {
		button, label := s.nextOn(d)
		if button == nil {
			continue
		}
		learned.Next = s.nextBy(d.Page, button, label)
		return nil
	}
	switch s.Next {
	case "":
		return nil
	case AutoNext:
		return fault.Advise(fault.Errorf(fault.ErrNoSelector, "no control for a next page was found: if the list has one, give its label or a selector"), fault.Next)
	}
	return fault.Advise(fault.Errorf(fault.ErrNoSelector, "no enabled link or button has the label %q or matches it as a selector: give the text of the control that leads to the next page", s.Next), fault.Next)
}

// nextBy describes a control for the next page.
func (s *search) nextBy(p *page.Page, button *html.Node, label string) *recipe.Next {
	next := &recipe.Next{Text: label, Selector: cmp.Or(s.pin(p, button), control.PathTo(button))}
	if control.PagerOf(p, button).Has(button) {
		next.Text, next.Numbered = "", true
	}
	return next
}

func (s *search) nextOn(d *load.Document) (button *html.Node, label string) {
	switch {
	case s.Next != "" && s.Next != AutoNext:
		if button = control.Next(d.Page, recipe.Next{Text: s.Next}); button != nil {
			return button, s.Next
		}
		button = control.Next(d.Page, recipe.Next{Selector: s.Next})
	case d.Source.Remote() && len(s.found.Recipe.Fields) > 0:
		button = control.Next(d.Page, recipe.Next{})
	default:
		button = control.Certain(d.Page)
	}
	if button == nil {
		return nil, ""
	}
	return button, control.Label(button)
}

// pin returns a selector for one element, or "".
func (s *search) pin(p *page.Page, n *html.Node) string {
	goal := s.exact()
	goal.Samples = []recipe.Sample{{Page: p, Pointed: []*html.Node{n}}}
	if pinned := s.pinAsAsked(goal, synth.Pin(goal, recipe.Rule{}, goal.Samples[0].Pointed)); len(pinned) > 0 {
		return pinned[0].Rule.Selector
	}
	return ""
}

func (s *search) foundList() bool {
	for _, finding := range s.found.Fields {
		if len(finding.Values) > 1 {
			return true
		}
	}
	return false
}

// loadEmpty loads the page that is given as empty, without the steps that would search again.
func (s *search) loadEmpty(ctx context.Context) error {
	if s.Empty == nil {
		return nil
	}
	s.empty = &load.Document{Source: *s.Empty, Extends: s.Extend, Paged: true}
	s.pages.Begin(s.empty.Source)
	if err := s.empty.Parse(ctx); err != nil {
		return err
	}
	return s.pages.Showing(ctx, s.empty, Wanted(nil), func() error { return nil })
}

// learnEmpty notes the words of the page that is given as empty, or else what the list's total would say at 0.
func (s *search) learnEmpty() error {
	learned := s.found.Recipe
	if s.empty != nil {
		return s.learnEmptyMessage()
	}
	if learned.Empty != nil || !s.foundList() {
		return nil
	}
	p := s.documents[0].Page
	if found, _, err := extract.Apply(learned, p); err == nil {
		if at := control.Locate(p, found.Items(learned, p), extract.NextControl(p, learned)); at.Total > 0 {
			if empty := (recipe.Empty{Selector: s.pin(p, at.Element), Text: at.AtZero()}); empty.Selector != "" && !control.ShowsEmpty(p, empty) {
				learned.Empty = &empty
			}
		}
	}
	return nil
}

func (s *search) learnEmptyMessage() error {
	learned, p := s.found.Recipe, s.empty.Page
	var terms []string
	if address, err := url.Parse(p.URL()); err == nil {
		for _, values := range address.Query() {
			terms = append(terms, slices.DeleteFunc(values, func(term string) bool { return len(term) < 3 })...)
		}
	}
	if element, words := control.EmptyMessage(p, s.found.Pages, terms); element != nil {
		learned.Empty = &recipe.Empty{Selector: s.pin(p, element), Text: words}
		if found, _, err := extract.Apply(learned, p); err == nil && learned.Empty.Selector != "" {
			if found.Judge(learned, p); found.Status == extract.OK && (found.Count() == 0 || len(found.Records) == 0 && learned.Rows != nil) {
				return nil
			}
		}
	}
	return fault.Errorf(fault.ErrNoSelector, "%s is given as empty, but it has values, or no words such as \"No results\" that the other pages lack: "+
		"give the page of a search without hits, or write the recipe's empty key by hand", s.empty.Source)
}

// tryPaging sees on a live page where the list goes on: behind the control that was
// learned, or further down. It changes the open tab, so it comes last.
func (s *search) tryPaging(ctx context.Context) error {
	learned := s.found.Recipe
	at := slices.IndexFunc(s.documents, func(d *load.Document) bool {
		return d.Source.Remote() && !d.Borrowed && d.Source.Tab == nil && (learned.Next == nil || extract.NextControl(d.Page, learned) != nil)
	})
	switch {
	case at < 0 || s.Target || s.TryNext == nil || len(learned.Fields) == 0 || s.Extend != nil && s.Extend.Next != nil && s.Next == "":
		return nil
	case learned.Next != nil:
		return s.proveNext(ctx, s.documents[at])
	case s.foundList():
		s.tryScrolling(ctx, s.documents[at])
	}
	return nil
}

func (s *search) proveNext(ctx context.Context, d *load.Document) error {
	learned := s.found.Recipe
	button := extract.NextControl(d.Page, learned)
	link := control.Link(d.Page, button)
	if link != "" && link == control.Link(d.Page, control.PagerOf(d.Page, button).Following()) || control.CountsOn(d.Page.URL(), link) {
		return nil // the address is proof enough
	}
	leadsOn, err := false, errors.New("a click might send its form")
	if link != "" || s.Next != "" || !submits(button) {
		leadsOn, err = s.TryNext(ctx, s.pages, learned, d)
	}
	problem := fmt.Sprintf("the control %s does not lead to more of the list", learned.Next.Selector)
	switch {
	case err != nil:
		s.notice("the control for the next page was not tried: " + s.pages.Redact(fault.Explain(ctx, err)))
	case !leadsOn && s.Next != "":
		return fault.Advise(fault.Errorf(fault.ErrNoSelector, "%s: give the label or a selector of the one that does", problem), fault.Next)
	case !leadsOn:
		learned.Next = nil
		s.notice(problem + ", so it was left out; if there is a next page, name its control" + fault.Cite(ctx, fault.Next))
	}
	return ctx.Err()
}

// submits reports whether a control may post a form, which nobody asked for.
func submits(button *html.Node) bool {
	for n := button; n != nil && page.Attr(button, "type") != "button"; n = n.Parent {
		if n.Data == "form" && strings.EqualFold(page.Attr(n, "method"), "post") {
			return true
		}
	}
	return false
}

func (s *search) tryScrolling(ctx context.Context, d *load.Document) {
	learned := s.found.Recipe
	if d.Tab == nil || !load.HasScripts(d.Page) || slices.ContainsFunc(learned.Steps, func(step recipe.Step) bool { return step.Scroll+step.LoadMore != "" }) {
		return
	}
	count := func(p *page.Page) int {
		if found, _, err := extract.Apply(learned, p); err == nil {
			return found.Count()
		}
		return 0
	}
	trial, cancel := context.WithTimeout(ctx, scrollTrial)
	defer cancel()
	if d.Tab.Act(trial, []recipe.Step{{Scroll: recipe.WholePage, Limit: 1}}, func(*page.Page) bool { return true }) != nil {
		return
	}
	if before, after := count(d.Page), count(d.Tab.Page()); after > before {
		s.notice(fmt.Sprintf("the list grows on scrolling, from %d to %d so far; to read all of it, add a scroll step%s", before, after, fault.Cite(ctx, fault.Scroll)))
	}
}
