package ask

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/netguard"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
)

// An answer is legal only after a query, or a model would answer from the schema's samples.
const (
	asked    agent.State = "ASKED"
	queried  agent.State = "QUERIED"
	answered agent.State = "ANSWERED"
)

type queryArgs struct {
	Query string `json:"query" jsonschema:"the query, in the source's language"`
	Skip  int    `json:"skip,omitempty" jsonschema:"how many values to skip, to read on in a long result"`
}

type answerArgs struct {
	Text string `json:"text" jsonschema:"the answer, in a sentence or two"`
}

// A run is the work on one question.
type run struct {
	source Source
	budget int // of one observation
	answer Answer
	// seen has, for each query, the places of the values that the policy was shown.
	seen map[string]map[int]bool
	// unreached says why the source cannot be queried at all.
	unreached error
}

func (r *run) machine(p prompts, ready []string) (*agent.Machine, error) {
	query := agent.NewAction("query", p.query, r.query, queried, agent.Stay)
	answer := agent.NewAction("answer", p.answer, r.conclude, answered, agent.Stay)
	queries := []agent.Action{query}
	if len(ready) > 0 {
		read := agent.NewAction("read", p.read, r.query, queried, agent.Stay).Offer("query", ready...)
		queries = []agent.Action{read, query}
	}
	return agent.NewBuilder(p.system).
		Start(asked).
		State(asked, queries...).
		State(queried, append([]agent.Action{answer}, queries...)...). // a small model takes what it reads first
		End(answered).
		Build()
}

func (r *run) query(ctx context.Context, args queryArgs) (agent.Outcome, error) {
	i := slices.IndexFunc(r.answer.Queries, func(q Query) bool { return q.Query == args.Query })
	if i < 0 {
		i = len(r.answer.Queries)
		r.answer.Queries = append(r.answer.Queries, Query{})
	}
	q, err := Run(ctx, r.source, args.Query)
	r.answer.Queries[i] = q
	switch {
	case errors.Is(err, fault.ErrUnreachable), errors.Is(err, netguard.ErrForbidden): // No other query would do better.
		r.unreached = err
		return agent.Outcome{}, err
	case err != nil:
		return agent.Outcome{Observe: agent.Text(tokens.Truncate("The query failed: "+q.Error, r.budget))}, ctx.Err()
	}
	var caveat string
	if q.Partial != "" {
		caveat = tokens.Truncate("\nThis is not all: "+q.Partial, r.budget/3)
	}
	if q.Void != "" {
		caveat += "\nThis settles nothing: " + q.Void + ". Try another query, from the schema."
	} else if len(q.Values) > 0 {
		caveat += "\nIf this settles the question, now give the answer."
	}
	skip := min(max(args.Skip, 0), len(q.Values))
	list, shown := listValues(q.Values, skip, r.budget-tokens.Count(caveat))
	if r.seen[q.Query] == nil {
		r.seen[q.Query] = map[int]bool{}
	}
	for n := range shown {
		r.seen[q.Query][skip+n] = true
	}
	return agent.Outcome{Next: queried, Observe: agent.Text(list + caveat)}, ctx.Err()
}

// unread warns of each result that the policy read only in part, unless the answer is just its count.
func (r *run) unread() (warnings []string) {
	said := numbers().FindAllString(r.answer.Text, -1)
	for _, q := range r.answer.Queries {
		isCount := len(said) == 1 && roundsTo(said[0])(float64(len(q.Values)))
		if seen := len(r.seen[q.Query]); q.backs() && seen < len(q.Values) && !isCount {
			warnings = append(warnings, fmt.Sprintf("the answer may rest on a part of the data: the model saw %d of the %d values of %s", seen, len(q.Values), q.Query))
		}
	}
	return warnings
}

func (r *run) conclude(_ context.Context, args answerArgs) (agent.Outcome, error) {
	if r.answer.Text = strings.TrimSpace(args.Text); r.answer.Text == "" {
		return agent.Outcome{Observe: agent.Text("The answer is empty. Put it in the text argument.")}, nil
	}
	return agent.Outcome{Next: answered}, nil
}

// listValues shows as many values as fit the budget, each quoted on a line, and says how many.
func listValues(values []string, skip, budget int) (list string, shown int) {
	if len(values) == 0 {
		return "Values found: 0. Try another query, from the schema.", 0
	}
	rest := values[skip:]
	// Few values may be long, many must be short, and quoting takes room too.
	const mostSharing = 8
	share := budget / (2 * min(max(len(rest), 1), mostSharing))
	render := func(n int) string {
		var b strings.Builder
		fmt.Fprintf(&b, "Values found: %d.", len(values))
		for i, value := range rest[:n] {
			short := tokens.Truncate(value, share)
			if short != value {
				short += "…"
			}
			fmt.Fprintf(&b, "\n%d. %q", skip+i+1, short)
		}
		if n < len(rest) {
			fmt.Fprintf(&b, "\n%d more are not shown. To read on, repeat the query with skip %d.", len(rest)-n, skip+n)
		}
		return b.String()
	}
	// Escapes can swell one value beyond the budget, which must not stall the reading.
	shown = max(tokens.Most(len(rest), budget, render), min(len(rest), 1))
	return tokens.Truncate(render(shown), budget), shown
}
