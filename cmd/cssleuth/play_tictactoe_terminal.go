package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/agent/tictactoe"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

// seatBob chooses the opponent, and shows the games to whoever watches or plays.
func (t *ticTacToeCommand) seatBob(cmd *cobra.Command) {
	screen := cmd.OutOrStdout()
	if t.json {
		screen = cmd.ErrOrStderr()
	}
	t.series.Bob = map[string]tictactoe.Player{
		"random": tictactoe.Random(), "perfect": tictactoe.Perfect(), "human": ticTacToeHuman(cmd),
	}[t.bob]
	if !cmd.Flags().Changed("show") {
		t.show = t.bob == "human" || t.series.Games == 1 && !t.json
	}
	if !t.show {
		return
	}
	t.series.OnMove = func(m tictactoe.Move) {
		_, _ = fmt.Fprintf(screen, "%v (%s) takes %v\n%v\n", m.Player, terminal.Line(m.By), m.Cell, m.Board)
	}
	t.series.OnEnd = func(winner tictactoe.Owner) {
		verdict := "A draw"
		if winner != tictactoe.Nobody {
			verdict = winner.String() + " wins"
		}
		_, _ = fmt.Fprintf(screen, "%s.\n\n", verdict)
	}
}

// ticTacToeHuman asks the person at the terminal until the move is legal.
func ticTacToeHuman(cmd *cobra.Command) tictactoe.Player {
	input := bufio.NewReader(cmd.InOrStdin())
	return tictactoe.NewPlayer("human", func(ctx context.Context, board tictactoe.Board, _ tictactoe.Owner) (tictactoe.Cell, error) {
		if board == (tictactoe.Board{}) {
			cmd.PrintErrln(board)
		}
		for {
			cmd.PrintErr("You are Bob (O). Row and column: ")
			line, err := readMoveLine(ctx, input)
			if err != nil {
				cmd.PrintErrln()
				return tictactoe.Cell{}, err
			}
			cell, err := parseMoveLine(line)
			if err == nil {
				err = board.Check(cell)
			}
			if err == nil {
				return cell, nil
			}
			cli.Tell(cmd, "%v", err)
		}
	})
}

func readMoveLine(ctx context.Context, input *bufio.Reader) (string, error) {
	var line string
	// A read cannot be cancelled, and Ctrl-C must not wait for it.
	read := make(chan error, 1)
	go func() {
		var err error
		line, err = input.ReadString('\n')
		read <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-read:
		if !errors.Is(err, io.EOF) {
			return line, err
		}
		if line == "" {
			return "", errors.New("the input ended before the game did, so that game is not counted")
		}
		return line, nil
	}
}

func parseMoveLine(line string) (tictactoe.Cell, error) {
	digits := strings.Join(strings.Fields(strings.ReplaceAll(line, ",", " ")), "")
	if len(digits) != 2 || strings.Trim(digits, "0123456789") != "" {
		return tictactoe.Cell{}, errors.New("type two numbers from 1 to 3, such as: 1 3")
	}
	return tictactoe.Cell{Row: int(digits[0] - '0'), Column: int(digits[1] - '0')}, nil
}

type ticTacToeReport struct {
	tictactoe.Score
	llm.Usage
	Strategy  string `json:"strategy"`
	Bob       string `json:"bob"`
	First     string `json:"first"`
	Seed      uint64 `json:"seed"`
	ElapsedMS int64  `json:"elapsed_ms"`
	// Baseline is as many games of random against random.
	Baseline tictactoe.Score `json:"baseline"`
}

func (t *ticTacToeCommand) report(cmd *cobra.Command, score tictactoe.Score, client *llm.Client, elapsed time.Duration) (err error) {
	r := ticTacToeReport{Score: score, Strategy: t.strategy, Bob: t.bob, First: t.first, Seed: t.series.Seed, ElapsedMS: elapsed.Milliseconds()}
	if client != nil {
		r.Usage = client.Usage()
	}
	chance := tictactoe.Series{Alice: tictactoe.Random(), Bob: tictactoe.Random(), Games: score.Games, Seed: r.Seed, BobFirst: t.series.BobFirst}
	// The finished games are reported after Ctrl-C too.
	if r.Baseline, err = chance.Play(context.WithoutCancel(cmd.Context())); err != nil {
		return err
	}
	if t.json {
		return output.JSON(cmd.OutOrStdout(), r)
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), r)
	return err
}

func (r ticTacToeReport) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Alice: %s, decided by %s. Bob: %s. First: %s. Games: %d. Seed: %d.\n",
		r.Strategy, terminal.Line(r.By), r.Bob, r.First, r.Games, r.Seed)
	const row = "%-8s%-28s%s\n"
	fmt.Fprintf(&b, row, "", "Alice (95% interval)", "random against random")
	for _, outcome := range []string{"wins", "draws", "losses"} {
		share := func(s tictactoe.Score) string {
			count, within := map[string]int{"wins": s.Wins, "draws": s.Draws, "losses": s.Losses}[outcome], s.Intervals[outcome]
			return fmt.Sprintf("%d, %.0f%% (%.0f-%.0f%%)", count, 100*float64(count)/float64(s.Games), 100*within[0], 100*within[1])
		}
		fmt.Fprintf(&b, row, outcome, share(r.Score), share(r.Baseline))
	}
	fmt.Fprintf(&b, "Moves: %d. Random fallbacks: %d. Illegal moves: %d. Model calls: %d. Tokens: %d. Time: %v.\n",
		r.Moves, r.Fallbacks, r.Illegal, r.Calls, r.PromptTokens+r.CompletionTokens, time.Duration(r.ElapsedMS)*time.Millisecond)
	return b.String()
}
