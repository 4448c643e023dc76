package main

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestUIOpensItsSourceForItsToken(t *testing.T) {
	process := exec.CommandContext(t.Context(), "cssleuth", "ui", "-", "--no-open", "--static")
	process.Env = append(os.Environ(), "XDG_STATE_HOME="+t.TempDir())
	process.Stdin = strings.NewReader("<h1>Kettles</h1>")
	stdout, err := process.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	address, token, _ := strings.Cut(strings.TrimSpace(line), "#token=")
	// Standard input is read once, and opened at each reload.
	for _, try := range [][2]string{{"", `"code":"token"`}, {token, "Kettles"}, {token, "Kettles"}} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, address+"ui/open", strings.NewReader(`{"launch": true}`))
		request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + try[0]}}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		answer, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if !strings.Contains(string(answer), try[1]) {
			t.Errorf("the token %q gives %s", try[0], answer)
		}
	}
	_ = process.Process.Signal(os.Interrupt) // Wait tells if it failed.
	if err := process.Wait(); err != nil {
		t.Error(err)
	}
}
