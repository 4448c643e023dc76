package cli

import (
	"fmt"
	"os"
	"path/filepath"
)

// SpareInputs keeps a slip in a flag from destroying one of the inputs.
func SpareInputs(flag, output string, inputs ...string) error {
	for _, input := range inputs {
		if SameFile(output, input) {
			return fmt.Errorf("%s would overwrite the input %s: name another file", flag, input)
		}
	}
	return nil
}

// SameFile reports whether two paths name one file, which need not exist yet.
func SameFile(a, b string) bool {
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
