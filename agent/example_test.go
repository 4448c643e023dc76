package agent_test

import (
	"context"
	"log"
	"os"

	"github.com/cssleuth/cssleuth/agent"
)

// A door opens only once it is unlocked, whatever the policy tries.
func Example() {
	type code struct {
		Digits int `json:"digits"`
	}
	unlock := agent.NewAction("unlock", "Try a code.",
		func(_ context.Context, args code) (agent.Outcome, error) {
			if args.Digits != 42 {
				return agent.Outcome{Observe: agent.Text("Wrong code.")}, nil
			}
			return agent.Outcome{Next: "UNLOCKED", Observe: agent.Text("Click.")}, nil
		}, agent.Stay, "UNLOCKED")
	open := agent.NewAction("open", "Open the door.",
		func(context.Context, struct{}) (agent.Outcome, error) {
			return agent.Outcome{Next: "OPEN"}, nil
		}, "OPEN")

	machine, err := agent.NewBuilder("You stand at a door.").
		Start("LOCKED").
		State("LOCKED", unlock).
		State("UNLOCKED", open).
		End("OPEN").
		Build()
	if err != nil {
		log.Fatal(err)
	}

	policy := agent.PolicyFunc(func(_ context.Context, turn agent.Turn) (agent.Decision, error) {
		if len(turn.History) == 0 || turn.State == "UNLOCKED" {
			return agent.Decision{Action: "open"}, nil
		}
		return agent.Decision{Thinking: "Next code.", Action: "unlock", Args: code{40 + len(turn.History)}, By: "counter"}, nil
	})
	opts := agent.Options{Task: "Get in.", OnEvent: agent.TraceText(os.Stdout)}
	if _, err := machine.Run(context.Background(), policy, opts); err != nil {
		log.Fatal(err)
	}
	// Output:
	// start in LOCKED
	//    task: Get in.
	// 1. LOCKED: open refused
	//    | Action "open" is not allowed in state LOCKED. Choose one of: unlock, give_up.
	// 2. LOCKED: unlock {"digits":41} (by counter)
	//    thinking: Next code.
	//    | Wrong code.
	// 3. LOCKED: unlock {"digits":42} -> UNLOCKED (by counter)
	//    thinking: Next code.
	//    | Click.
	// 4. UNLOCKED: open -> OPEN
	// end in OPEN
}
