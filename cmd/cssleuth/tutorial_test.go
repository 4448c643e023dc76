//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// A tutorialStep is a command of the tutorial, and the output that it shows.
type tutorialStep struct {
	command string
	shown   []string
}

func tutorialSteps(markdown string) (steps []tutorialStep) {
	for _, block := range regexp.MustCompile("(?s)```console\n(\\$ .*?)\n```").FindAllStringSubmatch(markdown, -1) {
		for line := range strings.SplitSeq(block[1], "\n") {
			if command, ok := strings.CutPrefix(line, "$ "); ok {
				steps = append(steps, tutorialStep{command: command})
			} else {
				last := &steps[len(steps)-1]
				last.shown = append(last.shown, line)
			}
		}
	}
	return steps
}

// shows compares whole lines. A line of three dots stands for any number of them.
func (s tutorialStep) shows(output string) bool {
	var pattern strings.Builder
	for _, line := range s.shown {
		if line == "..." {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(regexp.QuoteMeta(line) + `\n`)
		}
	}
	return regexp.MustCompile("^" + pattern.String() + "$").MatchString(output)
}

// A command may fail only where the tutorial goes on to show its exit code.
func TestTutorial(t *testing.T) {
	markdown, err := os.ReadFile("../../docs/tutorial.md")
	noError(t, err)
	steps := tutorialSteps(string(markdown))
	if prompts := strings.Count(string(markdown), "\n$ "); len(steps) == 0 || len(steps) != prompts {
		t.Fatalf("%d of the tutorial's %d commands are in console blocks", len(steps), prompts)
	}
	folder := t.TempDir()
	noError(t, os.CopyFS(folder, os.DirFS(samplePages+"/shop")))
	code := 0
	for i, step := range steps {
		shell := exec.CommandContext(t.Context(), "sh", "-c", fmt.Sprintf("(exit %d); %s", code, step.command))
		shell.Dir = folder
		output, err := shell.CombinedOutput()
		code = shell.ProcessState.ExitCode()
		if codeIsShown := i+1 < len(steps) && steps[i+1].command == "echo $?"; err != nil && !codeIsShown {
			t.Fatalf("$ %s\n%s%v", step.command, output, err)
		}
		if !step.shows(string(output)) {
			t.Errorf("$ %s\n%s\nbut the tutorial shows:\n%s", step.command, output, strings.Join(step.shown, "\n"))
		}
	}
}
