package cli

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestPackedLinesComeBackAsTheyWere(t *testing.T) {
	want := []string{"", "two\nlines", "\x00\xff", strings.Repeat("long", blockSize)}
	for i := range 30_000 {
		want = append(want, fmt.Sprint("https://shop.example/item/", i))
	}
	var packed packedLines
	for _, line := range want {
		packed.add(line)
	}
	if got := slices.Collect(packed.all); !slices.Equal(got, want) || packed.count != len(want) || len(packed.full) < 3 {
		t.Errorf("got %d lines of %d, from %d blocks", len(got), len(want), len(packed.full))
	}
}
