package atomicfile_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/cssleuth/cssleuth/internal/base/atomicfile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestKeepsModeAndLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix modes and links")
	}
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("links", 0o755))
	must(t, os.Symlink("../real", "links/one"))
	must(t, os.Symlink("links/one", "two"))
	must(t, atomicfile.Write("two", []byte("first")))
	wantContent(t, "real", "first")

	must(t, os.Chmod("real", 0o640))
	must(t, atomicfile.Write("two", []byte("second")))
	wantContent(t, "real", "second")
	info, err := os.Stat("real")
	must(t, err)
	if info.Mode() != 0o640 {
		t.Errorf("the mode is %v", info.Mode())
	}
	if entries, _ := os.ReadDir("."); len(entries) != 3 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestFailuresNameTheFileAndKeepIt(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("locked", []byte("old"), 0o444))
	for path, want := range map[string]error{"locked": fs.ErrPermission, "absent/file": fs.ErrNotExist} {
		err := atomicfile.Write(path, []byte("new"))
		if !errors.Is(err, want) || !strings.HasPrefix(err.Error(), "write "+path+": ") {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
	wantContent(t, "locked", "old")
}

func TestReadersNeverSeeAPart(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be replaced")
	}
	const size = 1 << 18
	path := filepath.Join(t.TempDir(), "file")
	must(t, atomicfile.Write(path, make([]byte, size)))
	var writers sync.WaitGroup
	defer writers.Wait()
	for i := range byte(8) {
		writers.Go(func() {
			if err := atomicfile.Write(path, bytes.Repeat([]byte{i}, size)); err != nil {
				t.Error(err)
			}
		})
	}
	for range 200 {
		data, err := os.ReadFile(path)
		must(t, err)
		if len(data) != size || bytes.Count(data, data[:1]) != size {
			t.Fatalf("read a mixed or partial file of %d bytes", len(data))
		}
	}
}
