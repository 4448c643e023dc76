package solver

import (
	"fmt"
	"os"
	"runtime"
	"syscall"
)

// limitAddressSpace lets the process map only so many more bytes. An absolute
// limit would not do: Go, Starlark and the race detector reserve vast unused
// ranges. If this fails, the watchdog remains.
func limitAddressSpace(growth uint64) {
	// Under cgo each thread reserves a stack and an arena, so keep them few.
	runtime.GOMAXPROCS(2)
	_ = syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{})

	var pages uint64
	sizes, _ := os.ReadFile("/proc/self/statm")
	if _, err := fmt.Sscan(string(sizes), &pages); err != nil {
		return
	}
	limit := pages*uint64(os.Getpagesize()) + growth
	_ = syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit})
}
