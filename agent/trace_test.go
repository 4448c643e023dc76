package agent

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

const hostile = "<b>\x1b[2J\u009b\u202e\x7f\r\xff\nend in Z"

// hostileTrace puts hostile text everywhere that a trace shows text.
func hostileTrace(t *testing.T, tracer func(io.Writer) func(Event)) []string {
	t.Helper()
	var out strings.Builder
	policy := script(
		Decision{Action: "look", Thinking: hostile, By: hostile},
		Decision{Action: hostile, Args: json.RawMessage(hostile)},
		Decision{Action: "look", Args: json.RawMessage("{\n\"\xff\": 1}")},
		Decision{Action: "look", Args: func() {}},
		GiveUp(hostile))
	m := machineWith(t, returning("look", Outcome{Observe: Text(hostile)}, nil))
	if _, err := m.Run(t.Context(), policy, Options{Task: hostile, OnEvent: tracer(&out)}); !errors.Is(err, ErrGaveUp) {
		t.Fatal(err)
	}
	if text := out.String(); !utf8.ValidString(text) || strings.ContainsAny(text, "\x1b\u009b\u202e\x7f\r") {
		t.Errorf("unsafe trace: %q", text)
	}
	return slices.Collect(strings.Lines(out.String()))
}

func TestTraceTextCannotBeForged(t *testing.T) {
	headings := slices.DeleteFunc(hostileTrace(t, TraceText), func(line string) bool { return line[0] == ' ' })
	if len(headings) != 7 || !strings.HasPrefix(headings[6], `failed in A: gave up: <b>\x1b[2J`) {
		t.Errorf("headings = %q", headings)
	}
}

func TestTraceJSONKeepsText(t *testing.T) {
	type record struct {
		Event, Task, Error string
		Graph              Graph
		Step               struct {
			Args        any
			Refused     bool
			Observation string
		}
	}
	var records []record
	var kinds []string
	for _, line := range hostileTrace(t, TraceJSON) {
		var r record
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		records, kinds = append(records, r), append(kinds, r.Event)
	}
	if got := strings.Join(kinds, " "); got != "start step step step step step end" {
		t.Fatalf("events = %s", got)
	}
	want := strings.ToValidUTF8(hostile, "\ufffd")
	if records[0].Task != want || records[0].Graph.Start != "A" || records[1].Step.Observation != want ||
		records[2].Step.Args != want || !records[2].Step.Refused || records[6].Error != "gave up: "+want {
		t.Errorf("records = %+v", records)
	}
}
