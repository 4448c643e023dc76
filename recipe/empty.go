package recipe

import (
	"errors"
	"fmt"
	"strings"
)

// Empty describes how a page says that its list has no items, as after a search
// without hits. Such a page is in order, where any other without values is not.
type Empty struct {
	// Selector matches the element that says so.
	Selector string `yaml:"selector"`
	// Text is how one of that element's texts starts.
	Text string `yaml:"text"`
}

func (e *Empty) check() error {
	if e == nil {
		return nil
	}
	if e.Selector == "" || strings.TrimSpace(e.Text) == "" {
		return errors.New("empty needs a selector and a text: give those of the message that a list without items shows")
	}
	if err := (Rule{Selector: e.Selector}).checkCSS(); err != nil {
		return fmt.Errorf("empty: %w", err)
	}
	return nil
}
