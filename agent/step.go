package agent

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Step is one entry of a run's history: a decision and what came of it.
type Step struct {
	// Decision is the policy's. Unless the step was refused, its Args have the
	// action's argument type, whichever form the policy gave them in.
	Decision
	// Number counts from 1.
	Number int
	// From and To are the states before and after the step.
	From, To State
	// Refused means that the action was not run. The observation says why.
	Refused bool

	observe func() string
}

// Observation returns what the step showed. It is rendered on the first call
// on any copy of the step, and is safe for concurrent use.
func (s Step) Observation() string {
	if s.observe == nil {
		return ""
	}
	return s.observe()
}

// WithObservation returns a copy of the step that shows other text, for a
// policy that shortens a history or restores a recorded one.
func (s Step) WithObservation(observation string) Step {
	s.observe = Text(observation)
	return s
}

// ArgsJSON returns the arguments as valid JSON. Arguments that have no such
// form, like a model's truncated answer, come as a JSON string.
func (s Step) ArgsJSON() json.RawMessage {
	raw, isRaw := s.Args.(json.RawMessage)
	if s.Args == nil || isRaw && len(raw) == 0 {
		return json.RawMessage("{}")
	}
	encoded, err := marshal(s.Args)
	if err == nil {
		return encoded
	}
	text := string(raw)
	if !isRaw {
		text = fmt.Sprintf("%T: %v", s.Args, err)
	}
	encoded, _ = marshal(text) // a string always encodes
	return encoded
}

// MarshalJSON encodes the step, and so renders its observation.
func (s Step) MarshalJSON() ([]byte, error) {
	return marshal(struct {
		Number      int             `json:"number"`
		From        State           `json:"from"`
		To          State           `json:"to"`
		By          string          `json:"by,omitempty"`
		Thinking    string          `json:"thinking,omitempty"`
		Action      string          `json:"action"`
		Args        json.RawMessage `json:"args"`
		Refused     bool            `json:"refused,omitempty"`
		Observation string          `json:"observation"`
	}{s.Number, s.From, s.To, s.By, s.Thinking, s.Action, s.ArgsJSON(), s.Refused, s.Observation()})
}

// marshal is json.Marshal that leaves <, > and & readable, and that repairs
// invalid UTF-8 in raw messages as well as in strings.
func marshal(v any) ([]byte, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return nil, err
	}
	return []byte(strings.ToValidUTF8(strings.TrimSuffix(out.String(), "\n"), "\ufffd")), nil
}
