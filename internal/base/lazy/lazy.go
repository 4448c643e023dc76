// Package lazy keeps work out of the start of the process.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles a fixed expression when it is first called.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
