//go:build !linux

package solver

// limitAddressSpace does nothing here: the watchdog alone limits memory.
func limitAddressSpace(uint64) {}
