package tictactoe

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/internal/base/fault"
)

const (
	aliceToMove agent.State = "ALICE_TO_MOVE"
	bobToMove   agent.State = "BOB_TO_MOVE"
	aliceWon    agent.State = "ALICE_WON"
	bobWon      agent.State = "BOB_WON"
	drawn       agent.State = "DRAWN"

	moveAction = "move"
	byFallback = "fallback"
)

// A Move is a move that was played.
type Move struct {
	Player Owner
	Cell   Cell
	// By is who chose: the player's name, or "fallback" for a random move.
	By string
	// Board is the board after the move.
	Board Board
}

// A game is the data of one run of the machine, and the policy of both players.
type game struct {
	position
	series *Series
	dice   *rand.Rand
	moves  []Move
	// by is who made the latest decision, and illegal why it was not played.
	by      string
	illegal error
	// illegals counts Alice's illegal moves.
	illegals int
}

func (g *game) play(ctx context.Context) (agent.State, error) {
	move := func(next, won agent.State) agent.Action {
		return agent.NewAction(moveAction, "Take an empty cell.", func(_ context.Context, c Cell) (agent.Outcome, error) {
			return g.take(c, next, won), nil
		}, agent.Stay, next, won, drawn)
	}
	start := aliceToMove
	if g.mover == Bob {
		start = bobToMove
	}
	machine, err := agent.NewBuilder("Own a whole row, column or diagonal.").
		Start(start).
		State(aliceToMove, move(bobToMove, aliceWon)).
		State(bobToMove, move(aliceToMove, bobWon)).
		End(aliceWon, bobWon, drawn).
		Build()
	if err != nil {
		return "", err
	}
	task := fmt.Sprintf("Alice (%s) against Bob (%s)", g.series.Alice.name, g.series.Bob.name)
	result, err := machine.Run(ctx, g, agent.Options{Task: task, OnEvent: g.series.OnEvent})
	return result.State, err
}

func (g *game) take(c Cell, next, won agent.State) agent.Outcome {
	mover := g.mover
	if g.illegal = g.board.Check(c); g.illegal != nil {
		if mover == Alice {
			g.illegals++
		}
		return agent.Outcome{Observe: g.illegal.Error}
	}
	g.position = g.after(c)
	move := Move{mover, c, g.by, g.board}
	g.moves = append(g.moves, move)
	if g.series.OnMove != nil {
		g.series.OnMove(move)
	}
	if g.board.wonBy(mover) {
		next = won
	} else if len(g.moves) == size*size {
		next = drawn
	}
	return agent.Outcome{Next: next, Observe: move.Board.String}
}

// Decide asks the player to move, and moves at random for one that failed to.
func (g *game) Decide(ctx context.Context, _ agent.Turn) (agent.Decision, error) {
	if g.illegal != nil {
		return g.propose(ctx, fallback(), g.illegal.Error())
	}
	player := g.series.Alice
	if g.mover == Bob {
		player = g.series.Bob
	}
	decision, err := g.propose(ctx, player, "")
	if errors.Is(err, errNoMove) && ctx.Err() == nil {
		return g.propose(ctx, fallback(), fault.Explain(ctx, err))
	}
	return decision, err
}

func (g *game) propose(ctx context.Context, player Player, why string) (agent.Decision, error) {
	c, err := player.choose(ctx, g.position, g.dice)
	g.by = player.name
	return agent.Decision{Thinking: why, Action: moveAction, Args: c, By: player.name}, err
}

func fallback() Player { return Player{byFallback, Random().choose} }
