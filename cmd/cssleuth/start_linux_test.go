package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestStart runs the real command, since a test's own executable has other
// packages in it, and perhaps the race detector.
func TestStart(t *testing.T) {
	folder := t.TempDir()
	program := filepath.Join(folder, "cssleuth")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", program, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	shell := func(t *testing.T, script string) string {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", script)
		cmd.Dir = folder
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", script, err, out)
		}
		return string(out)
	}

	t.Run("packages allocate little before main", func(t *testing.T) {
		const mostInAll, mostInOneOfOurs = 850_000, 10_000
		total := 0
		for line := range strings.Lines(shell(t, "GODEBUG=inittrace=1 ./cssleuth --version")) {
			var name string
			var at, took float64
			var bytes int
			if _, err := fmt.Sscanf(line, "init %s @%f ms, %f ms clock, %d bytes", &name, &at, &took, &bytes); err != nil {
				continue
			}
			total += bytes
			if (name == "main" || strings.Contains(name, "/cssleuth")) && bytes > mostInOneOfOurs {
				t.Errorf("%s allocates %d bytes at every start: use lazy.Regexp or sync.OnceValue", name, bytes)
			}
		}
		if total == 0 || total > mostInAll {
			t.Errorf("packages allocate %d bytes at every start, and may allocate %d: GODEBUG=inittrace=1 shows which", total, mostInAll)
		}
	})

	t.Run("a limited address space is left to the command", func(t *testing.T) {
		if err := os.WriteFile(filepath.Join(folder, "p"), []byte("<h1>Kettle</h1>"), 0o600); err != nil {
			t.Fatal(err)
		}
		const want = `{"source":"p","status":"ok","fields":{"value":["Kettle"]}}` + "\n"
		// Each thread takes address space too, so their number must not depend on the machine.
		for megabytes := 3000; megabytes <= 6500; megabytes += 100 {
			if got := shell(t, fmt.Sprintf("ulimit -v %d000 && GOMAXPROCS=2 ./cssleuth extract --selector h1 p", megabytes)); got != want {
				t.Fatalf("with %d MB: %s", megabytes, got)
			}
		}
		got := shell(t, "ulimit -v 6000000 && ./cssleuth extract --selector body /proc/self/limits /proc/self/status")
		_, size, _ := strings.Cut(got, "VmSize:")
		var kilobytes int
		if _, err := fmt.Sscan(size, &kilobytes); err != nil || kilobytes > 4<<20 || !strings.Contains(got, "6144000000 6144000000") {
			t.Errorf("want the limit as it was, and less than 4 GiB of it used: %s", got)
		}
	})
}

func TestEachCommandIsListedUnderItsName(t *testing.T) {
	for name := range commands {
		if only := newRootCommand(name).Commands(); len(only) != 1 || only[0].Name() != name {
			t.Errorf("%s gives the commands %v", name, only)
		}
	}
}
