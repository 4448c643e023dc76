// Package browsertest gives tests a real Chromium.
package browsertest

import (
	"os"
	"testing"

	"github.com/cssleuth/cssleuth/browser"
)

// Path returns the path of Chromium. Without one it skips the test, or fails it
// if the CI environment variable is set.
func Path(t testing.TB) string {
	t.Helper()
	path, err := browser.Find()
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	}
	if err != nil {
		t.Skip(err)
	}
	return path
}

// New returns a browser that is closed when the test ends. It skips or fails as
// Path does.
func New(t testing.TB) *browser.Browser {
	t.Helper()
	b := browser.New(browser.Options{Path: Path(t)})
	t.Cleanup(func() {
		if err := b.Close(); err != nil {
			t.Error(err)
		}
	})
	return b
}
