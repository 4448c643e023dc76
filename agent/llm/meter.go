package llm

import (
	"fmt"
	"sync"

	"github.com/cssleuth/cssleuth/internal/base/fault"
)

// shortestAnswer is the least room in which an answer is worth asking for.
const shortestAnswer = 128

// meter counts tokens against a cap. Requests under way hold a reservation, so
// that concurrent runs cannot overshoot together.
type meter struct {
	limit int

	mu       sync.Mutex
	used     Usage
	reserved int
}

// reserve books a prompt and its answer, and returns how long that may be.
func (m *meter) reserve(size, length int) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.limit > 0 {
		spent := m.used.PromptTokens + m.used.CompletionTokens
		if length = min(length, m.limit-spent-m.reserved-size); length < shortestAnswer {
			return 0, fault.Advise(fmt.Errorf("%w: %d of %d are used or reserved, and the next request needs %d; raise the limit",
				ErrTokenLimit, spent+m.reserved, m.limit, size+shortestAnswer), fault.MaxTokens)
		}
	}
	m.reserved += size + length
	return length, nil
}

// settle replaces a reservation with the real cost.
func (m *meter) settle(reserved int, cost Usage) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.reserved -= reserved
	m.used.add(cost)
}

func (m *meter) total() Usage {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.used
}

func (u *Usage) add(other Usage) {
	u.Calls += other.Calls
	u.PromptTokens += other.PromptTokens
	u.CompletionTokens += other.CompletionTokens
}
