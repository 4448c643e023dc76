package llm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
)

const (
	// notePartTokens bounds each of a folded step's thinking, call and observation.
	notePartTokens = 40
	cutMark        = " [cut]"
)

// transcript is a turn as a conversation. Its exported fields identify it in a recording.
type transcript struct {
	System, Task string
	Steps        []pastStep
	// Closing follows the last observation and asks for the next step.
	Closing string

	writer *writer
}

type pastStep struct {
	choice
	Observation string
	From        agent.State
}

func (s pastStep) call() string { return s.Action + " " + string(s.Args) }

// note is what remains of a folded step: why, what, and how its result began.
func (s pastStep) note() string {
	brief := func(text string) string { return shorten(strings.Join(strings.Fields(text), " "), notePartTokens) }
	return "- " + strings.TrimSpace(brief(s.Thinking)+" "+brief(s.call())) + " => " + brief(s.Observation)
}

func (s pastStep) messages() []message {
	return []message{{roleAssistant, encode(s.choice)}, {roleUser, cmp.Or(s.Observation, "Done.")}}
}

// fit returns the conversation within the budget. The system message, the task
// and the closing are never cut. The newest steps stay whole, older ones fold to
// a line each, and the oldest lines go first.
func (t *transcript) fit(budget int) ([]message, error) {
	const slack = 16 // text that is joined can count more than its parts
	room := budget - slack - measure([]message{{Text: t.System}, {Text: t.Task}, {Text: t.Closing}})
	recent, folded := t.recent(room)
	if folded > 0 {
		recent, folded = t.recent(room - min(room/3, (folded+2)*3*notePartTokens))
	}
	task := join(t.Task, t.notes(t.Steps[:folded], room-measure(recent)))
	messages := append([]message{{roleSystem, t.System}, {roleUser, task}}, recent...)
	last := &messages[len(messages)-1]
	last.Text = join(last.Text, t.Closing)
	return messages, t.writer.err
}

// recent returns the newest steps that fit, and how many older ones there are.
// The very last is cut rather than folded.
func (t *transcript) recent(room int) (messages []message, folded int) {
	for i, step := range slices.Backward(t.Steps) {
		if i == len(t.Steps)-1 {
			step.Thinking = shorten(step.Thinking, room/4)
			step.Observation = shorten(step.Observation, room-tokens.Count(encode(step.choice))-3*messageOverhead)
		} else {
			step.Observation = tokens.Truncate(step.Observation, room+messageOverhead) // no need to count further
		}
		pair := step.messages()
		if room -= measure(pair); room < 0 {
			return messages, i + 1
		}
		messages = append(pair, messages...)
	}
	return messages, 0
}

func (t *transcript) notes(steps []pastStep, room int) string {
	if len(steps) == 0 {
		return ""
	}
	var lines []string
	render := func() string {
		return t.writer.render("llm folded", values{"omitted": len(steps) - len(lines), "steps": strings.Join(lines, "\n")})
	}
	if room -= tokens.Count(render()); room < 0 {
		return ""
	}
	for _, step := range slices.Backward(steps) {
		line := step.note()
		if room -= tokens.Count(line) + 1; room < 0 {
			break
		}
		lines = slices.Insert(lines, 0, line)
	}
	return render()
}

// shorten cuts text to about budget tokens, and shows that it did.
func shorten(text string, budget int) string {
	if start := tokens.Truncate(text, max(budget, 0)); start != text {
		return start + cutMark
	}
	return text
}

func join(first, second string) string { return strings.TrimSpace(first + "\n\n" + second) }
