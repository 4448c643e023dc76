package fault

import (
	"context"
	"slices"
	"strings"
)

// A Wording is what one door calls the options that it offers. In a name, %s stands
// for the option's value.
type Wording map[Option]string

type wordingKey struct{}

// WithWording says which door a request came through. It goes with the context
// because notices and hints are plain strings by the time that a door sees them.
func WithWording(ctx context.Context, w Wording) context.Context {
	return context.WithValue(ctx, wordingKey{}, w)
}

// WordingOf returns the door's wording. Without one, no option has a name.
func WordingOf(ctx context.Context) Wording {
	w, _ := ctx.Value(wordingKey{}).(Wording)
	return w
}

// Cite returns the end of a notice, such as " (--pages)" or " (without --static)".
// It is empty if the door offers none of the options.
func Cite(ctx context.Context, options ...Option) string {
	if names := WordingOf(ctx).names(options); names != "" {
		return " (" + names + ")"
	}
	return ""
}

// Explain returns an error's message, and the door's names for its [Advice].
func Explain(ctx context.Context, err error) string {
	message, options := err.Error(), Advice(err)
	// After several lines, parentheses would seem to belong to the last.
	if names := WordingOf(ctx).names(options); names != "" && strings.Contains(message, "\n") {
		return message + "\nTry " + names
	}
	return message + Cite(ctx, options...)
}

func (w Wording) names(options []Option) string {
	var names, dropped []string
	for _, o := range options {
		list := &names
		if o.dropped {
			list = &dropped
		}
		name := strings.TrimSpace(strings.ReplaceAll(w[Option{name: o.name}], "%s", o.value))
		if name != "" && !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
	}
	if len(dropped) > 0 {
		names = append(names, "without "+strings.Join(dropped, " or "))
	}
	return strings.Join(names, ", ")
}
