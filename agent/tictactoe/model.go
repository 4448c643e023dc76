package tictactoe

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/cssleuth/cssleuth/agent/call"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/agent/prompt"
	"github.com/cssleuth/cssleuth/agent/thought"
)

// attempts is how often a question is put before its answer counts as unreadable.
const attempts = 2

//go:embed prompts.md
var promptsMarkdown string

var builtinPrompts = sync.OnceValues(func() (*prompt.Document, error) { return prompt.Parse(promptsMarkdown) })

// asked has a model answer the sub-questions.
type asked struct{ model *llm.Client }

func (a asked) name() string { return a.model.Name() }

// completing offers every empty cell of the lines, and leaves it to the model whether one completes them.
func (a asked) completing(kind string, lines []line) finder {
	return a.ask("tictactoe "+kind, func(p position) []string {
		free := slices.DeleteFunc(p.board.free(), func(c Cell) bool {
			return !slices.ContainsFunc(lines, func(l line) bool { return slices.Contains(l[:], c) })
		})
		return append(asAnswers(free), "<none/>")
	}, parseAnswer)
}

func asAnswers(cells []Cell) (answers []string) {
	for _, c := range cells {
		answers = append(answers, fmt.Sprintf("<move><row>%d</row><column>%d</column></move>", c.Row, c.Column))
	}
	return answers
}

func (a asked) best(section string) finder {
	return a.ask(section, func(p position) []string { return asAnswers(p.board.free()) }, func(answer string) (*Cell, error) {
		c, err := parseAnswer(answer)
		if c == nil {
			err = fmt.Errorf("no <move> in %.80q", answer)
		}
		return c, err
	})
}

func (a asked) ask(section string, choices func(position) []string, parse func(string) (*Cell, error)) finder {
	builtin, err := builtinPrompts()
	if err != nil {
		return func(context.Context, position) (*Cell, error) { return nil, err }
	}
	question := thought.Question[position, *Cell]{
		Prompts: builtin.With(a.model.Prompts()), Section: section, Values: placeholders, Parse: parse, Choices: choices,
	}
	return call.Retry(thought.Ask(a.model, question), call.Backoff{Attempts: attempts, First: time.Millisecond})
}

func placeholders(p position) map[string]any {
	var cells []map[string]any
	for _, row := range rows {
		for _, c := range row {
			cells = append(cells, map[string]any{"row": c.Row, "column": c.Column, "owner": p.board.at(c).String()})
		}
	}
	return map[string]any{"cells": cells, "player": p.mover.String(), "opponent": p.mover.other().String()}
}

var answerPattern = sync.OnceValue(func() *regexp.Regexp {
	const row, column = `<row>\s*(-?\d+)\s*</row>\s*`, `<column>\s*(-?\d+)\s*</column>\s*`
	return regexp.MustCompile(`(?i)<none\s*/?>|<move>\s*(?:` + row + column + `|` + column + row + `)</move>`)
})

// parseAnswer reads the last answer in a text, since reasoning comes before it.
func parseAnswer(answer string) (*Cell, error) {
	found := answerPattern().FindAllStringSubmatch(answer, -1)
	if found == nil {
		return nil, fmt.Errorf("neither <move> nor <none/> in %.80q", answer)
	}
	last := found[len(found)-1]
	if last[1]+last[4] == "" {
		return nil, nil
	}
	row, rowErr := strconv.Atoi(last[1] + last[4])
	column, columnErr := strconv.Atoi(last[2] + last[3])
	if err := errors.Join(rowErr, columnErr); err != nil {
		return nil, err
	}
	return &Cell{row, column}, nil
}
