package browser_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/page"
)

// isolated returns a browser whose home and temporary files are in one new folder.
func isolated(t *testing.T) (b *browser.Browser, folder string) {
	t.Helper()
	folder, err := os.MkdirTemp("", "iso") // t.TempDir is too long for Chromium's socket.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	t.Setenv("TMPDIR", folder)
	t.Setenv("HOME", filepath.Join(folder, "home"))
	return browsertest.New(t), folder
}

// processes returns the command lines that name the folder, by process id.
func processes(folder string) map[int]string {
	found := make(map[int]string)
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		if line, _ := os.ReadFile(file); strings.Contains(string(line), folder+"/") {
			id, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			found[id] = string(line)
		}
	}
	return found
}

func TestCloseLeavesNothingBehind(t *testing.T) {
	b, folder := isolated(t)
	site := serve(t, listPage(`add("a"); setInterval(add, 50, "more"); setTimeout(() => { for (;;); }, 900)`))
	if _, err := b.Load(t.Context(), browser.Request{URL: site + "/download"}); !errors.Is(err, browser.ErrDownload) {
		t.Fatalf("got %v, want a download", err)
	}
	ctx, interrupt := context.WithTimeout(t.Context(), 1500*time.Millisecond)
	defer interrupt()
	if _, err := b.Load(ctx, browser.Request{URL: site}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the context's error", err)
	}
	if len(processes(folder)) == 0 {
		t.Fatal("the test does not see Chromium's processes")
	}
	// This one is interrupted while its Chromium starts.
	ctx, interrupt = context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer interrupt()
	_, _ = b.Load(ctx, browser.Request{HTML: []byte("<p>hello")})

	if err := b.Close(); err != nil {
		t.Fatal(err)
	}
	if left := processes(folder); len(left) > 0 {
		t.Errorf("processes left: %v", left)
	}
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if filepath.Dir(path) == folder && entry.Name() != "home" || strings.Contains(entry.Name(), "prices") {
			t.Errorf("left behind: %s", path)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
	if _, err := b.Load(t.Context(), browser.Request{URL: site}); !errors.Is(err, browser.ErrClosed) {
		t.Errorf("after Close: got %v, want ErrClosed", err)
	}
}

func TestRecoversFromCrashes(t *testing.T) {
	b, folder := isolated(t)
	site := serve(t, "")
	for _, victim := range []string{"--type=renderer", "--remote-debugging-pipe"} {
		kill := func(*page.Page) bool {
			for id, line := range processes(folder) {
				if strings.Contains(line, victim) {
					_ = syscall.Kill(id, syscall.SIGKILL)
				}
			}
			return false
		}
		if _, err := b.Load(t.Context(), browser.Request{URL: site + "/list", Ready: kill}); !errors.Is(err, browser.ErrCrashed) {
			t.Errorf("%s: got %v, want a crash", victim, err)
		}
		p, err := b.Load(t.Context(), browser.Request{URL: site + "/list"})
		if err != nil {
			t.Fatalf("after killing %s: %v", victim, err)
		}
		expect(t, p, "li", "a b")
	}
}

// Chromium keeps a renderer ready for the next tab. If that has died, the tab never answers.
func TestATabThatNeverAnswersIsReplaced(t *testing.T) {
	b, folder := isolated(t)
	site := serve(t, "")
	freeze := func(context.Context, *browser.Tab) error {
		for id, line := range processes(folder) {
			if strings.Contains(line, "--type=renderer") {
				_ = syscall.Kill(id, syscall.SIGSTOP)
				t.Cleanup(func() { _ = syscall.Kill(id, syscall.SIGCONT) })
			}
		}
		return nil
	}
	if _, err := b.Load(t.Context(), browser.Request{URL: site + "/list", Inspect: freeze}); err != nil {
		t.Fatal(err)
	}
	p, err := b.Load(t.Context(), browser.Request{URL: site + "/list"})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, p, "li", "a b")
}
