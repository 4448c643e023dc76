package solver

import (
	"context"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	ServeIfChild()
	os.Exit(m.Run())
}

var smallLimits = limits{Steps: 200_000, Time: time.Minute, Memory: 128 << 20}

func mustStart(t *testing.T, source string, within limits) *Program {
	t.Helper()
	program, err := start(t.Context(), source, within)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(program.Close)
	return program
}

func wantFault(t *testing.T, err error, reason string) {
	t.Helper()
	if !errors.Is(err, ErrProgram) || !strings.Contains(err.Error(), reason) {
		t.Errorf("got %v, want the program's fault, saying %q", err, reason)
	}
}

func TestValuesGoInAndOut(t *testing.T) {
	program := mustStart(t, "def f(*args):\n  print('noise')\n  return args", usualLimits)
	var got []any
	if err := program.Call(t.Context(), "f", &got, 1, 0.5, "é\n\"", nil, map[string][]bool{"a": {true}}); err != nil {
		t.Fatal(err)
	}
	if want := []any{1.0, 0.5, "é\n\"", nil, map[string]any{"a": []any{true}}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMemoryLastsUntilForgotten(t *testing.T) {
	program := mustStart(t, "def f(m):\n  m[0, 0] = m.get((0, 0), 0) + 1\n  return m[0, 0]", usualLimits)
	for i, want := range []int{1, 2, 3, 1, 2} {
		if i == 3 {
			program.Forget()
		}
		var got int
		if err := program.Call(t.Context(), "f", &got, Memory); err != nil || got != want {
			t.Fatalf("call %d: got %d, %v, want %d", i, got, err, want)
		}
	}
}

func TestBadProgramsAreRejectedWithTheReason(t *testing.T) {
	const f = "def f():\n  "
	for name, c := range map[string]struct{ source, reason string }{
		"syntax":            {"def f(:", "syntax error"},
		"import":            {"import os", "line 1: import os"},
		"load":              {`load("other.star", "x")`, "no modules or files"},
		"open":              {f + `open("notes.txt")`, "undefined: open"},
		"too long":          {strings.Repeat("#", maxSource+1), "longer than 256 KiB"},
		"no function":       {"f = 1", "no function f"},
		"crash":             {f + "return 1 // 0", "division by zero (line 2: return 1 // 0)"},
		"crash in built-in": {f + "fail('no')", "line 2"},
		"loop":              {f + "while True: pass", "more than 200000 steps"},
		"loop at the top":   {"while True: pass", "more than 200000 steps"},
		"recursion":         {f + "return f()", "recursed more than 2000"},
		"global state":      {"seen = []\n" + f + "seen.append(1)", "frozen"},
		"endless memory":    {f + "x = []\n  while True: x.append('a' * 8000000)", "more than 128 MiB"},
		"doubling memory":   {f + "x = 'a'\n  while True: x += x", "more than 128 MiB"},
		"much at once":      {"x = 'a' * 150000000", "more than 128 MiB"},
		"gigabytes at once": {f + "return len([0] * 500000000)", "more than 128 MiB"},
		"huge result":       {f + "return 'a' * 2000000", "more than 1 MiB"},
		"cyclic result":     {f + "x = []\n  x.append(x)\n  return x", "not plain data"},
		"None":              {f + "pass", "returned None, but must return a list of 2 items, each an int"},
		"short list":        {f + "return [1]", "returned [1], but"},
		"None in a list":    {f + "return [1, None]", "but must return"},
		"text":              {f + "return 'north'", `returned "north", but`},
	} {
		t.Run(name, func(t *testing.T) {
			program, err := start(t.Context(), c.source, smallLimits)
			if err == nil {
				defer program.Close()
				err = program.Call(t.Context(), "f", new([2]int))
			}
			wantFault(t, err, c.reason)
		})
	}
}

func TestEachCallHasItsOwnAllowance(t *testing.T) {
	program := mustStart(t, "def f(n):\n  for _ in range(n): x = 'a' * 10000", smallLimits)
	for range 2 { // the garbage of either call is over the memory limit
		if err := program.Call(t.Context(), "f", nil, 15_000); err != nil {
			t.Fatal(err)
		}
	}
	wantFault(t, program.Call(t.Context(), "f", nil, "x"), "range")
	if err := program.Call(t.Context(), "f", nil, 1); err != nil {
		t.Errorf("after a failed call: %v", err)
	}
}

// endless spends its time within one step.
const endless = "def f():\n  return max(range(1 << 60))"

func TestTimeLimit(t *testing.T) {
	program := mustStart(t, endless, usualLimits)
	program.child.limits.Time = 50 * time.Millisecond
	for range 2 {
		wantFault(t, program.Call(t.Context(), "f", nil), "ran for more than 50ms")
	}
}

func TestCancellingAndClosingAreNotTheProgramsFault(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	program := mustStart(t, endless, usualLimits)
	defer cancel()
	if err := program.Call(ctx, "f", nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("cancelled: %v", err)
	}
	program = mustStart(t, endless, usualLimits)
	time.AfterFunc(50*time.Millisecond, program.Close)
	if err := program.Call(t.Context(), "f", nil); err == nil || errors.Is(err, ErrProgram) {
		t.Errorf("closed: %v", err)
	}
}

// The system closes a dead parent's pipes; here the test does, during a call.
func TestChildEndsWithItsParentsPipe(t *testing.T) {
	child := mustStart(t, endless, usualLimits).child
	if env := child.cmd.Env; env == nil || len(env) > 0 {
		t.Errorf("the environment is %#v, want an empty one", env)
	}
	if err := errors.Join(child.requests.Encode(request{Function: "f"}), child.input.Close()); err != nil {
		t.Fatal(err)
	}
	if err := child.responses.Decode(new(response)); err == nil {
		t.Error("the endless call was answered")
	}
}

func TestForgettingServeIfChild(t *testing.T) {
	canServe.Store(false)
	defer canServe.Store(true)
	if _, err := Start(t.Context(), ""); err == nil || !strings.Contains(err.Error(), "ServeIfChild") {
		t.Errorf("got %v", err)
	}
}
