package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// DefaultStepLimit is how often a Scroll or LoadMore step loads more, unless it says otherwise.
const DefaultStepLimit = 100

// WholePage is the target of Scroll that means whatever a page mainly scrolls.
const WholePage = "page"

// A Step is one thing to do in a browser before a page is read. Exactly one of
// its first seven members is set. A target is a CSS selector, or the label that
// a person sees.
type Step struct {
	// Click is a target to click.
	Click string `yaml:"click,omitempty"`
	// Fill is a target whose content is replaced with Text or Secret.
	Fill string `yaml:"fill,omitempty"`
	// Press is a key, such as Enter or Control+a.
	Press string `yaml:"press,omitempty"`
	// Select is a drop-down list in which to choose Option.
	Select string `yaml:"select,omitempty"`
	// WaitFor is a target that has to show.
	WaitFor string `yaml:"wait_for,omitempty"`
	// Scroll is WholePage, or a target in a list, to scroll until nothing new comes.
	Scroll string `yaml:"scroll,omitempty"`
	// LoadMore is a target to click until nothing new comes.
	LoadMore string `yaml:"load_more,omitempty"`

	// In keeps the target to the row, card, dialog or section that holds this text.
	In string `yaml:"in,omitempty"`
	// Text is what Fill types.
	Text string `yaml:"text,omitempty"`
	// Secret names the environment variable whose value Fill types.
	Secret string `yaml:"secret,omitempty"`
	// Option is the label or value that Select chooses.
	Option string `yaml:"option,omitempty"`
	// Limit is how often Scroll or LoadMore may load more. The default is DefaultStepLimit.
	Limit int `yaml:"limit,omitempty"`
	// Optional skips the step on a page that lacks its target.
	Optional bool `yaml:"optional,omitempty"`
	// EachPage repeats the step on pages reached by paging, as Scroll and LoadMore always are.
	EachPage bool `yaml:"each_page,omitempty"`

	// filled is set once parameters have been put in the target, and selector is then its CSS form.
	filled   bool
	selector string
}

// Target returns the step's target as a label, and as a CSS selector. They differ where
// [Recipe.Bind] has put values in it, and the selector is "" if it cannot be one.
func (s Step) Target() (label, selector string) {
	label = cmp.Or(s.Click, s.Fill, s.Select, s.WaitFor, s.Scroll, s.LoadMore)
	if s.filled {
		return label, s.selector
	}
	return label, label
}

// Next describes the control that leads to the next page of a list.
type Next struct {
	// Selector matches the control.
	Selector string `json:"selector,omitempty" yaml:"selector,omitempty"`
	// Text is its label, which tells it from other matches, or finds it without any.
	Text string `json:"text,omitempty" yaml:"text,omitempty"`
	// Numbered is true if the control is the page number after the current one, in the
	// pager that the selector points to, or else in the page's first.
	Numbered bool `json:"numbered,omitempty" yaml:"numbered,omitempty"`
}

// String returns the step's action and target, and never what it types.
func (s Step) String() string {
	text := strings.Join(s.actions(), " and ")
	if s.In != "" {
		text += fmt.Sprintf(" in %q", s.In)
	}
	return text
}

func (s Step) actions() (set []string) {
	for _, action := range [][2]string{
		{"click", s.Click}, {"fill", s.Fill}, {"press", s.Press}, {"select", s.Select},
		{"wait_for", s.WaitFor}, {"scroll", s.Scroll}, {"load_more", s.LoadMore},
	} {
		if action[1] != "" {
			set = append(set, fmt.Sprintf("%s %q", action[0], action[1]))
		}
	}
	return set
}

// Check reports what is wrong with the step, if anything.
func (s Step) Check() error {
	switch actions := len(s.actions()); {
	case actions == 0:
		return errors.New("it does nothing: give click, fill, press, select, wait_for, scroll or load_more a target")
	case actions > 1:
		return fmt.Errorf("it has %v: start each step with a dash of its own", s)
	case s.In != "" && (s.Press != "" || s.Scroll == WholePage):
		return errors.New("in goes with a step that has a target")
	case s.In != "" && strings.TrimSpace(s.In) == "":
		return errors.New("in is blank: give a text of the row or section")
	case s.Fill == "" && s.Text+s.Secret != "":
		return errors.New("text and secret go with fill")
	case s.Text != "" && s.Secret != "":
		return errors.New("it has both text and secret: keep one")
	case (s.Select == "") != (s.Option == ""):
		return errors.New("select and option go together")
	case s.Limit != 0 && s.Scroll+s.LoadMore == "":
		return errors.New("limit goes with scroll or load_more")
	case s.Limit < 0:
		return fmt.Errorf("the limit is %d: give a positive one", s.Limit)
	}
	return nil
}

func (r Recipe) checkSteps() error {
	for i, step := range r.Steps {
		if err := step.Check(); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	if r.Next == nil || r.Next.Selector == "" {
		return nil
	}
	if err := (Rule{Selector: r.Next.Selector}).checkCSS(); err != nil {
		return fmt.Errorf("next: %w", err)
	}
	return nil
}
