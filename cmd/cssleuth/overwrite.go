package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// spareInputs keeps a slip in a flag from destroying one of the inputs.
func spareInputs(flag, output string, inputs ...string) error {
	for _, input := range inputs {
		if sameFile(output, input) {
			return fmt.Errorf("%s would overwrite the input %s: name another file", flag, input)
		}
	}
	return nil
}

// sameFile reports whether two paths name one file, which need not exist yet.
func sameFile(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	return sameExisting(a, b) || filepath.Base(a) == filepath.Base(b) && sameExisting(filepath.Dir(a), filepath.Dir(b))
}

func sameExisting(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
