package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/cssleuth/cssleuth/internal/testkit/corpus"
)

// A footprint is what the kernel charged to one run of the program.
type footprint struct{ peakMB, seconds, cpuSeconds float64 }

// builtProgram builds the real command, and returns a function that runs it in
// a folder where the file "p" holds the page.
func builtProgram(b *testing.B, page []byte) func(b *testing.B, args ...string) footprint {
	folder := b.TempDir()
	program := filepath.Join(folder, "cssleuth")
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	if err := os.WriteFile(filepath.Join(folder, "p"), page, 0o600); err != nil {
		b.Fatal(err)
	}
	return func(b *testing.B, args ...string) footprint {
		cmd := exec.CommandContext(b.Context(), program, args...)
		cmd.Dir = folder
		start := time.Now()
		if err := cmd.Run(); err != nil {
			b.Fatalf("cssleuth %s: %v", args[0], err)
		}
		state := cmd.ProcessState
		usage, _ := state.SysUsage().(*syscall.Rusage)
		return footprint{float64(usage.Maxrss) * 1024 / 1e6, time.Since(start).Seconds(), (state.UserTime() + state.SystemTime()).Seconds()}
	}
}

// BenchmarkManyFiles reports how busy extract keeps the cores, and its peak
// memory for 2,000 pages as a multiple of that for 200.
func BenchmarkManyFiles(b *testing.B) {
	run := builtProgram(b, corpus.Shop(250))
	extract := func(pages int) footprint {
		return run(b, append([]string{"extract", "--selector", ".product h2"}, slices.Repeat([]string{"p"}, pages)...)...)
	}
	for b.Loop() {
		few, many := extract(200), extract(2000)
		b.ReportMetric(many.cpuSeconds/many.seconds, "busy-of-"+strconv.Itoa(runtime.NumCPU())+"-cores")
		b.ReportMetric(many.peakMB/few.peakMB, "x-memory")
		b.ReportMetric(many.peakMB, "peak-MB")
	}
}

// BenchmarkLargePage reports each command's peak memory on a page of 10 MB.
func BenchmarkLargePage(b *testing.B) {
	run := builtProgram(b, corpus.Shop(50_000))
	for _, c := range []struct {
		name string
		args []string
	}{
		{"discover-list", []string{"discover", "p", "-e", "Kettle 2", "-e", "Kettle 4000"}},
		{"discover-digits", []string{"discover", "p", "-e", "3", "-e", "4"}},
		{"discover-one", []string{"discover", "p", "-e", "Kettle 4000"}},
		{"extract", []string{"extract", "--selector", ".product h2", "p"}},
		{"focus", []string{"view", "focus", "p", "Kettle 4000"}},
		{"select", []string{"view", "select", "p", ".product h2"}},
		{"validate", []string{"view", "validate", "p", ".product h2", "-e", "Kettle 2", "-e", "Kettle 4000"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				used := run(b, c.args...)
				b.ReportMetric(used.peakMB, "peak-MB")
				b.ReportMetric(used.cpuSeconds, "cpu-s")
			}
		})
	}
}

// BenchmarkStart reports the processor time of extract on a tiny page, also as a
// multiple of that of a Go program that does nothing.
func BenchmarkStart(b *testing.B) {
	run := builtProgram(b, []byte("<h1>Kettle</h1>"))
	empty := filepath.Join(b.TempDir(), "empty")
	if err := os.WriteFile(empty+".go", []byte("package main\nfunc main() {}\n"), 0o600); err != nil {
		b.Fatal(err)
	}
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", empty, empty+".go").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	var ours, least float64
	for b.Loop() {
		ours += run(b, "extract", "--selector", "h1", "p").cpuSeconds
		cmd := exec.CommandContext(b.Context(), empty)
		if err := cmd.Run(); err != nil {
			b.Fatal(err)
		}
		least += (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	}
	b.ReportMetric(1000*ours/float64(b.N), "cpu-ms")
	b.ReportMetric(ours/least, "x-empty-program")
}
