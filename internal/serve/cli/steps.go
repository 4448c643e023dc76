package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth/recipe"
)

// A stepFlag changes the list of steps at each use, in command-line order.
type stepFlag func(string) error

func (stepFlag) Type() string            { return "string" }
func (stepFlag) String() string          { return "" }
func (f stepFlag) Set(text string) error { return f(text) }

// addStepFlags shares --in with a --target that the command has defined: it goes with the nearer before it.
func addStepFlags(cmd *cobra.Command, steps *[]recipe.Step) {
	flags := cmd.Flags()
	afterTarget := false // whether the latest step came after --target
	add := func(name, usage string, step func(target, value string) recipe.Step) {
		flags.Var(stepFlag(func(text string) error {
			target, value, paired := text, "", true
			if strings.Contains(usage, "`target=") {
				target, value, paired = CutTarget(text)
			}
			if !paired {
				return errors.New("put = between the target and what goes in it")
			}
			*steps, afterTarget = append(*steps, step(target, value)), flags.Changed("target")
			return step(target, value).Check()
		}), name, "step: "+usage)
	}
	add("click", "click this `target`, a label or a CSS selector", func(t, _ string) recipe.Step { return recipe.Step{Click: t} })
	add("click-if", "click this `target` if the page has it", func(t, _ string) recipe.Step { return recipe.Step{Click: t, Optional: true} })
	add("fill", "type in a field, as `target=text`", func(t, v string) recipe.Step { return recipe.Step{Fill: t, Text: v} })
	add("fill-secret", "type an environment variable's value, as `target=NAME`", func(t, v string) recipe.Step { return recipe.Step{Fill: t, Secret: v} })
	add("press", "press this `key`, such as Enter", func(t, _ string) recipe.Step { return recipe.Step{Press: t} })
	add("select", "choose in a drop-down list, as `target=option`", func(t, v string) recipe.Step { return recipe.Step{Select: t, Option: v} })
	add("wait-for", "wait until this `target` shows", func(t, _ string) recipe.Step { return recipe.Step{WaitFor: t} })
	add("scroll", "scroll until nothing new comes: the word page, or a `target` in the list", func(t, _ string) recipe.Step { return recipe.Step{Scroll: t} })
	add("load-more", "click this `target` until nothing new comes", func(t, _ string) recipe.Step { return recipe.Step{LoadMore: t} })
	flags.Var(stepFlag(func(text string) error {
		limit, err := strconv.Atoi(text)
		if err != nil || limit < 1 {
			return errors.New("give a positive whole number")
		}
		if len(*steps) == 0 {
			return errors.New("put it after --scroll or --load-more")
		}
		last := &(*steps)[len(*steps)-1]
		last.Limit = limit
		return last.Check()
	}), "step-limit", fmt.Sprintf("let the --scroll or --load-more before it load `N` times (default %d)", recipe.DefaultStepLimit))

	ofTarget := func(string) error { return errors.New("put it after the step that it narrows, such as --click") }
	in := stepFlag(func(text string) error {
		if strings.TrimSpace(text) == "" {
			return errors.New("give a text of the row or section")
		}
		if len(*steps) == 0 || flags.Changed("target") && !afterTarget {
			return ofTarget(text)
		}
		last := &(*steps)[len(*steps)-1]
		if last.In != "" {
			return fmt.Errorf("the step before it is in %q already", last.In)
		}
		last.In = text
		return last.Check()
	})
	if shared := flags.Lookup("in"); shared != nil {
		ofTarget, shared.Value = shared.Value.Set, in
	} else {
		flags.Var(in, "in", "keep the step before it to the row, card, dialog or section that has this `text`")
	}
}

func addSetFlag(cmd *cobra.Command, parameters *map[string]string) {
	cmd.Flags().Var(stepFlag(func(text string) error {
		name, value, paired := strings.Cut(text, "=")
		if !paired || name == "" {
			return errors.New("put = between the parameter's name and its value")
		}
		if _, repeated := (*parameters)[name]; repeated {
			return fmt.Errorf("%q is set twice: keep one", name)
		}
		if *parameters == nil {
			*parameters = map[string]string{}
		}
		(*parameters)[name] = value
		return nil
	}), "set", "put a value in the place of {{name}} in the address, the steps and --in, as `name=value` (repeatable)")
}

// CutTarget splits at the first = that is not in a selector's brackets, quotes or escapes.
func CutTarget(text string) (target, value string, found bool) {
	depth := 0
	var quote byte
	for i := 0; i < len(text); i++ {
		switch r := text[i]; {
		case r == '\\':
			i++
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case (r == '"' || r == '\'') && i > 0 && (text[i-1] == '=' || text[i-1] == '('): // unlike an apostrophe in a label
			quote = r
		case r == '[':
			depth++
		case r == ']':
			depth--
		case r == '=' && depth == 0:
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}
