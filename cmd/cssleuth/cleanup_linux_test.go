package main

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

// A browsing is a run of the command whose browser has asked for a page.
type browsing struct {
	*exec.Cmd
	temporary string
	stderr    strings.Builder
	// answer lets the server send the page.
	answer chan struct{}
}

func startBrowsing(t *testing.T, stdout *os.File, args ...string) *browsing {
	t.Helper()
	if !hasChromium(t) {
		t.Skip("no Chromium")
	}
	// Not t.TempDir, whose path is too long for Chromium's socket.
	temporary, err := os.MkdirTemp("", "run")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(temporary) })
	b := &browsing{temporary: temporary, answer: make(chan struct{})}
	asked := make(chan struct{}, 16)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked <- struct{}{}
		select {
		case <-b.answer:
			_, _ = fmt.Fprint(w, "<h1>Ferries</h1>")
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(site.Close)

	b.Cmd = exec.CommandContext(t.Context(), "cssleuth", append(args, site.URL)...)
	b.Env = append(os.Environ(), "TMPDIR="+temporary)
	b.Stdout, b.Stderr = stdout, &b.stderr
	b.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := b.Start(); err != nil {
		t.Fatal(err)
	}
	select {
	case <-asked:
	case <-time.After(time.Minute):
		t.Fatal("the browser never asked for the page")
	}
	if processes, files := b.traces(); len(processes) == 0 || len(files) == 0 {
		t.Fatalf("a running browser shows as processes %v and files %v", processes, files)
	}
	return b
}

// traces returns the processes that name the run's temporary folder, and its files.
func (b *browsing) traces() (processes, files []string) {
	all, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range all {
		if line, _ := os.ReadFile(path); bytes.Contains(line, []byte(b.temporary+"/")) {
			processes = append(processes, path)
		}
	}
	files, _ = filepath.Glob(filepath.Join(b.temporary, "*"))
	return processes, files
}

func (b *browsing) wantQuietEnd(t *testing.T, signal syscall.Signal) {
	t.Helper()
	_ = b.Wait()
	if code, want := b.ProcessState.ExitCode(), cli.ExitSignal+int(signal); code != want || b.stderr.Len() > 0 {
		t.Errorf("exit code %d, want %d; standard error %q", code, want, b.stderr.String())
	}
	processes, files := b.traces()
	for deadline := time.Now().Add(5 * time.Second); len(processes) > 0 && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond) // killed helpers take a moment to go
		processes, files = b.traces()
	}
	if len(processes) > 0 || len(files) > 0 {
		t.Errorf("left behind: processes %v, files %v", processes, files)
	}
}

func TestCtrlCLeavesNothingBehind(t *testing.T) {
	b := startBrowsing(t, os.Stdout, "discover", "-e", "Ferries")
	// A terminal signals the whole process group.
	if err := syscall.Kill(-b.Process.Pid, syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	b.wantQuietEnd(t, syscall.SIGINT)
}

func TestTerminationLeavesNothingBehind(t *testing.T) {
	b := startBrowsing(t, os.Stdout, "extract", "--selector", "h1")
	if err := b.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	b.wantQuietEnd(t, syscall.SIGTERM)
}

func TestClosedPipeLeavesNothingBehind(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	b := startBrowsing(t, writer, "extract", "--selector", "h1")
	_, _ = reader.Close(), writer.Close()
	close(b.answer)
	b.wantQuietEnd(t, syscall.SIGPIPE)
}
