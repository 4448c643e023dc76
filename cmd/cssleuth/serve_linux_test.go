package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func TestServeFinishesItsRequestsAtASignal(t *testing.T) {
	asked, release := make(chan struct{}), make(chan struct{})
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		close(asked)
		select {
		case <-release:
			fmt.Fprint(w, "<h1>Kettles</h1>")
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(site.Close)
	other := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(other.Close)

	process := exec.CommandContext(t.Context(), "cssleuth", "serve", "--listen", "127.0.0.1:0", "--static", "--allow", site.Listener.Addr().String())
	process.Env = append(os.Environ(), tokenVariable+"=sesame")
	stderr, err := process.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	log := bufio.NewScanner(stderr)
	logged := func(text string) string {
		for log.Scan() {
			if _, rest, found := strings.Cut(log.Text(), text); found {
				return rest
			}
		}
		t.Fatalf("the log ended without %q", text)
		return ""
	}
	address := logged("msg=listening url=")
	extract := func(token, url string) string {
		body := fmt.Sprintf(`{"recipe": "version: 1\nfields: {title: {selector: h1}}", "source": {"url": %q}}`, url)
		request, _ := http.NewRequest(http.MethodPost, address+"/v1/extract", strings.NewReader(body))
		request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + token}}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err.Error()
		}
		defer response.Body.Close()
		answer, _ := io.ReadAll(response.Body)
		return string(answer)
	}
	if got := extract("guess", site.URL); !strings.Contains(got, `"code":"token"`) {
		t.Fatalf("with a wrong token: %s", got)
	}
	if got := extract("sesame", other.URL); !strings.Contains(got, `"code":"forbidden"`) {
		t.Fatalf("for a site that is not allowed: %s", got)
	}

	answer := make(chan string, 1)
	go func() { answer <- extract("sesame", site.URL) }()
	select {
	case <-asked:
	case got := <-answer:
		t.Fatalf("the allowed site was not asked: %s", got)
	}
	if err := process.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	logged("finishing the requests under way")
	close(release)
	if got := <-answer; !strings.Contains(got, `"title":["Kettles"]`) {
		t.Errorf("the request under way got %s", got)
	}
	logged("path=/v1/extract status=200")
	if err := process.Wait(); err != nil {
		t.Errorf("serve ended with %v", err)
	}
}
