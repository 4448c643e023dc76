package synth

import (
	"iter"
	"math/bits"
)

// An element is a position in a forest.
type element = int32

const none element = -1

// A set holds elements of one forest, one bit each.
type set []uint64

func (s set) add(e element)      { s[e>>6] |= 1 << (e & 63) }
func (s set) remove(e element)   { s[e>>6] &^= 1 << (e & 63) }
func (s set) has(e element) bool { return e != none && s[e>>6]&(1<<(e&63)) != 0 }

// addRange adds the elements from start up to, but not including, end.
func (s set) addRange(start, end element) {
	if start >= end {
		return
	}
	const full = ^uint64(0)
	first, last := start>>6, (end-1)>>6
	head, tail := full<<(start&63), full>>(63-(end-1)&63)
	if first == last {
		s[first] |= head & tail
		return
	}
	s[first] |= head
	for i := first + 1; i < last; i++ {
		s[i] = full
	}
	s[last] |= tail
}

func (s set) keep(other set) {
	for i := range s {
		s[i] &= other[i]
	}
}

func (s set) drop(other set) {
	for i := range s {
		s[i] &^= other[i]
	}
}

func (s set) join(other set) {
	for i := range s {
		s[i] |= other[i]
	}
}

func (s set) count() int { return s.common(s) }

func (s set) common(other set) int {
	n := 0
	for i := range s {
		n += bits.OnesCount64(s[i] & other[i])
	}
	return n
}

// next returns the first element that is not before the given one, or none.
func (s set) next(from element) element {
	for i, skipped := int(from>>6), from&63; i < len(s); i, skipped = i+1, 0 {
		if word := s[i] >> skipped; word != 0 {
			return element(i<<6+bits.TrailingZeros64(word)) + skipped
		}
	}
	return none
}

// all yields the elements in document order.
func (s set) all() iter.Seq[element] {
	return func(yield func(element) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(element(i<<6 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// fingerprint tells sets apart without keeping them.
func (s set) fingerprint() uint64 {
	var sum uint64
	for _, word := range s {
		high, low := bits.Mul64(sum^word^0x9e3779b97f4a7c15, 0xbf58476d1ce4e5b9)
		sum = high ^ low
	}
	return sum
}
