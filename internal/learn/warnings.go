package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

func (f *Finding) warn(format string, args ...any) {
	const lead = "the selector alone, pasted into a browser, would not give these values: "
	f.Warnings = append(f.Warnings, lead+fmt.Sprintf(format, args...))
}

// warnOfExtras warns of each way in which the rule is more than standard CSS
// whose matches' texts are the values. A target's selector is for the element,
// so how the recipe reads that is nothing to warn of.
func (f *Finding) warnOfExtras(ctx context.Context, p *page.Page, target bool) {
	if !f.Standard {
		f.warn("it is not standard CSS; ask for standard CSS to get one that is%s", fault.Cite(ctx, fault.StandardCSS))
	}
	if len(f.Otherwise) > 0 {
		f.warnOfTemplates()
		return
	}
	nodes, _ := p.Select(f.Selector) // it passed validation on this page
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		texts[i] = page.Text(n)
	}
	switch steps := readingSteps(f.Rule); {
	case slices.Equal(texts, f.Values) && f.Within == "":
	case len(steps) > 0 && target && f.Within == "":
	case len(steps) > 0:
		f.warn("the recipe also %s", strings.Join(steps, ", and "))
	default:
		f.warn("it matches %d elements, and the recipe skips those without text", len(nodes))
	}
}

func (f *Finding) warnOfTemplates() {
	var rules []string
	for _, rule := range append([]recipe.Rule{f.Rule}, f.Otherwise...) {
		rules = append(rules, strings.Join(append([]string{rule.Selector}, readingSteps(rule)...), " and "))
	}
	f.warn("the pages are of %d templates, so the recipe tries %s", len(rules), strings.Join(rules, "; if that finds nothing, it tries "))
}

func readingSteps(rule recipe.Rule) []string {
	var steps []string
	add := func(applies bool, step string) {
		if applies {
			steps = append(steps, step)
		}
	}
	add(rule.Within != "", fmt.Sprintf("matches it inside %s", rule.Within))
	add(rule.Column != "", fmt.Sprintf("takes the column that is headed %q", rule.Column))
	add(rule.In != "", fmt.Sprintf("keeps those in the row or section that has %q", rule.In))
	add(rule.Exact, "takes that text only where it stands alone")
	add(rule.Attribute != "", fmt.Sprintf("reads the %s attribute", rule.Attribute))
	add(rule.Read == recipe.OwnText, "leaves out the text of child elements")
	add(rule.Read == recipe.FollowingText, "reads the text that follows each match")
	add(rule.Read == recipe.Lines, "splits the text into lines")
	add(rule.Read == recipe.Value, "reads what each control shows")
	add(rule.Read == recipe.Checked, "reads whether each box is ticked")
	add(rule.Read == recipe.Image, "reads the address of each image, loaded or not")
	add(rule.Read == recipe.WidestImage, "reads the address of each image at its widest")
	add(rule.Unstruck, "leaves out what is struck through")
	add(rule.Cents != "", fmt.Sprintf("puts %q before raised cents", rule.Cents))
	add(rule.Omit != "", fmt.Sprintf("leaves out the text of %q", rule.Omit))
	add(rule.JSON != "", fmt.Sprintf("reads %q from the JSON in each match", rule.JSON))
	add(rule.After != "", fmt.Sprintf("keeps what follows %q", rule.After))
	add(rule.Before != "", fmt.Sprintf("keeps what precedes %q", rule.Before))
	add(rule.Pattern != "", fmt.Sprintf("keeps what matches %#q", rule.Pattern))
	add(rule.Absolute, "makes links absolute")
	return steps
}

// checkInBrowser asks each live page whether it reads the selector the same way.
func (f *Finding) checkInBrowser(ctx context.Context, documents []*load.Document) {
	for _, d := range documents {
		if d.Tab == nil || !f.Standard || f.Within != "" {
			continue
		}
		err := d.Tab.Verify(ctx, f.Selector)
		for _, rule := range f.Otherwise {
			if parsed, bad := selector.Parse(rule.Selector); err == nil && bad == nil && parsed.Standard() && rule.Within == "" {
				err = d.Tab.Verify(ctx, rule.Selector)
			}
		}
		f.BrowserChecked = err == nil
		switch {
		case errors.Is(err, browser.ErrMismatch):
			f.warn("on %s, %v", d.Source.String(), err)
			return
		case err != nil:
			f.Warnings = append(f.Warnings, fmt.Sprintf("the selector could not be checked on %s: %v", d.Source.String(), err))
			return
		}
	}
}
