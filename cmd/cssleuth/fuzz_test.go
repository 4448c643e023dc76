package main

import (
	"testing"

	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
	"github.com/cssleuth/cssleuth/internal/testkit/fuzz"
)

func FuzzStepTarget(f *testing.F) {
	fuzz.Text(f, []string{"user[name]", "a=b", "Price [from"}, func(t *testing.T, text string) {
		for _, want := range []string{"[name=" + selector.Quote(text) + "]", "#" + selector.Ident(text), "Owner's name"} {
			if target, value, _ := cli.CutTarget(want + "=" + text); target != want || value != text {
				t.Errorf("got %q and %q, want %q and %q", target, value, want, text)
			}
		}
	})
}
