package workbench

import (
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
)

func TestWorkIsPrivateAndReplacedOnlyWhenWhole(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "work")
	r := newRoutes(t, Options{WorkFolder: folder}, cssleuth.LoadOptions{})
	answerTo[workReceipt](r, "/ui/work/save", members{"id": "a1", "work": "first", "texts": []string{"01"}, "adds": members{"01": "old page"}})
	second := members{"id": "a1", "work": "second", "texts": []string{"02"}}
	if got := answerTo[workReceipt](r, "/ui/work/save", second); !slices.Equal(got.Lacks, []string{"02"}) {
		t.Errorf("it lacks %q", got.Lacks)
	}
	if got := answerTo[loadedWork](r, "/ui/work/load", members{"id": "a1"}); got.Work != "first" || got.Texts["01"] != "old page" {
		t.Errorf("half a save leaves %+v", got)
	}
	second["adds"] = members{"02": "new page"}
	answerTo[workReceipt](r, "/ui/work/save", second)

	var found []string
	err := filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			found = append(found, info.Name()+" "+info.Mode().Perm().String())
		}
		return err
	})
	want := []string{"work -rwx------", "a1 -rwx------", "02.txt -rw-------", "work.json -rw-------"}
	if err != nil || runtime.GOOS != "windows" && !slices.Equal(found, want) {
		t.Errorf("the folder has %q, %v", found, err)
	}
	for _, route := range []string{"save", "load", "forget"} {
		if got := r.send(http.MethodPost, "/ui/work/"+route, "secret", members{"id": "a1/../a1"}); got.Code != http.StatusBadRequest {
			t.Errorf("%s with a path for an id gives %d", route, got.Code)
		}
	}
}

func TestALaunchTakesUpTheLatestWorkOnItsTopic(t *testing.T) {
	folder := t.TempDir()
	launch := func(topic string) routes {
		return newRoutes(t, Options{WorkFolder: folder, Topic: topic}, cssleuth.LoadOptions{})
	}
	for _, work := range [][2]string{{"0", "urns"}, {"a", "kettles"}, {"b", "mugs"}} {
		answerTo[workReceipt](launch(work[1]), "/ui/work/save", members{"id": work[0], "work": "{}"})
	}
	if err := os.Chtimes(filepath.Join(folder, "0"), time.Time{}, time.Now().Add(-workLife-time.Hour)); err != nil {
		t.Fatal(err)
	}
	for topic, want := range map[string]string{"kettles": "a", "": "b", "urns": ""} {
		if got := answerTo[workList](launch(topic), "/ui/work/list", members{}); got.Latest != want || len(got.Works) != 2 {
			t.Errorf("on %q: %+v, want %q of two", topic, got, want)
		}
	}
	for content, want := range map[string]string{`{"version": 2}`: "a newer cssleuth", `{"vers`: "damaged"} {
		if err := os.WriteFile(filepath.Join(folder, "a", workFile), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := launch("").send(http.MethodPost, "/ui/work/load", "secret", members{"id": "a"}).Body.String(); !strings.Contains(got, want) {
			t.Errorf("%s gives %s", content, got)
		}
	}
}

func TestDataDoesNotOpenAsAPage(t *testing.T) {
	r := newRoutes(t, Options{}, cssleuth.LoadOptions{Static: true})
	for content, want := range map[string]string{
		"name,price\n<b>Kettle</b>,24\n": "it is CSV",
		"name;price\r\nKettle;2,40\r\n":  "it is CSV",
		`[{"name": "<b>Kettle</b>"}]`:    "it is JSON",
		"Not found":                      "it is plain text",
		"":                               "it is empty",
		" \n":                            "it is empty",
		"<html><body></body></html>":     "it is empty",
		"Kettles, urns<p>Mugs, cups":     "picture",
		"<pre>a,b\n1,2</pre>":            "picture",
		"<html><body>Kettles":            "picture",
	} {
		got := r.send(http.MethodPost, "/ui/open", "secret", members{"name": "file", "data": []byte(content)}).Body.String()
		if !strings.Contains(got, want) {
			t.Errorf("%q gives %.200s, want %s", content, got, want)
		}
	}
}

func TestDataThatABrowserShowsDoesNotOpenAsAPage(t *testing.T) {
	answers := map[string][2]string{"/JSON": {"application/json", `{"name": "<b>Kettle</b>"}`}, "/CSV": {"text/plain", "name,price\nKettle,24\n"}}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", answers[r.URL.Path][0])
		_, _ = io.WriteString(w, answers[r.URL.Path][1])
	}))
	defer site.Close()
	load := cssleuth.LoadOptions{Render: true, Browser: browsertest.Path(t)}
	shared, err := cssleuth.NewBrowser(load)
	if err != nil {
		t.Fatal(err)
	}
	defer shared.Close()
	load.Shared = shared
	r := newRoutes(t, Options{}, load)
	for path := range answers {
		if got := r.send(http.MethodPost, "/ui/open", "secret", members{"url": site.URL + path}).Body.String(); !strings.Contains(got, "it is "+path[1:]) {
			t.Errorf("%s gives %.900s", path, got)
		}
	}
}
