package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// openTerminal returns the two ends of a pseudo-terminal.
func openTerminal(t *testing.T) (person, program *os.File) {
	person, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = person.Close() })
	number := 0
	if err = unix.IoctlSetPointerInt(int(person.Fd()), unix.TIOCSPTLCK, 0); err == nil {
		number, err = unix.IoctlGetInt(int(person.Fd()), unix.TIOCGPTN)
	}
	if err == nil {
		program, err = os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|unix.O_NOCTTY, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	return person, program
}

func TestQuestionsOnATerminal(t *testing.T) {
	const offer = `<meta charset="utf-8"><h1>%s</h1><div class="offer">%s</div>`
	var loads atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		loads.Add(1)
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, map[string]string{
			"/tin":  fmt.Sprintf(offer, "Tin mug", `<b class="price">£4.00</b>`),
			"/sale": fmt.Sprintf(offer, "Clay mug", `<b class="price">£9.00</b> <b class="price">£6.00</b>`),
			"/sold": fmt.Sprintf(offer, "Jade mug", "<p><b class=\"price\">Sold out, ask us \x1b[2J for another</b></p>"),
		}[r.URL.Path])
	}))
	defer site.Close()
	for name, test := range map[string]struct{ sample, typed, shown, extracted string }{
		"choice":     {"/sold", "7\n1\n", "type the number of a choice", `"value":["Sold out`},
		"typed":      {"/sale", "t\n£6.00\n\n", "the text on the page", `"value":["£6.00"]`},
		"second try": {"/sale", "t\n£3.00\n\nt\n£6.00\n\n", "that answer cannot be used", `"value":["£6.00"]`},
		"lacking":    {"/sold", "n\n", `\x1b[2J`, `"value":[]`},
		"skipped":    {"/sale", "\n", "to answer, add --page " + site.URL + "/sale -f value=TEXT", `"value":`},
		"ended":      {"/sale", "\x04", "to answer, add", `"value":`},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute) // ends a wait for an answer that never comes
			defer cancel()
			person, program := openTerminal(t)
			saved := filepath.Join(t.TempDir(), "price.yaml")
			command := exec.CommandContext(ctx, "cssleuth", "discover", site.URL+"/tin", "-e", "£4.00", "--sample", site.URL+test.sample, "--static", "-o", saved)
			command.Stdin, command.Stderr = program, program
			loads.Store(0)
			if err := command.Start(); err != nil {
				t.Fatal(err)
			}
			_ = program.Close()
			_, _ = person.WriteString(test.typed)
			screen, _ := io.ReadAll(person) // it ends in an error when the program does
			if err := command.Wait(); err != nil || loads.Load() != 2 {
				t.Fatalf("%v after %d loads:\n%s", err, loads.Load(), screen)
			}
			if shown := string(screen); !strings.Contains(shown, "the page lacks it") || !strings.Contains(shown, test.shown) || strings.Contains(shown, "\x1b") {
				t.Errorf("want a question, %q and no escape in:\n%q", test.shown, shown)
			}
			values, _ := exec.CommandContext(ctx, "cssleuth", "extract", saved, site.URL+test.sample, "--static", "--format", "jsonl").Output()
			if !strings.Contains(string(values), test.extracted) {
				t.Errorf("extracted %s, want %s, after:\n%s", values, test.extracted, screen)
			}
		})
	}
}
