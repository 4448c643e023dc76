package maze

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/solver"
)

func TestMain(m *testing.M) {
	solver.ServeIfChild()
	os.Exit(m.Run())
}

func parse(t *testing.T, text string) *Maze {
	t.Helper()
	m, err := Parse(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func walk(t *testing.T, m *Maze, policy agent.Policy, opts Options, want Outcome) Result {
	t.Helper()
	result, err := m.Walk(t.Context(), policy, opts)
	if err != nil || result.Outcome != want {
		t.Fatalf("got %s (%s), %v; want %s in\n%s", result.Outcome, result.Reason, err, want, result.Drawing)
	}
	return result
}

func TestBuiltinSolvesAThousandMazesPassingNoCorridorThrice(t *testing.T) {
	policy := Builtin()
	for seed := range 1000 {
		m := generate(Shape{Columns: 2 + seed%9, Rows: 1 + seed%7, Cycles: seed%2 == 0}, uint64(seed), playStream)
		// A corridor has two ends, so no end reached twice means at most two passes.
		ends := map[sight]bool{}
		result := walk(t, m, policy, Options{NoMemory: seed%4 < 2, OnEvent: func(e agent.Event) {
			if e.Kind != agent.EventStep || e.State == done {
				return
			}
			s, err := lastSight(agent.Turn{History: []agent.Step{*e.Step}})
			end := sight{place: s.place, back: s.back}
			if err != nil || ends[end] || s.remembers == (seed%4 < 2) {
				t.Fatalf("seed %d: %v at %s", seed, err, s)
			}
			ends[end] = true
		}}, Solved)
		if result.Refused > 0 || result.Shortest == 0 || result.Steps < result.Shortest {
			t.Fatalf("seed %d: %+v", seed, result)
		}
	}
}

func TestNoWayOutIsKnownAfterEachCorridorTwice(t *testing.T) {
	for seed := range uint64(20) {
		m := generate(Shape{Columns: 8, Rows: 8, Cycles: true}, seed, playStream).sealed()
		if result := walk(t, m, Builtin(), Options{}, NoWayOut); result.Moves > 2*m.corridors() {
			t.Errorf("%d moves for %d corridors", result.Moves, m.corridors())
		}
	}
}

func TestGenerateFollowsSeedAndShape(t *testing.T) {
	draw := func(seed uint64, cycles bool) string {
		return generate(Shape{Columns: 6, Rows: 5, Cycles: cycles}, seed, playStream).String()
	}
	first := draw(1, false)
	if first != draw(1, false) || first == draw(2, false) || parse(t, first).String() != first {
		t.Errorf("not repeatable, varied and readable:\n%s", first)
	}
	// A tree of 30 rooms has 29 passages; S and E are not spaces.
	if tree, more := strings.Count(first, " "), strings.Count(draw(1, true), " "); tree != 57 || more <= tree {
		t.Errorf("floor: %d without cycles, %d with", tree, more)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for text, shortest := range map[string]int{
		"\ufeff#####\r\n#S E#\r\n#####\r\n\r\n": 2,
		"\n####\r#S.#\r#.E\r##":                 2,
		"S....\n.....\n....E\n\n  \n":           6,
		"SE":                                    1,
		"█s·e█":                                 2,
		"S#E\n   \n":                            4,
		"S#E":                                   0,
		"S..#E\n.#.#\n...":                      0,
	} {
		want := Solved
		if shortest == 0 {
			want = NoWayOut
		}
		if result := walk(t, parse(t, text), Builtin(), Options{}, want); result.Shortest != shortest {
			t.Errorf("%q: shortest %d, want %d", text, result.Shortest, shortest)
		}
	}
}

func TestBadFiles(t *testing.T) {
	for text, want := range map[string]string{
		"\n\n": "empty", "#E#": "no start", "#S#": "no exit", "S\nSE": "line 2, column 1: a second S",
		"S\tE": `unknown character '\t'`, "\xff\xfeS\x00E\x00": "UTF-8", "S\n\nE": "line 2 is empty",
		strings.Repeat("#", 5000) + strings.Repeat("\n#", 5000): "limit",
	} {
		if _, err := Parse(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
}

func TestAWallCannotBeChosen(t *testing.T) {
	result := walk(t, parse(t, "S.E"), agent.PolicyFunc(func(_ context.Context, turn agent.Turn) (agent.Decision, error) {
		return agent.Decision{Action: []string{"look", "north", "east"}[len(turn.History)]}, nil
	}), Options{}, Solved)
	if result.Refused != 1 || result.Moves != 1 || result.Drawing != "S*E\n" {
		t.Errorf("%+v", result)
	}
}
