package agent

import "time"

// EventKind says what an [Event] reports.
type EventKind string

// A run has one start event, one event for each step, and one end event.
const (
	EventStart EventKind = "start"
	EventStep  EventKind = "step"
	EventEnd   EventKind = "end"
)

// Event reports the progress of a run to [Options.OnEvent].
type Event struct {
	Kind EventKind
	// State is the machine's state after the event.
	State State
	// Elapsed is the time since the run began.
	Elapsed time.Duration
	// Task and Graph are set for [EventStart].
	Task  string
	Graph *Graph
	// Step is set for [EventStep].
	Step *Step
	// Err is set for the [EventEnd] of a run that failed.
	Err error
}

// MarshalJSON encodes the event as an object with the keys event, state and
// elapsed_ms, and those of task, graph, step and error that are set.
func (e Event) MarshalJSON() ([]byte, error) {
	var failure string
	if e.Err != nil {
		failure = e.Err.Error()
	}
	return marshal(struct {
		Kind      EventKind `json:"event"`
		State     State     `json:"state"`
		ElapsedMS int64     `json:"elapsed_ms"`
		Task      string    `json:"task,omitempty"`
		Graph     *Graph    `json:"graph,omitempty"`
		Step      *Step     `json:"step,omitempty"`
		Error     string    `json:"error,omitempty"`
	}{e.Kind, e.State, e.Elapsed.Milliseconds(), e.Task, e.Graph, e.Step, failure})
}
