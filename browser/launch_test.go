package browser_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/cssleuth/cssleuth/browser"
)

func TestMissingBrowser(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems also look outside PATH")
	}
	folder := t.TempDir()
	t.Setenv("PATH", folder)
	impostor := filepath.Join(folder, "impostor")
	if err := os.WriteFile(impostor, []byte("#!/bin/sh\nexit 1\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]error{
		"":                              browser.ErrNoChromium,
		filepath.Join(folder, "absent"): browser.ErrLaunch,
		impostor:                        browser.ErrLaunch,
	} {
		b := browser.New(browser.Options{Path: path})
		_, err := b.Load(t.Context(), browser.Request{HTML: []byte("<p>hello")})
		if !errors.Is(err, want) || path != "" && errors.Is(err, browser.ErrNoChromium) {
			t.Errorf("path %q: got %v, want %v", path, err, want)
		}
		if err := b.Close(); err != nil {
			t.Error(err)
		}
	}
}
