package recipe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/placeholder"
)

// Bind returns a copy of the recipe for one run. Each {{name}} in its address, its steps
// and its rules' In is replaced with the given value, or else the default under Parameters.
// It is an error if a name has neither, or if a given name is not the recipe's.
//
// Without any parameters, given or listed, braces in steps and the address are plain text.
// The copy has no parameters, and is for applying: it is the recipe itself that is saved.
func (r *Recipe) Bind(given map[string]string) (*Recipe, error) {
	bound := *r
	used := r.placeholders()
	known := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(used, maps.Keys(r.Parameters)))))
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if len(known) == 0 {
			return nil, fmt.Errorf("there is no parameter %q: write {{%s}} where its value belongs, or leave it out", name, name)
		} else if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no parameter %q, only %s", name, strings.Join(known, ", "))
		}
	}
	values := r.defaults()
	maps.Copy(values, given)
	err := cmp.Or(bound.fillRules(values), bound.fillFollowed(values, len(given)+len(r.Parameters) > 0))
	if len(given)+len(r.Parameters) == 0 {
		for _, step := range r.Steps {
			_, unset := placeholder.Label(step.In, nil)
			err = cmp.Or(err, unset)
		}
		return &bound, err
	}
	bound.Steps = slices.Clone(r.Steps)
	for i := range bound.Steps {
		err = cmp.Or(err, bound.Steps[i].fill(values))
	}
	address, unfit := placeholder.Address(r.URL, values)
	bound.URL = address
	return &bound, cmp.Or(err, unfit)
}

func (r *Recipe) defaults() map[string]string {
	values := map[string]string{}
	for name, value := range r.Parameters {
		if value != "" {
			values[name] = value
		}
	}
	return values
}

func (r *Recipe) placeholders() []string {
	texts := []string{r.URL}
	for _, step := range r.Steps {
		target, _ := step.Target()
		texts = append(texts, target, step.In, step.Text, step.Option)
	}
	for _, field := range r.Fields {
		for _, rule := range field.everyRule() {
			texts = append(texts, rule.In)
		}
	}
	names := placeholder.Names(texts...)
	for _, follow := range r.Follow {
		follow.Recipe.URL = "" // it is only where the page was learned
		names = append(names, follow.Recipe.placeholders()...)
	}
	return names
}

// fillRules gives the recipe fields of its own, with the values in them, and no parameters.
func (r *Recipe) fillRules(values map[string]string) error {
	r.Fields, r.Parameters = slices.Clone(r.Fields), nil
	for i := range r.Fields {
		field := &r.Fields[i]
		field.Otherwise, field.Witnesses = slices.Clone(field.Otherwise), slices.Clone(field.Witnesses)
		for _, rule := range field.everyRule() {
			var err error
			if rule.In, err = placeholder.Label(rule.In, values); err != nil {
				return err
			}
		}
	}
	return nil
}

// fillFollowed does the same for the recipes of followed pages, and for their steps if asked.
func (r *Recipe) fillFollowed(values map[string]string, steps bool) (err error) {
	r.Follow = slices.Clone(r.Follow)
	for i := range r.Follow {
		linked := &r.Follow[i].Recipe
		err = cmp.Or(err, linked.fillRules(values), linked.fillFollowed(values, steps))
		linked.Steps = slices.Clone(linked.Steps)
		for j := 0; steps && j < len(linked.Steps); j++ {
			err = cmp.Or(err, linked.Steps[j].fill(values))
		}
	}
	return err
}

func (f *Field) everyRule() []*Rule {
	all := []*Rule{&f.Rule}
	for _, more := range [][]Rule{f.Otherwise, f.Witnesses} {
		for i := range more {
			all = append(all, &more[i])
		}
	}
	return all
}

func (s *Step) fill(values map[string]string) (err error) {
	if target, _ := s.Target(); len(placeholder.Names(target)) > 0 {
		s.filled, s.selector = true, placeholder.Selector(target, values)
	}
	for _, text := range []*string{&s.Click, &s.Fill, &s.Select, &s.WaitFor, &s.Scroll, &s.LoadMore, &s.In, &s.Option} {
		if *text, err = placeholder.Label(*text, values); err != nil {
			return err
		}
	}
	s.Text, err = placeholder.Text(s.Text, values)
	return err
}

func (r Recipe) checkParameters() error {
	for _, name := range slices.Sorted(maps.Keys(r.Parameters)) {
		if !slices.Equal(placeholder.Names("{{"+name+"}}"), []string{name}) {
			return fmt.Errorf("a parameter is named %q: use letters, digits, _ and -, and start with a letter", name)
		}
	}
	return nil
}
