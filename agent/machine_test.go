package agent

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// goTo makes an action that declares all of next and takes the first.
func goTo(name string, next ...State) Action {
	return NewAction(name, "", func(context.Context, struct{}) (Outcome, error) {
		return Outcome{Next: next[0]}, nil
	}, next...)
}

func build(t testing.TB, b *Builder) *Machine {
	t.Helper()
	m, err := b.Build()
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestBuildRejects(t *testing.T) {
	base := func() *Builder { return NewBuilder("").Start("A").End("Z") }
	finish := goTo("finish", "Z")
	takesInt := NewAction("n", "", func(context.Context, int) (Outcome, error) { return Outcome{}, nil })
	for want, b := range map[string]*Builder{
		`no start state`:              NewBuilder("").End("Z"),
		`no end state`:                NewBuilder("").Start("A").State("A"),
		`unknown start state "A"`:     base(),
		`unknown state "Q"`:           base().State("A", finish, goTo("x", "Q")),
		`"B" is unreachable`:          base().State("A", finish).State("B", finish),
		`"Y" is unreachable`:          base().State("A", finish).End("Y"),
		`"B" is a dead end`:           base().State("A", goTo("x", "B", "Z")).State("B"),
		`"A" is a dead end`:           base().State("A", goTo("x", Stay)),
		`"C" is a dead end`:           base().State("A", goTo("x", "B", "Z")).State("B", goTo("x", "C")).State("C", goTo("x", "B")),
		`"A" is declared twice`:       base().State("A", finish).State("A", finish),
		`"Z" is declared twice`:       base().State("A", finish).State("Z", finish),
		`lists action "finish" twice`: base().State("A", finish, finish),
		`a state has no name`:         base().State("A", finish).State(""),
		`an action has no name`:       base().State("A", finish, Action{}),
		`"give_up" is reserved`:       base().State("A", goTo(GiveUpAction, "Z")),
		`no function to run`:          base().State("A", finish, NewAction[struct{}]("x", "", nil)),
		`must be a struct`:            base().State("A", finish, takesInt),
	} {
		if _, err := b.Build(); !errors.Is(err, ErrInvalidMachine) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an invalid machine with %q", err, want)
		}
	}
}

func TestGraph(t *testing.T) {
	m := build(t, NewBuilder("").Start("A").State("A", goTo("x", Stay, "A", "Z")).End("Z"))
	want := Graph{
		Start:  "A",
		States: []GraphState{{"A", false, []string{"x"}}, {"Z", true, []string{}}},
		Edges:  []GraphEdge{{"A", "x", "A"}, {"A", "x", "Z"}},
	}
	if got := m.Graph(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := m.Actions("A"); len(got) != 1 || got[0].Name() != "x" || got[0].ArgsType() != reflect.TypeFor[struct{}]() {
		t.Errorf("actions of A = %v", got)
	}
	if got := m.Actions("unknown"); got != nil {
		t.Errorf("actions of an unknown state = %v", got)
	}
}

func TestGeneratedStates(t *testing.T) {
	room := func(i int) State { return State(fmt.Sprint("ROOM_", i)) }
	b := NewBuilder("").Start(room(0)).End(room(50))
	for i := range 50 {
		b.State(room(i), goTo("on", room(i+1)))
	}
	result, err := build(t, b).Run(t.Context(), script(Decision{Action: "on"}), Options{MaxSteps: 50})
	if err != nil || result.State != room(50) || len(result.History) != 50 {
		t.Errorf("ended in %s after %d steps: %v", result.State, len(result.History), err)
	}
}

func BenchmarkBuild(b *testing.B) {
	for b.Loop() {
		look, pick, check := goTo("look", Stay), goTo("pick", "A", "B"), goTo("check", "B", "C")
		build(b, NewBuilder("").Start("A").End("Z").
			State("A", look, pick).
			State("B", look, pick, check).
			State("C", look, pick, check, goTo("finish", "Z")))
	}
}
