package tictactoe

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/agent/solver"
	"github.com/cssleuth/cssleuth/internal/testkit/llmtest"
)

func TestMain(m *testing.M) {
	solver.ServeIfChild()
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestExactCodeNeverLosesInAnyLineOfPlay(t *testing.T) {
	for name, alice := range map[string]Player{"graph": Graph(nil), "checked": Checked(nil), "direct": Direct(nil)} {
		var explore func(position) int
		explore = func(p position) (lines int) {
			if p.board.wonBy(Bob) {
				t.Fatalf("%s lost:\n%v", name, p.board)
			}
			cells := p.board.free()
			if p.board.wonBy(Alice) || len(cells) == 0 {
				return 1
			}
			if p.mover == Alice {
				cells = []Cell{must(alice.choose(t.Context(), p, nil))}
				if err := p.board.Check(cells[0]); err != nil {
					t.Fatal(err)
				}
			}
			for _, c := range cells {
				lines += explore(p.after(c))
			}
			return lines
		}
		t.Log(name, "lines of play, first and second:", explore(position{mover: Alice}), explore(position{mover: Bob}))
	}
}

func TestRandomPlayHasTheKnownOdds(t *testing.T) {
	score := must(Series{Alice: Random(), Bob: Random(), Games: 3000, Seed: 1}.Play(t.Context()))
	for got, want := range map[int]float64{score.Wins: 0.585, score.Draws: 0.127, score.Losses: 0.288} {
		if math.Abs(float64(got)/3000-want) > 0.03 {
			t.Errorf("got %+v", score)
		}
	}
	if got := wilson(79, 100); got != [2]float64{0.7002, 0.8583} {
		t.Errorf("interval %v", got)
	}
}

func TestParseAnswer(t *testing.T) {
	const move = "<move><row>1</row><column>2</column></move>"
	for text, want := range map[string]*Cell{
		"Sure!\n```xml\n<move>\n <row> 1 </row>\n <column>2</column>\n</move>\n```": {1, 2},
		"<MOVE><column>2</column><row>1</row></MOVE>":                               {1, 2},
		"Not <none/>, but " + move:                                                  {1, 2},
		move + " is taken, so <none />":                                             nil,
	} {
		if got, err := parseAnswer(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"the centre", "<move><row>1</row></move>", strings.Replace(move, "1", strings.Repeat("9", 30), 1)} {
		if got, err := parseAnswer(text); err == nil {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func scripted(t *testing.T, replies ...llmtest.Reply) (*llm.Client, *llmtest.Server) {
	server := llmtest.New(t, replies...)
	return must(llm.New(llm.Config{Model: "scripted", BaseURL: server.URL})), server
}

// boaster claims a line at row 3, column 3, and otherwise takes the centre.
func boaster(r llmtest.Request) llmtest.Reply {
	switch {
	case strings.Contains(r.Last(), "a column in which Bob"):
		return llmtest.Text("<move><row>3</row><column>3</column></move>")
	case strings.Contains(r.Last(), "<none/>"):
		return llmtest.Text("<none/>")
	}
	return llmtest.Text("<move><row>2</row><column>2</column></move>")
}

func TestOnlyCheckedDoubtsAClaim(t *testing.T) {
	client, server := scripted(t, llmtest.Func(boaster))
	calm, threat := position{mover: Alice}, position{Board{{2: Bob}, {2: Bob}}, Alice}
	got := [3]Cell{
		must(Graph(client).choose(t.Context(), calm, nil)),
		must(Checked(client).choose(t.Context(), calm, nil)),
		must(Checked(client).choose(t.Context(), threat, nil)),
	}
	if got != [3]Cell{{3, 3}, {2, 2}, {3, 3}} {
		t.Errorf("got %v", got)
	}
	for _, r := range server.Requests() {
		if strings.Contains(r.Text(), "tac") || !strings.Contains(r.Text(), "| 2 | 1 | empty |\n| 2 | 2 | empty |") {
			t.Errorf("the prompt names the game or lacks the table:\n%s", r.Text())
		}
	}
}

func TestBadAnswersFallBackAndAreCounted(t *testing.T) {
	for answer, illegal := range map[string]bool{"": false, "Hmm.": false, "<none/>": false, "<move><row>0</row><column>7</column></move>": true} {
		client, _ := scripted(t, llmtest.Text(answer))
		score := must(Series{Alice: Graph(client), Bob: Random(), Games: 1}.Play(t.Context()))
		if score.Moves < 3 || score.Fallbacks != score.Moves || (score.Illegal == score.Moves) != illegal {
			t.Errorf("%q: %+v", answer, score)
		}
	}
}

func TestAnUnusableModelIsNotScored(t *testing.T) {
	client, _ := scripted(t, llmtest.Status(401))
	score, err := Series{Alice: Direct(client), Bob: Random(), Games: 1}.Play(t.Context())
	if !errors.Is(err, llm.ErrAuth) || score.Games != 0 {
		t.Errorf("got %+v, %v", score, err)
	}
}

func TestARecordedSeriesReplays(t *testing.T) {
	server, tape := llmtest.New(t, llmtest.Func(boaster)), filepath.Join(t.TempDir(), "tape.json")
	play := func(config llm.Config) Score {
		return must(Series{Alice: Checked(must(llm.New(config))), Bob: Random(), Games: 2}.Play(t.Context()))
	}
	recorded := play(llm.Config{Model: "scripted", BaseURL: server.URL, Record: tape})
	if replayed := play(llm.Config{Replay: tape}); !reflect.DeepEqual(recorded, replayed) {
		t.Errorf("recorded %+v, replayed %+v", recorded, replayed)
	}
}

func TestPracticeFailuresGoBackToTheModel(t *testing.T) {
	good := string(must(os.ReadFile("testdata/player.star")))
	submit := func(source string) llmtest.Reply {
		return llmtest.Action("submit", map[string]string{"source": source})
	}
	client, server := scripted(t,
		submit("def move(board):\n    return [1, 1]"),
		submit("def move(board):\n    return [[r, c] for r in range(3) for c in range(3) if not board[r][c]][0]"),
		submit(good))
	source := must(solver.Write(t.Context(), client.Policy(), must(SolverTask(nil)), solver.Options{}))
	requests := server.Requests()
	if !strings.Contains(source, "allows_fork") || !strings.Contains(requests[1].Last(), "cheats") || !strings.Contains(requests[2].Last(), "such as: X [0, 0]") {
		t.Errorf("got %q after %q", source, requests[2].Text())
	}
}
