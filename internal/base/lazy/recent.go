package lazy

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
)

// Recent remembers what was lately made from short texts, in bounded memory. The zero
// value is ready, and safe for concurrent use if the values are.
type Recent[T any] struct {
	slots [1024]atomic.Pointer[made[T]]
}

type made[T any] struct {
	text  string
	value T
}

// Get returns from(text), which is called unless it is remembered.
func (r *Recent[T]) Get(text string, from func(string) T) T {
	const longest = 512
	if len(text) > longest {
		return from(text)
	}
	slot := &r.slots[maphash.String(seed, text)%uint64(len(r.slots))]
	if known := slot.Load(); known != nil && known.text == text {
		return known.value
	}
	text = strings.Clone(text) // It may be a part of a whole page.
	value := from(text)
	slot.Store(&made[T]{text, value})
	return value
}

var seed = maphash.MakeSeed()
