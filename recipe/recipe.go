// Package recipe is the saved form of a discovery: named rules in a small YAML
// file that people can review and edit, and that applies to a page with no model.
//
//	r, err := recipe.Load("kettles.yaml")
//	found, err := r.Apply(p)
//
// A recipe file looks like this:
//
//	version: 1
//	url: https://shop.example/kettles
//	render: true
//	fields:
//	  name:
//	    selector: '.product h2'
//	  link:
//	    selector: '.product a'
//	    attribute: href
//	    absolute: true
package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/typed"
)

// version is the newest format that this package reads, and the one it writes.
const version = 1

// A Recipe is a set of named rules for one kind of page. Its JSON form has the
// same shape as its YAML form.
type Recipe struct {
	// URL is the page that the recipe was learned from, if it has an address.
	URL string `yaml:"url,omitempty"`
	// Render is true if the values appear only once the page's scripts have run.
	Render bool `yaml:"render,omitempty"`
	// Session, if set, is how to present oneself to the site.
	Session *Session `yaml:"session,omitempty"`
	// Parameters has the default for each {{name}} in the recipe, or "" if every run
	// has to give a value. See [Recipe.Bind].
	Parameters map[string]string `yaml:"parameters,omitempty"`
	// Steps are taken in a browser, in order, before the page is read.
	Steps []Step `yaml:"steps,omitempty"`
	// Next, if set, leads to the list's next page.
	Next *Next `yaml:"next,omitempty"`
	// Empty, if set, tells a list without items from a page that has changed.
	Empty *Empty `yaml:"empty,omitempty"`
	// Rows, if set, groups the values into records.
	Rows *Rows `yaml:"rows,omitempty"`
	// Fields are in output order. They are saved as a mapping from name to rule.
	Fields []Field `yaml:"fields"`
	// Follow gives each record the fields of the pages that its links lead to.
	Follow []Follow `yaml:"follow,omitempty"`
	// Fixtures are saved pages that the recipe must keep giving the same values on.
	Fixtures []Fixture `yaml:"fixtures,omitempty"`
}

// A Fixture names two files, by paths with slashes, relative to the recipe's.
type Fixture struct {
	// Page is the page as it was seen.
	Page string `yaml:"page"`
	// Expected is what the recipe should find there.
	Expected string `yaml:"expected"`
}

// A Field is a rule and the name that its values go by.
type Field struct {
	Name string `json:"name" yaml:"-"`
	Rule `yaml:",inline"`
	// Otherwise has rules for the site's other templates. Of the field's own rule and
	// these, the first that finds something on a page gives the values.
	Otherwise []Rule `json:"otherwise,omitempty" yaml:"otherwise,omitempty"`
	// Element, if set, makes the field assert one element rather than read a text.
	Element *Element `json:"element,omitempty" yaml:"element,omitempty"`
	// Type, if set, is what the values are also read as: number, integer, money, date,
	// datetime, time or boolean.
	Type string `json:"type,omitempty" yaml:"type,omitempty"`
	// Format, if set, is how the site writes values of the Type, such as 1.234,5.
	Format string `json:"format,omitempty" yaml:"format,omitempty"`
	// Optional is true if a page without the field is still in order.
	Optional bool `json:"optional,omitempty" yaml:"optional,omitempty"`
	// Fixed is true if the values are the site's own words, such as labels, which a live
	// check compares with the fixture's.
	Fixed bool `json:"fixed,omitempty" yaml:"fixed,omitempty"`
	// Page is true if the field is of the whole page, and repeats in each record.
	Page bool `json:"page,omitempty" yaml:"page,omitempty"`
	// Heading is true if the field stands above rows, and repeats in the record of each
	// row below it, up to the next heading or the end of its section.
	Heading bool `json:"heading,omitempty" yaml:"heading,omitempty"`
	// Join, if set, gives a record all the values in its row, with this text between them.
	Join string `json:"join,omitempty" yaml:"join,omitempty"`
	// Confidence, if not 0, is the chance that the field holds on the site's other pages.
	Confidence float64 `json:"confidence,omitempty" yaml:"confidence,omitempty"`
	// Witnesses gave the same values from other evidence. They vote on each page's values.
	Witnesses []Rule `json:"witnesses,omitempty" yaml:"witnesses,omitempty"`
	// Profile, if set, describes the values that the rule was learned from.
	Profile *Profile `json:"profile,omitempty" yaml:"profile,omitempty"`
	// CrossCheck reads the same values from <meta> tags or JSON-LD, best source first.
	CrossCheck []Rule `json:"cross_check,omitempty" yaml:"cross_check,omitempty"`
	// Remembered, if set, is what repair knows the field by.
	Remembered *Memory `json:"remembered,omitempty" yaml:"remembered,omitempty"`
}

// Check reports what is wrong with the recipe, if anything.
func (r Recipe) Check() error {
	if len(r.Fields) == 0 {
		return errors.New("the recipe has no fields: add one under fields, with a selector")
	}
	seen := make(map[string]bool, len(r.Fields))
	for _, field := range r.Fields {
		if seen[field.Name] {
			return fmt.Errorf("two fields are named %q: rename one", field.Name)
		}
		seen[field.Name] = true
		if err := field.check(); err != nil {
			return err
		}
	}
	return cmp.Or(r.Rows.check(), r.Empty.check(), r.checkSteps(), r.checkParameters(), r.Session.Check(), r.checkFollow())
}

func (f Field) check() error {
	if strings.TrimSpace(f.Name) == "" {
		return errors.New("a field has no name")
	}
	if !(0 <= f.Confidence && f.Confidence <= 1) {
		return fmt.Errorf("field %q: confidence is %v: write a number from 0 to 1, or remove it", f.Name, f.Confidence)
	}
	if f.Heading && (f.Page || f.Join != "") {
		return fmt.Errorf("field %q: a heading is one value for the rows below it: remove heading, or page and join", f.Name)
	}
	if f.Type != "" && (f.Join != "" || f.Element != nil) {
		return fmt.Errorf("field %q: a type is for single values: remove type, or join and element", f.Name)
	}
	err := cmp.Or(f.Check(), typed.Check(f.Type, f.Format), f.Profile.check(),
		checkRules("otherwise", f.Otherwise), checkRules("witnesses", f.Witnesses), checkRules("cross_check", f.CrossCheck))
	if err != nil {
		return fmt.Errorf("field %q: %w", f.Name, err)
	}
	return nil
}

func checkRules(key string, rules []Rule) error {
	for _, rule := range rules {
		if err := rule.Check(); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}
