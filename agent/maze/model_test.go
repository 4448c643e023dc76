package maze

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/agent/solver"
	"github.com/cssleuth/cssleuth/internal/testkit/llmtest"
)

func scripted(t *testing.T, replies ...llmtest.Reply) (agent.Policy, *llmtest.Server) {
	t.Helper()
	server := llmtest.New(t, replies...)
	client, err := llm.New(llm.Config{Model: "scripted", BaseURL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return client.Policy(), server
}

func TestBacktrackingIsNotTakenForALoop(t *testing.T) {
	m := generate(Shape{Columns: 6, Rows: 6, Cycles: true}, 3, playStream).sealed()
	var replies []llmtest.Reply
	walk(t, m, Builtin(), Options{OnEvent: func(e agent.Event) {
		if e.Kind == agent.EventStep {
			replies = append(replies, llmtest.Action(e.Step.Action, e.Step.Args))
		}
	}}, NoWayOut)
	for _, noMemory := range []bool{false, true} {
		policy, server := scripted(t, replies...)
		walk(t, m, policy, Options{NoMemory: noMemory}, NoWayOut)
		for _, request := range server.Requests() {
			if strings.Contains(request.Text(), "repeating yourself") {
				t.Fatalf("an honest search was scolded:\n%s", request.Last())
			}
		}
	}
}

const roundabout = "..\n.S\n#.\n#E"

func TestAModelThatKeepsToItsSchemaLeavesACircle(t *testing.T) {
	policy, _ := scripted(t, llmtest.Func(func(r llmtest.Request) llmtest.Reply { return llmtest.Action(r.Actions[0], nil) }))
	walk(t, parse(t, roundabout), policy, Options{MaxSteps: 50}, Solved)
}

func TestACircleIsEnded(t *testing.T) {
	policy, _ := scripted(t, llmtest.Action("look", nil), llmtest.Action("north", nil))
	result := walk(t, parse(t, roundabout), policy, Options{MaxSteps: 50}, Lost)
	if !strings.Contains(result.Reason, "circles") {
		t.Error(result.Reason)
	}
}

func TestTheSystemPromptsRuleIsEnough(t *testing.T) {
	told := regexp.MustCompile(`Entrance: (\w+)\. Left to try: (\w+)`)
	policy, _ := scripted(t, llmtest.Action("look", nil), llmtest.Func(func(r llmtest.Request) llmtest.Reply {
		match := told.FindStringSubmatch(r.Last())
		if match[2] == "none" {
			return llmtest.Action(match[1], nil)
		}
		return llmtest.Action(match[2], nil)
	}))
	walk(t, generate(Shape{Columns: 7, Rows: 7, Cycles: true}, 1, playStream), policy, Options{}, Solved)
}

func TestOnlyASoundProgramIsAccepted(t *testing.T) {
	sound, err := os.ReadFile("testdata/tarry.star")
	if err != nil {
		t.Fatal(err)
	}
	faults := [][2]string{
		{`return "north"`, "walking north into a wall"},
		{`return "up"`, "not a direction"},
		{`return here["map"]`, `"map"`},
		{`return None`, "there is a way out"},
		{`return here["open"][0]`, "going in circles"},
	}
	var replies []llmtest.Reply
	for _, fault := range faults {
		replies = append(replies, llmtest.Action("submit", map[string]string{"source": "def move(here, memory):\n    " + fault[0]}))
	}
	policy, server := scripted(t, append(replies, llmtest.Action("submit", map[string]string{"source": string(sound)}))...)
	task, err := SolverTask(Options{NoMemory: true})
	if err != nil {
		t.Fatal(err)
	}
	source, err := solver.Write(t.Context(), policy, task, solver.Options{})
	if err != nil || !strings.Contains(source, "setdefault") {
		t.Fatalf("got %q, %v", source, err)
	}
	for i, fault := range faults {
		if told := server.Requests()[i+1].Last(); !strings.Contains(told, fault[1]) {
			t.Errorf("%s: want %q in %s", fault[0], fault[1], told)
		}
	}
}
