package mcpserver

import (
	"fmt"
	"slices"
	"sync"
)

// A handleCache keeps the things that were used last. A handle is never given twice, so
// that an old one cannot come to mean something else.
type handleCache[T any] struct {
	kind, maker string // what it holds, and the tool that makes one
	limit       int

	mu    sync.Mutex
	given int
	items []shelved[T] // the least recently used first
}

type shelved[T any] struct {
	handle string
	value  T
}

func (s *handleCache[T]) put(value T) (handle string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.given++
	handle = fmt.Sprintf("%c%d", s.kind[0], s.given)
	if len(s.items) == s.limit {
		s.items = slices.Delete(s.items, 0, 1)
	}
	s.items = append(s.items, shelved[T]{handle, value})
	return handle
}

func (s *handleCache[T]) get(handle string) (value T, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.items, func(item shelved[T]) bool { return item.handle == handle })
	if i < 0 {
		err = fmt.Errorf("there is no %s %q; only the %d used last are kept", s.kind, handle, s.limit)
		return value, nextMove(err, "call "+s.maker+", and use the handle that it gives")
	}
	item := s.items[i]
	s.items = append(slices.Delete(s.items, i, i+1), item)
	return item.value, nil
}
