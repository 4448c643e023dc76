package discover

import (
	"cmp"
	"fmt"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/views"
)

// A Policy says who proposes selectors. The zero value is [Hybrid] if there is a
// model, and otherwise [Builtin].
type Policy string

// The policies.
const (
	Builtin Policy = "builtin" // the synthesizer alone
	Model   Policy = "model"   // the model, which may pick one of the synthesizer's rules or write its own
	Hybrid  Policy = "hybrid"  // the synthesizer, then the model after a failure or low confidence
)

// DefaultModelSteps is how many steps a model gets when [Options] sets no limit.
const DefaultModelSteps = 20

// Options are the settings of a run. The zero value is usable.
type Options struct {
	// OnEvent, if set, follows the run. Each policy's part has its own start and end.
	OnEvent func(agent.Event)
	// MaxSteps limits a model's steps, or under [Builtin] the synthesizer's. Zero
	// means [DefaultModelSteps] or [agent.DefaultMaxSteps].
	MaxSteps int
	// Budget limits each view, in tokens. Zero means a share of the model's context,
	// or without a model [views.DefaultBudget].
	Budget int
	Policy Policy
	// Model is needed by every policy but [Builtin], and by [Describe].
	Model *llm.Client
	// Description says in words which values are wanted. Only a model reads it.
	Description string
	// MinConfidence makes [Hybrid] ask the model below this confidence, if it is above 0.8.
	MinConfidence float64
}

// Check reports what is wrong with the options, if anything.
func (o Options) Check() error {
	switch policy := o.policy(); {
	case policy != Builtin && policy != Model && policy != Hybrid:
		return fmt.Errorf("unknown policy %q: use builtin, model or hybrid", policy)
	case policy != Builtin && o.Model == nil:
		return fault.Advise(fmt.Errorf("the policy %q needs a model: name one", policy), fault.Model)
	case o.Description != "" && o.Model == nil:
		return fault.Advise(fmt.Errorf("the description %.60q needs a model: give examples, or name one", o.Description), fault.Model)
	case o.MaxSteps < 0:
		return fmt.Errorf("the step limit is %d: give a positive one", o.MaxSteps)
	}
	return nil
}

func (o Options) policy() Policy {
	if o.Model == nil {
		return cmp.Or(o.Policy, Builtin)
	}
	return cmp.Or(o.Policy, Hybrid)
}

// budget leaves room for the prompts, the task, two views and the answer. Beyond
// the cap, a larger view costs more than it tells.
func (o Options) budget() int {
	const share, most = 6, 4000
	if o.Model == nil {
		return cmp.Or(o.Budget, views.DefaultBudget)
	}
	return cmp.Or(o.Budget, min(max(o.Model.ContextTokens()/share, views.MinBudget), most))
}
