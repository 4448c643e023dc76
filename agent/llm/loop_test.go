package llm

import (
	"fmt"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

func TestAnActionThatLedRoundACircleIsWithheld(t *testing.T) {
	withArgs := object(map[string]*jsonschema.Schema{"at": {}}, "at")
	m := menu{{name: "north", args: object(nil)}, {name: "look", args: withArgs}, {name: "east", args: object(nil)}, {name: "give_up", args: withArgs}}
	for want, taken := range map[string][]string{
		"[north look east give_up]": {"south", "north", "east"},
		"[look east give_up]":       {"south", "north", "south"},
		"[north east give_up]":      {"look", "look", "look"},
	} {
		var steps []pastStep
		for _, action := range taken {
			steps = append(steps, pastStep{choice: choice{Action: action}, Observation: "after " + action})
		}
		var names []string
		for _, o := range m.untried(steps) {
			names = append(names, o.name)
		}
		if fmt.Sprint(names) != want {
			t.Errorf("after %v: got %v, want %s", taken, names, want)
		}
	}
}
