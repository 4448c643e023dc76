// Package export writes a recipe as code for other libraries.
//
// The code gives the values that the recipe gives. Where a target has no way to
// do that, there is no code, and an error that says what stands in the way.
package export

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/recipe"
)

// ErrInexpressible is wrapped by the error for a recipe that a target cannot follow.
var ErrInexpressible = errors.New("cannot express this recipe")

// A Program is a recipe in a target's language.
type Program struct {
	Target string `json:"target"`
	Code   string `json:"code"`
	// Notices name the kinds of page on which the values would differ.
	Notices []string `json:"notices,omitempty"`
	// XPath has the expressions of the xpath target, apart.
	XPath *Expressions `json:"xpath,omitempty"`
}

// Targets returns the names that Write takes.
func Targets() []string { return []string{"playwright", "scrapy", "js", "xpath", "selenium"} }

// Write translates a recipe for a target.
func Write(r *recipe.Recipe, target string) (*Program, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	p, gaps := &Program{Target: target}, new(gaps)
	if len(r.Parameters) > 0 {
		gaps.place = "parameters"
		gaps.add("they are not exported; write their values in the recipe, or use cssleuth extract")
	}
	if r.Rows != nil && r.Rows.Columns {
		gaps.place = "rows"
		gaps.add("columns is not exported; use cssleuth extract")
	}
	if len(r.Follow) > 0 && target != "scrapy" {
		gaps.place = "follow"
		gaps.add("links are followed only in the export to scrapy; or use cssleuth extract")
		gaps.advice = append(gaps.advice, fault.ExportTo.With("scrapy"))
	}
	switch target {
	case "playwright":
		p.Code = playwright(r, gaps)
	case "scrapy":
		p.Code = scrapy(r, gaps)
		p.Notices = []string{"on badly nested markup, Scrapy's parser may build another tree than a browser's"}
	case "js":
		function, _ := browserFunction(r, gaps, false)
		p.Code = "(" + function + ")();\n"
	case "selenium":
		p.Code = selenium(r, gaps)
	case "xpath":
		p.XPath, p.Notices = expressions(r, gaps)
		p.Code = p.XPath.table()
	default:
		return nil, fmt.Errorf("there is no target %q: use one of %s", target, strings.Join(Targets(), ", "))
	}
	for _, f := range r.AllFields() {
		if f.Type != "" {
			p.Notices = append(p.Notices, fmt.Sprintf("field %q: the code gives strings, and does not read them as %s", f.Name, f.Type))
		}
		if f.Element != nil {
			p.Notices = append(p.Notices, fmt.Sprintf("field %q: the code reads the match, if it has a value, and does not assert that it is the one %s", f.Name, f.Element))
		}
	}
	if len(r.Steps) > 0 {
		p.Notices = append(p.Notices, "the recipe's steps are not exported: take them before this reads the page")
	}
	if r.Session != nil {
		p.Notices = append(p.Notices, "the recipe's session is not exported: set its login and browser settings in the code")
	}
	if len(gaps.found) > 0 {
		return nil, fault.Advise(fmt.Errorf("%s %w:\n  %s", target, ErrInexpressible, strings.Join(gaps.found, "\n  ")), gaps.advice...)
	}
	return p, nil
}

// gaps collects all that a target cannot express, so that one run tells of it all.
type gaps struct {
	advice []fault.Option
	place  string
	found  []string
}

func (g *gaps) add(format string, args ...any) {
	g.found = append(g.found, g.place+": "+fmt.Sprintf(format, args...))
}

// enter starts on a field. A setting that this package does not know is a gap,
// for leaving it out would change the values.
func (g *gaps) enter(f recipe.Field) {
	g.place = fmt.Sprintf("field %q", f.Name)
	if len(f.Otherwise) > 0 {
		g.add("otherwise is not exported; use cssleuth extract, or a recipe for each template")
	}
	for setting, value := range reflect.ValueOf(f.Rule).Fields() {
		switch name := strings.ToLower(setting.Name); name {
		case "selector", "column", "read", "omit", "unstruck", "cents", "attribute", "json", "absolute", "after", "before", "pattern":
		default:
			if !value.IsZero() {
				g.add("%s is not exported; use cssleuth extract", name)
			}
		}
	}
}
