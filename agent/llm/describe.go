package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/internal/base/atomicfile"
)

// Descriptions are texts for a model, under "action" or "action.argument". Those
// in the code come first.
type Descriptions map[string]string

// Describe has the model write the descriptions that the actions and their
// arguments lack, for [Config.Descriptions]. They are kept in a JSON file at path,
// to be reviewed and committed; what the file has is never asked for again.
func (c *Client) Describe(ctx context.Context, path string, actions ...agent.Action) (Descriptions, error) {
	written, err := readDescriptions(path)
	if err != nil {
		return nil, err
	}
	options, err := newMenu(actions, written)
	if err != nil {
		return nil, err
	}
	for _, o := range options {
		for _, missing := range o.undescribed() {
			if written[missing.key] != "" { // an action may be given twice
				continue
			}
			if written[missing.key], err = c.describe(ctx, o, missing.subject); err != nil {
				return nil, fmt.Errorf("describing %s: %w", missing.key, err)
			}
			data, _ := json.MarshalIndent(written, "", "  ") // strings always encode
			if err := atomicfile.Write(path, append(data, '\n')); err != nil {
				return nil, err
			}
		}
	}
	return written, nil
}

func readDescriptions(path string) (Descriptions, error) {
	written := Descriptions{}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return written, nil
	} else if err != nil {
		return nil, err
	}
	if json.Unmarshal(data, &written) != nil || written == nil {
		return nil, fmt.Errorf("%s is not a JSON object of descriptions: mend or remove it", path)
	}
	return written, nil
}

type gap struct{ key, subject string }

func (o option) undescribed() (gaps []gap) {
	if o.description == "" {
		gaps = append(gaps, gap{o.name, "what the action does"})
	}
	for _, name := range o.args.PropertyOrder {
		if o.args.Properties[name].Description == "" {
			gaps = append(gaps, gap{o.name + "." + name, fmt.Sprintf("its argument %q", name)})
		}
	}
	return gaps
}

func (c *Client) describe(ctx context.Context, o option, subject string) (string, error) {
	w := c.writer()
	system := w.render("llm describe system", nil)
	user := w.render("llm describe", values{"action": o.name, "arguments": sketch(o.args), "subject": subject})
	if w.err != nil {
		return "", w.err
	}
	text, err := c.Complete(ctx, system, user)
	return strings.Join(strings.Fields(text), " "), err
}
