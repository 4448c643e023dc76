package llm

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/cssleuth/cssleuth/internal/base/atomicfile"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
)

const tapeVersion = 1

// tape is a recording. It holds answers under a hash of their questions, so it
// has no key, header or prompt, and replays in any mode and order.
type tape struct {
	Version       int    `json:"version"`
	Model         string `json:"model"`
	ContextTokens int    `json:"context_tokens"`
	Takes         []take `json:"answers"`

	path string
	mu   sync.Mutex
}

type take struct {
	Question string `json:"question"`
	answer
	Usage Usage `json:"usage"`
	// Failures are kept too, so that a fallback happens again.
	Error string `json:"error,omitempty"`
	Kind  string `json:"error_kind,omitempty"`

	played bool
}

// openTape prepares to record or replay. A replay fills in the configuration.
func openTape(config *Config) (*tape, error) {
	t := &tape{path: cmp.Or(config.Record, config.Replay)}
	if config.Replay == "" {
		t.Version, t.Model, t.ContextTokens = tapeVersion, config.Model, config.ContextTokens
		if _, err := os.Stat(t.path); t.path == "" || err == nil {
			return t, nil // an older recording stays until there is an answer
		}
		return t, t.save()
	}
	data, err := os.ReadFile(t.path)
	if err != nil {
		return nil, fmt.Errorf("reading the recording: %w", err)
	}
	if err := json.Unmarshal(data, t); err != nil || t.Version != tapeVersion {
		return nil, fault.Advise(fmt.Errorf("%s is not a recording that this version can replay: record a new one", t.path), fault.Record)
	}
	// Agents size their observations by the context, so it must be as it was.
	config.Model, config.ContextTokens = cmp.Or(config.Model, t.Model), t.ContextTokens
	return t, nil
}

func (t *tape) record(identity any, got answer, used Usage, failure error) error {
	entry := take{Question: digest(identity), answer: got, Usage: used}
	if failure != nil {
		entry.Error = failure.Error()
	}
	if kind := kindOf(failure); kind != nil {
		entry.Kind = kindNames[kind]
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.Takes) == 0 && errors.Is(failure, ErrAuth) {
		return nil // a wrong key must not cost an older recording
	}
	t.Takes = append(t.Takes, entry)
	return t.save()
}

func (t *tape) save() error {
	data, err := json.MarshalIndent(t, "", "  ")
	if err == nil {
		err = atomicfile.Write(t.path, append(data, '\n'))
	}
	if err != nil {
		return fmt.Errorf("saving the recording: %w", err)
	}
	return nil
}

func (t *tape) replay(identity any) (answer, Usage, error) {
	question := digest(identity)
	t.mu.Lock()
	defer t.mu.Unlock()
	for i, entry := range t.Takes {
		if entry.Question == question && !entry.played {
			t.Takes[i].played = true
			if entry.Error != "" {
				return answer{}, entry.Usage, replayedError{entry.Error, entry.Kind}
			}
			return entry.answer, entry.Usage, nil
		}
	}
	return answer{}, Usage{}, fmt.Errorf("%w: %s has no answer for this request, so the page, task or prompts differ; record again", ErrUnreachable, t.path)
}

type replayedError struct{ text, kind string }

func (e replayedError) Error() string { return terminal.Line(e.text) }

func (e replayedError) Is(target error) bool {
	return e.kind != "" && kindNames[kindOf(target)] == e.kind
}

func digest(identity any) string {
	sum := sha256.Sum256([]byte(encode(identity)))
	return fmt.Sprintf("%x", sum[:12])
}
