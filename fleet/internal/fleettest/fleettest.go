// Package fleettest runs real servers for tests, on loopback. A test that needs
// a program which is not on PATH is skipped, but fails if CI is set.
package fleettest

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/cssleuth/cssleuth/fleet/internal/devserver"
)

// attempts is how often a server is started before a clash of ports fails the test.
const attempts = 5

// Need returns the path of a program.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("CI") != "" {
		t.Fatalf("%v; scripts/test fleet installs it", err)
	}
	if err != nil {
		t.Skipf("%v; scripts/test fleet installs it", err)
	}
	return path
}

var givenPorts sync.Map

// FreePort returns a port that nothing listens on. It is below those that the system
// hands out, so that no connection takes it while a server starts or is stopped.
func FreePort(t testing.TB) int {
	t.Helper()
	for range 1000 {
		port := 20000 + rand.IntN(12000)
		if _, given := givenPorts.LoadOrStore(port, true); !given && devserver.CheckPort(port) == nil {
			return port
		}
	}
	t.Fatal("no port is free")
	return 0
}
