package watch

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cssleuth/cssleuth/fixtures"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
)

// An Alert is what a webhook is sent when a recipe's state changes.
type Alert struct {
	// ID is the same each time that this alert is posted.
	ID string `json:"id"`
	// Text says it all, for a chat.
	Text     string          `json:"text"`
	Watch    string          `json:"watch"`
	Recipe   string          `json:"recipe"`
	Status   Status          `json:"status"`
	Previous Status          `json:"previous"`
	Check    fixtures.Status `json:"check,omitempty"`
	Time     time.Time       `json:"time"`
	URL      string          `json:"url,omitempty"`
	Fields   []string        `json:"fields,omitempty"`
	Notices  []string        `json:"notices,omitempty"`
	// Page, LinkedPages and Proposal are locations in the store.
	Page        string            `json:"page,omitempty"`
	LinkedPages map[string]string `json:"linked_pages,omitempty"`
	Proposal    string            `json:"proposal,omitempty"`
	Diff        string            `json:"diff,omitempty"`
	Changes     []Change          `json:"changes,omitempty"`
	// Accept is the command that accepts the proposal.
	Accept string `json:"accept,omitempty"`
}

// describe keeps within the 4,000 characters beyond which Slack splits a message, and so its code blocks.
func (a *Alert) describe() string {
	headline := map[Status]string{
		OK:          "works again",
		Broken:      "is broken, and no repair was found",
		Blocked:     "was not checked, since the site blocks it",
		Unreachable: "was not checked, since a page is unreachable",
		Unreadable:  "cannot be used as it is",
		Failed:      "was not checked, since the workers failed",
	}[a.Status]
	if a.Proposal != "" {
		headline = "is broken, and a repair is proposed"
	}
	text := "The recipe `" + inert(terminal.Line(a.Recipe), 200) + "` " + headline + "."
	block := func(title string, limit int, lines ...string) {
		if content := strings.TrimSpace(strings.Join(lines, "\n")); content != "" {
			text += "\n" + title + "```\n" + inert(terminal.Block(content), limit) + "\n```"
		}
	}
	if a.Status == OK {
		return text
	}
	block("", 700, append([]string{a.URL}, a.Notices...)...)
	var values []string
	for _, c := range a.Changes {
		mark := ""
		if c.Uncorroborated {
			mark = " (a suggestion that nothing corroborates)"
		}
		values = append(values, fmt.Sprintf("%s%s: was %.40q, now %.40q", c.Field, mark, c.Learned, c.After))
	}
	block("The values:\n", 500, values...)
	block("The change:\n", 1300, changedLines(a.Diff)...)
	block("Stored:\n", 500, a.Page, a.Proposal)
	block("To accept it:\n", 500, a.Accept)
	return text
}

// changedLines shortens a diff's long lines, which hold what a field remembers, so that the rules are seen.
func changedLines(diff string) (lines []string) {
	for line := range strings.Lines(diff) {
		if !strings.HasPrefix(line, "diff ") && !strings.HasPrefix(line, "--- ") && !strings.HasPrefix(line, "+++ ") {
			lines = append(lines, clip(strings.TrimRight(line, "\r\n"), 100))
		}
	}
	return lines
}

// inert keeps a text from ending its code block, making a link or calling on anybody.
func inert(text string, limit int) string {
	return clip(strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "`", "'",
		"@everyone", "@\u200beveryone", "@here", "@\u200bhere", "@channel", "@\u200bchannel", "@all", "@\u200ball").Replace(text), limit)
}

func clip(text string, characters int) string {
	if utf8.RuneCountInString(text) <= characters {
		return text
	}
	return fmt.Sprintf("%.*s…", characters-1, text)
}

// shellLine quotes words for a POSIX shell.
func shellLine(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; word == "" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:=") != "" {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
