package main

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/cssleuth/cssleuth/agent/solver"
	"github.com/cssleuth/cssleuth/browser"
)

const samplePages = "../../fixtures/pages"

func TestMain(m *testing.M) {
	solver.ServeIfChild()
	testscript.Main(m, map[string]func(){"cssleuth": main})
}

// TestScripts runs testdata/*.txtar. A script finds the sample pages in its
// folder, and the same folder served at $SITE. $CLOSED is a server that is gone.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:       "testdata",
		Setup:     setUpScript,
		Cmds:      map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Condition: func(name string) (bool, error) { return name == "chromium" && hasChromium(t), nil },
	})
}

func hasChromium(t *testing.T) bool {
	_, err := browser.Find()
	if err != nil && os.Getenv("CI") != "" {
		t.Error(err)
	}
	return err == nil
}

func setUpScript(env *testscript.Env) error {
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir(env.WorkDir)))
	routes.HandleFunc("/forbidden", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "Members only", http.StatusForbidden)
	})
	site := httptest.NewServer(routes)
	env.Defer(site.Close)
	closed := httptest.NewServer(routes)
	closed.Close()
	env.Setenv("SITE", site.URL)
	env.Setenv("SITE_HOST", strings.TrimPrefix(site.URL, "http://"))
	env.Setenv("CLOSED", closed.URL)
	env.Setenv("HOME", env.WorkDir)
	// Chromium makes a socket under TMPDIR, and the path of a socket must be short.
	env.Setenv("TMPDIR", os.TempDir())
	// The folder of the cssleuth command has no browser in it.
	env.Setenv("PATH_WITHOUT_CHROMIUM", filepath.SplitList(env.Getenv("PATH"))[0])
	return os.CopyFS(env.WorkDir, os.DirFS(samplePages))
}

// exits runs a command and requires an exit code: exits CODE COMMAND ARG...
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}
