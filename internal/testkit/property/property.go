// Package property runs property tests repeatably.
package property

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Check tests a property with a fixed seed, unless -rapid.seed is given.
func Check(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, holds)
}
