package synth

import "testing"

func TestRangesAcrossWords(t *testing.T) {
	const size = 192
	for start := range element(size) {
		for end := start; end <= size; end++ {
			s := make(set, size/64)
			s.addRange(start, end)
			for e := range element(size) {
				want := max(e, start)
				if want >= end {
					want = none
				}
				if s.has(e) != (start <= e && e < end) || s.next(e) != want {
					t.Fatalf("from %d to %d: has(%d) is %t and next is %d", start, end, e, s.has(e), s.next(e))
				}
			}
		}
	}
}
