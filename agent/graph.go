package agent

import "slices"

// Graph describes a machine, for drawing it. Everything is in the order of
// declaration. Giving up, which every state allows, is left out.
type Graph struct {
	Start  State        `json:"start"`
	States []GraphState `json:"states"`
	Edges  []GraphEdge  `json:"edges"`
}

// GraphState is a state and the names of the actions it allows.
type GraphState struct {
	Name    State    `json:"name"`
	End     bool     `json:"end"`
	Actions []string `json:"actions"`
}

// GraphEdge is a move that an action may make. Staying has To equal to From.
type GraphEdge struct {
	From   State  `json:"from"`
	Action string `json:"action"`
	To     State  `json:"to"`
}

// Graph returns the machine's states, actions and edges.
func (m *Machine) Graph() Graph {
	graph := Graph{Start: m.start, Edges: []GraphEdge{}}
	for _, n := range m.nodes {
		graph.States = append(graph.States, GraphState{Name: n.name, End: n.end, Actions: actionNames(n.actions)})
		for _, action := range n.actions {
			first := len(graph.Edges)
			for _, next := range action.next {
				edge := GraphEdge{From: n.name, Action: action.name, To: next.from(n.name)}
				if !slices.Contains(graph.Edges[first:], edge) {
					graph.Edges = append(graph.Edges, edge)
				}
			}
		}
	}
	return graph
}

// Actions returns the actions declared for a state: none for an end state or
// an unknown one.
func (m *Machine) Actions(state State) []Action {
	if !m.has(state) {
		return nil
	}
	return slices.Clone(m.nodes[m.index[state]].actions)
}
