package agent

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/cssleuth/cssleuth/internal/base/terminal"
)

// TraceText returns an [Options.OnEvent] that writes events to w for a person
// to read. Control characters in any text are shown as escapes. Runs may share
// it. Write errors are ignored, so that a lost trace does not fail a run.
func TraceText(w io.Writer) func(Event) {
	return trace(w, formatText)
}

// TraceJSON is like [TraceText] but writes JSON Lines, one line for each event,
// in the form of [Event.MarshalJSON].
func TraceJSON(w io.Writer) func(Event) {
	return trace(w, formatJSON)
}

func trace(w io.Writer, format func(Event) string) func(Event) {
	var mu sync.Mutex
	return func(event Event) {
		text := format(event)
		mu.Lock()
		defer mu.Unlock()
		_, _ = io.WriteString(w, text)
	}
}

func formatJSON(event Event) string {
	encoded, _ := event.MarshalJSON() // holds only strings, numbers and valid JSON
	// JSON lets DEL, C1 controls and bidi overrides through. Line spells all but
	// DEL as \uXXXX, which decodes to the same text.
	return terminal.Line(strings.ReplaceAll(string(encoded), "\x7f", `\u007f`)) + "\n"
}

func formatText(event Event) string {
	switch {
	case event.Kind == EventStart:
		return heading("start in %s", event.State) + indent("task: ", event.Task)
	case event.Step != nil:
		return formatStep(*event.Step)
	case event.Err != nil:
		return heading("failed in %s: %v", event.State, event.Err)
	default:
		return heading("end in %s", event.State)
	}
}

func formatStep(step Step) string {
	call := step.Action
	if args := string(step.ArgsJSON()); args != "{}" {
		call += " " + args
	}
	if step.Refused {
		call += " refused"
	} else if step.To != step.From {
		call += " -> " + string(step.To)
	}
	if step.By != "" {
		call += " (by " + step.By + ")"
	}
	return heading("%d. %s: %s", step.Number, step.From, call) +
		indent("thinking: ", step.Thinking) +
		indent("| ", step.Observation())
}

func heading(format string, args ...any) string {
	return terminal.Line(fmt.Sprintf(format, args...)) + "\n"
}

// indent labels every line of text, so that none can pass for a heading.
func indent(label, text string) string {
	var out strings.Builder
	for line := range strings.Lines(terminal.Block(text)) {
		out.WriteString("   " + label + strings.TrimSuffix(line, "\n") + "\n")
	}
	return out.String()
}
