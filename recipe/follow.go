package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// mostDepth is how many links may lie between a list and a page of its records.
const mostDepth = 5

// A Follow gives each record the fields of the page that one of its links leads to.
type Follow struct {
	// Link names the field that has the address.
	Link string `yaml:"link"`
	// Hosts are those that the link may lead to beside the list's own, with or without a port.
	Hosts []string `yaml:"hosts,omitempty"`
	// Recipe is for the linked page, which is loaded in the list's session. If it has
	// rows, the record repeats for each. It may follow links of its own.
	Recipe Recipe `yaml:",inline"`
}

// AllFields returns the fields of a whole record in order: the recipe's own, then
// those of the pages that it follows.
func (r Recipe) AllFields() []Field {
	fields := slices.Clone(r.Fields)
	for _, follow := range r.Follow {
		fields = append(fields, follow.Recipe.AllFields()...)
	}
	return fields
}

func (r Recipe) checkFollow() error {
	if len(r.Follow) == 0 {
		return nil
	}
	if r.followsBeyond(mostDepth) {
		return fmt.Errorf("follow is nested more than %d deep: make the last pages a recipe of their own", mostDepth)
	}
	for i, follow := range r.Follow {
		if slices.ContainsFunc(r.Follow[:i], func(f Follow) bool { return f.Link == follow.Link }) {
			return fmt.Errorf("%q is followed twice: put all the fields of its page under one entry", follow.Link)
		}
		if err := cmp.Or(follow.check(r.Fields), follow.Recipe.Check()); err != nil {
			return fmt.Errorf("follow %q: %w", follow.Link, err)
		}
	}
	seen := map[string]bool{}
	for _, field := range r.AllFields() {
		if seen[field.Name] {
			return fmt.Errorf("two fields of a record are named %q, one of them on a followed page: rename one", field.Name)
		}
		seen[field.Name] = true
	}
	return nil
}

func (r Recipe) followsBeyond(depth int) bool {
	return slices.ContainsFunc(r.Follow, func(f Follow) bool { return depth == 0 || f.Recipe.followsBeyond(depth-1) })
}

func (f Follow) check(fields []Field) error {
	i := slices.IndexFunc(fields, func(field Field) bool { return field.Name == f.Link })
	switch {
	case i < 0:
		return errors.New("no field has that name: under link, name the field that has the address")
	case fields[i].Join != "":
		return errors.New("the field joins several values, which is no address: remove its join")
	case f.Recipe.Session != nil || len(f.Recipe.Parameters) > 0:
		return errors.New("a followed page has the list's session and parameters: move them to the top of the recipe")
	case slices.ContainsFunc(f.Recipe.Steps, func(s Step) bool { return s.Secret != "" }):
		return errors.New("a secret is not typed wherever a link leads: move that step to the top of the recipe")
	}
	for _, host := range f.Hosts {
		if !isOrigin("http://"+host) || strings.ContainsAny(host, "/*") {
			return fmt.Errorf("%q is not a host: write one such as shop.example or shop.example:8080", host)
		}
	}
	return nil
}
