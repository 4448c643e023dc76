package fault

import (
	"errors"
	"fmt"
	"testing"
)

func TestExplain(t *testing.T) {
	door := WithWording(t.Context(), Wording{Pages: "pages", Not: "not %s"})
	cause := errors.New("too few")
	for _, test := range []struct {
		err  error
		want string
	}{
		{cause, "too few"},
		{Advise(cause, Model), "too few"},
		{Advise(cause, Not), "too few (not)"},
		{Advise(cause, Model, Not.With("100%s"), Pages), "too few (not 100%s, pages)"},
		{Wrap(ErrInput, fmt.Errorf("a.html: %w", Advise(Advise(cause, Pages), Pages))), "a.html: too few (pages)"},
		{errors.Join(Advise(cause, Pages), Advise(cause, Not)), "too few\ntoo few\nTry pages, not"},
		{Advise(cause, Model.Dropped()), "too few"},
		{Advise(cause, Not.Dropped(), Pages.Dropped()), "too few (without not or pages)"},
		{errors.Join(cause, Advise(cause, Not.Dropped(), Pages)), "too few\ntoo few\nTry pages, without not"},
	} {
		if got := Explain(door, test.err); got != test.want {
			t.Errorf("Explain = %q, want %q", got, test.want)
		}
		if got := Explain(t.Context(), test.err); got != test.err.Error() {
			t.Errorf("without a wording, Explain = %q, want %q", got, test.err)
		}
		if !errors.Is(test.err, cause) {
			t.Errorf("%q lost its cause", test.err)
		}
	}
}
