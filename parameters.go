package cssleuth

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/placeholder"
	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/recipe"
)

// A binding is one run's values for parameters. All below the root package sees only
// what has them filled in, and what is saved gets its placeholders back.
type binding struct {
	// recipe is bound, and written is as it came. Both are nil for a request without one.
	recipe, written *recipe.Recipe
	// values is nil if the run has no parameters.
	values                 map[string]string
	ownSteps, writtenSteps []recipe.Step
	// addresses has the sources' addresses as they were written, by what they became.
	addresses map[string]string
	// notices names the parameters that were left at their defaults.
	notices []string
	// in is a discovery's row as it was written.
	in string
}

// bind fills in the parameters of a recipe, the options' steps and the sources' addresses.
// The recipe and in may be nil.
func (o *LoadOptions) bind(r *recipe.Recipe, in *string, sources ...*Source) (*binding, error) {
	b := &binding{written: r, writtenSteps: o.Steps, addresses: map[string]string{}, in: *cmp.Or(in, new(""))}
	if len(sources) == 1 && sources[0].values != nil {
		given := maps.Clone(sources[0].values)
		maps.Copy(given, o.Parameters)
		maps.Copy(given, sources[0].values)
		o.Parameters = given
	} else if slices.ContainsFunc(sources, func(s *Source) bool { return s.values != nil }) {
		return nil, fault.Errorf(ErrInput, "these pages are read with one set of values: give it as the request's parameters")
	}
	whole := *cmp.Or(r, new(recipe.Recipe))
	if len(o.Steps) > 0 {
		whole.Steps = o.Steps
	}
	whole.Fields = append(slices.Clip(whole.Fields), recipe.Field{Rule: recipe.Rule{In: b.in}})
	if len(whole.Parameters)+len(o.Parameters) > 0 {
		b.values = map[string]string{}
		maps.Copy(b.values, whole.Parameters)
		whole.Parameters = maps.Clone(b.values)
		for _, source := range sources {
			for _, name := range placeholder.Names(source.URL) {
				whole.Parameters[name] = b.values[name]
			}
		}
		maps.DeleteFunc(b.values, func(_, value string) bool { return value == "" })
		for _, name := range slices.Sorted(maps.Keys(b.values)) {
			if _, given := o.Parameters[name]; !given {
				b.notices = append(b.notices, fmt.Sprintf("the parameter %q was not set, so it is %.60q", name, b.values[name]))
			}
		}
		maps.Copy(b.values, o.Parameters)
	}
	bound, err := whole.Bind(o.Parameters)
	for _, source := range sources {
		written := source.URL
		err = cmp.Or(err, b.fill(source))
		b.addresses[load.WithoutCredentials(source.URL)] = load.WithoutCredentials(written)
	}
	if err != nil {
		return nil, fault.Wrap(ErrInput, err)
	}
	last := len(bound.Fields) - 1
	*cmp.Or(in, new("")), bound.Fields = bound.Fields[last].In, bound.Fields[:last]
	if len(o.Steps) > 0 {
		o.Steps, b.ownSteps, bound.Steps = bound.Steps, bound.Steps, cmp.Or(r, new(recipe.Recipe)).Steps
	}
	if o.Parameters = nil; r != nil {
		b.recipe = bound
	}
	return b, nil
}

// run is the binding as a batch takes it, with the options' steps in the recipe.
func (b *binding) run() *load.Run {
	r := *b.recipe
	if len(b.ownSteps) > 0 {
		r.Steps = b.ownSteps
	}
	return &load.Run{Values: b.values, Recipe: &r}
}

// learnWith runs a discovery with its parameters bound, and leaves the caller's pages as they are.
func (r DiscoverRequest) learnWith(ctx context.Context, search func(context.Context, learn.Request) (*learn.Discovery, error)) (*Discovery, error) {
	r.Pages, r.Samples = slices.Clone(r.Pages), slices.Clone(r.Samples)
	var sources []*Source
	for i := range r.Pages {
		sources = append(sources, &r.Pages[i].Source)
	}
	for i := range r.Samples {
		sources = append(sources, &r.Samples[i])
	}
	b, err := r.bind(r.Extend, &r.In, sources...)
	if err != nil {
		return nil, err
	}
	r.Extend = b.recipe
	found, err := discoveryOf(search(ctx, r.internal()))
	if err == nil {
		found.Recipe = b.unbind(found.Recipe)
	}
	return found, err
}

// fill puts the values in a source's address.
func (b *binding) fill(source *Source) error {
	if b.values == nil {
		return nil
	}
	address, err := placeholder.Address(source.URL, b.values)
	if err != nil {
		return err
	}
	if source.Name == source.URL {
		source.Name = address
	}
	source.URL = address
	return nil
}

// unbind returns a recipe that was made from the bound one with its placeholders back.
// A parameter that is new to it gets this run's value as its default.
func (b *binding) unbind(made *recipe.Recipe) *recipe.Recipe {
	if b.values == nil || made == nil {
		return made
	}
	r, written := *made, cmp.Or(b.written, new(recipe.Recipe))
	r.URL, r.Steps = cmp.Or(written.URL, b.addresses[made.URL], made.URL), written.Steps
	r.Follow = written.Follow
	if len(b.ownSteps) > 0 && slices.Equal(made.Steps, b.ownSteps) {
		r.Steps = b.writtenSteps
	}
	texts := []string{r.URL}
	for _, step := range r.Steps {
		target, _ := step.Target()
		texts = append(texts, target, step.In, step.Text, step.Option)
	}
	r.Fields = slices.Clone(r.Fields)
	for i := range r.Fields {
		field := &r.Fields[i]
		old := []recipe.Rule{{In: b.in}}
		if at := slices.IndexFunc(written.Fields, func(f recipe.Field) bool { return f.Name == field.Name }); at >= 0 {
			old = slices.Concat([]recipe.Rule{written.Fields[at].Rule}, written.Fields[at].Otherwise, written.Fields[at].Witnesses)
		}
		rules := slices.Concat([]recipe.Rule{field.Rule}, field.Otherwise, field.Witnesses)
		for j := range rules {
			rules[j].In = b.writtenIn(rules[j].In, old)
			texts = append(texts, rules[j].In)
		}
		field.Rule = rules[0]
		field.Otherwise, field.Witnesses = slices.Clone(field.Otherwise), slices.Clone(field.Witnesses)
		copy(field.Witnesses, rules[1+copy(field.Otherwise, rules[1:]):])
	}
	r.Parameters = map[string]string{}
	for _, name := range placeholder.Names(texts...) {
		r.Parameters[name] = b.values[name]
	}
	maps.Copy(r.Parameters, written.Parameters)
	return &r
}

// writtenIn returns the In of the first of the rules that has become this one.
func (b *binding) writtenIn(in string, rules []recipe.Rule) string {
	for _, rule := range rules {
		if filled, _ := placeholder.Label(rule.In, b.values); filled == in && in != "" {
			return rule.In
		}
	}
	return in
}

// differs reports whether a fixture was taken with other values than this run's.
func (b *binding) differs(taken map[string]string) bool {
	for name, value := range taken {
		if b.values[name] != value {
			return true
		}
	}
	return false
}
