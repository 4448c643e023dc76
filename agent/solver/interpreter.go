package solver

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	starjson "go.starlark.net/lib/json"
	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/cssleuth/cssleuth/agent/solver/internal/noreserve"
)

func init() { noreserve.Restore() }

const fileName = "solver.star"

// interpreter holds one program, in the child. It is given no built-ins beyond
// Starlark's own, none of which reaches outside the process.
type interpreter struct {
	limits  limits
	lines   []string
	globals starlark.StringDict
	memory  *starlark.Dict
}

func (in *interpreter) load(source string, within limits) (err error) {
	in.limits, in.lines, in.memory = within, strings.Split(source, "\n"), new(starlark.Dict)
	// Models write Python, so allow as much of it as Starlark can.
	dialect := &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}
	in.globals, err = starlark.ExecFileOptions(dialect, in.newThread(), fileName, source, nil)
	return in.locate(err)
}

func (in *interpreter) call(r request) (json.RawMessage, error) {
	if r.Forget {
		in.memory = new(starlark.Dict)
	}
	function, ok := in.globals[r.Function].(starlark.Callable)
	if !ok {
		return nil, fmt.Errorf("it defines no function %s", r.Function)
	}
	thread := in.newThread()
	convert := func(way string, value starlark.Value) (starlark.Value, error) {
		return starlark.Call(thread, starjson.Module.Members[way], starlark.Tuple{value}, nil)
	}
	args := make(starlark.Tuple, len(r.Args))
	for i, arg := range r.Args {
		var err error
		if arg.Memory {
			args[i] = in.memory
		} else if args[i], err = convert("decode", starlark.String(arg.Value)); err != nil {
			return nil, err
		}
	}
	value, err := starlark.Call(thread, function, args, nil)
	if err != nil {
		return nil, in.locate(err)
	}
	if value, err = convert("encode", value); err != nil {
		return nil, fmt.Errorf("%s returned what is not plain data: %w", r.Function, err)
	}
	text, _ := starlark.AsString(value)
	if len(text) > maxResult {
		return nil, fmt.Errorf("%s returned more than %d MiB", r.Function, maxResult>>20)
	}
	if !json.Valid([]byte(text)) {
		return nil, fmt.Errorf("%s returned a value that is nested too deeply, or is not text", r.Function)
	}
	return json.RawMessage(text), nil
}

// newThread returns a thread with a fresh allowance of steps.
func (in *interpreter) newThread() *starlark.Thread {
	const checkEvery = 1000
	thread := &starlark.Thread{
		Print: func(*starlark.Thread, string) {},
		Load: func(*starlark.Thread, string) (starlark.StringDict, error) {
			return nil, errors.New("there are no modules or files")
		},
		OnMaxSteps: func(t *starlark.Thread) {
			switch {
			case t.CallStackDepth() > maxDepth:
				t.Cancel(fmt.Sprintf("it recursed more than %d calls deep", maxDepth))
			case t.Steps >= in.limits.Steps:
				t.Cancel(fmt.Sprintf("it took more than %d steps: it loops for ever, or does too much work", in.limits.Steps))
			default:
				t.SetMaxExecutionSteps(t.Steps + checkEvery)
			}
		},
	}
	thread.SetMaxExecutionSteps(checkEvery)
	return thread
}

// locate quotes the line of an error, since a model is poor at counting lines.
func (in *interpreter) locate(err error) error {
	var at syntax.Position
	var message string
	if bad, ok := errors.AsType[*starlark.EvalError](err); ok {
		message = strings.TrimPrefix(bad.Msg, "Starlark computation cancelled: ")
		for _, frame := range slices.Backward(bad.CallStack) {
			if at = frame.Pos; at.Line > 0 {
				break
			}
		}
	} else if bad, ok := errors.AsType[syntax.Error](err); ok {
		at, message = bad.Pos, "syntax error: "+bad.Msg
	} else if bad, ok := errors.AsType[resolve.ErrorList](err); ok {
		at, message = bad[0].Pos, bad[0].Msg
	} else {
		return err
	}
	if at.Line < 1 || int(at.Line) > len(in.lines) {
		return errors.New(message)
	}
	return fmt.Errorf("%.300s (line %d: %.120s)", message, at.Line, strings.TrimSpace(in.lines[at.Line-1]))
}
