// Package tictactoe measures a player of tic-tac-toe, such as a language model
// with more or less structure around it.
//
//	series := tictactoe.Series{Alice: tictactoe.Graph(client), Bob: tictactoe.Random(), Games: 100}
//	score, err := series.Play(ctx)
//
// Each game is one run of an [agent.Machine]. When a model's move is illegal or
// cannot be read, a random move is played and counted as a fallback.
package tictactoe

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/cssleuth/cssleuth/agent"
)

// A Series is a number of games between two players.
type Series struct {
	Alice, Bob Player
	Games      int
	// Seed fixes every random choice.
	Seed     uint64
	BobFirst bool
	// OnEvent, OnMove and OnEnd may be nil. The winner of a draw is [Nobody].
	OnEvent func(agent.Event)
	OnMove  func(Move)
	OnEnd   func(winner Owner)

	// firstStream keeps the dice of practice apart from those of any scored game.
	firstStream uint64
}

// A Score says how Alice did in the games that were finished.
type Score struct {
	// By is Alice's name: "builtin", a model's, or that of another player.
	By     string `json:"by"`
	Games  int    `json:"games"`
	Wins   int    `json:"wins"`
	Draws  int    `json:"draws"`
	Losses int    `json:"losses"`
	// Intervals has the 95% Wilson interval of the share of "wins", "draws" and "losses".
	Intervals map[string][2]float64 `json:"intervals"`
	// Moves counts the cells that Alice took, and Fallbacks those taken at random
	// for her, of which Illegal replaced an illegal move.
	Moves     int `json:"moves"`
	Fallbacks int `json:"fallbacks"`
	Illegal   int `json:"illegal_moves"`
}

// Play plays the games. After an error, the score is that of the games before it.
func (s Series) Play(ctx context.Context) (Score, error) {
	if s.Alice.choose == nil || s.Bob.choose == nil {
		return Score{}, errors.New("a series needs both Alice and Bob")
	}
	score := Score{By: s.Alice.name}
	var err error
	for err == nil && score.Games < s.Games {
		g := &game{position: position{mover: Alice}, series: &s}
		g.dice = rand.New(rand.NewPCG(s.Seed, s.firstStream+uint64(score.Games)))
		if s.BobFirst {
			g.mover = Bob
		}
		var end agent.State
		if end, err = g.play(ctx); err == nil {
			if winner := score.add(g, end); s.OnEnd != nil {
				s.OnEnd(winner)
			}
		}
	}
	score.Intervals = map[string][2]float64{
		"wins": wilson(score.Wins, score.Games), "draws": wilson(score.Draws, score.Games), "losses": wilson(score.Losses, score.Games),
	}
	return score, err
}

func (s *Score) add(g *game, end agent.State) (winner Owner) {
	s.Games++
	s.Illegal += g.illegals
	for _, move := range g.moves {
		if move.Player == Alice {
			s.Moves++
			if move.By == byFallback {
				s.Fallbacks++
			}
		}
	}
	switch end {
	case aliceWon:
		s.Wins++
		return Alice
	case bobWon:
		s.Losses++
		return Bob
	}
	s.Draws++
	return Nobody
}

func wilson(hits, trials int) [2]float64 {
	const z = 1.96
	if trials == 0 {
		return [2]float64{0, 1}
	}
	k, n := float64(hits), float64(trials)
	centre, spread := k+z*z/2, z*math.Sqrt(k*(n-k)/n+z*z/4)
	share := func(count float64) float64 { return math.Round(max(count, 0)/(n+z*z)*1e4) / 1e4 }
	return [2]float64{share(centre - spread), share(centre + spread)}
}
