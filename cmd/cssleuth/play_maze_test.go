package main

import (
	"os"
	"regexp"
	"slices"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/cssleuth/cssleuth/internal/testkit/llmtest"
)

// TestMaze runs testdata/maze with a scripted model at $MODEL. In each state it keeps to
// the first action that it was ever offered there, or submits a program that was written by hand.
func TestMaze(t *testing.T) {
	program, err := os.ReadFile("../../agent/maze/testdata/tarry.star")
	if err != nil {
		t.Fatal(err)
	}
	var habits sync.Map
	model := llmtest.New(t, llmtest.Func(func(r llmtest.Request) llmtest.Reply {
		if slices.Contains(r.Actions, "submit") {
			return llmtest.Action("submit", map[string]string{"source": string(program)})
		}
		habit, _ := habits.LoadOrStore(regexp.MustCompile(`State: \w+`).FindString(r.Last()), r.Actions[0])
		return llmtest.Action(habit.(string), nil)
	}))
	testscript.Run(t, testscript.Params{
		Dir:   "testdata/maze",
		Setup: func(env *testscript.Env) error { env.Setenv("MODEL", model.URL); return setUpScript(env) },
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}
