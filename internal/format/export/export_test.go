package export_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/internal/format/export"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

func python(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	path := os.Getenv("CSSLEUTH_TEST_PYTHON")
	if path == "" {
		const reason = "CSSLEUTH_TEST_PYTHON is not set: run scripts/test"
		if os.Getenv("CI") != "" {
			t.Fatal(reason)
		}
		t.Skip(reason)
	}
	return exec.CommandContext(t.Context(), path, args...)
}

// seleniumEnv names the browser and its driver, so that Selenium downloads neither.
func seleniumEnv(t *testing.T) []string {
	t.Helper()
	driver, err := exec.LookPath(cmp.Or(os.Getenv("CSSLEUTH_TEST_DRIVER"), "chromedriver"))
	if err != nil {
		t.Skip("there is no chromedriver: put it on PATH, or name it in CSSLEUTH_TEST_DRIVER")
	}
	return append(os.Environ(), "CHROMIUM_PATH="+browsertest.Path(t), "CHROMEDRIVER_PATH="+driver, "SE_OFFLINE=true", "no_proxy=127.0.0.1,localhost")
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			t.Fatalf("%v\n%s", err, exit.Stderr)
		}
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// serve returns the start of the address of a file. Pages can load nothing else.
func serve(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'")
		data, _ := os.ReadFile(r.URL.Query().Get("page"))
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(data)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/?page="
}

func decode(t *testing.T, data []byte) (value any) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatalf("%v in %s", err, data)
	}
	return value
}

// expected is what the recipe itself finds, in the shape that programs give.
func expected(t *testing.T, s sample, url string) any {
	data := must(os.ReadFile(s.page))(t)
	found := must(s.recipe.Apply(must(page.Parse(data, page.Origin{URL: url}))(t)))(t)
	fields, count := map[string][]string{}, 0
	for name, matches := range found.Fields {
		fields[name] = recipe.Values(matches)
		count += len(matches)
	}
	if count == 0 {
		t.Errorf("%+v finds nothing, so it tests nothing", s.recipe)
	}
	if s.recipe.Rows != nil {
		return decode(t, must(json.Marshal(found.Records))(t))
	}
	return decode(t, must(json.Marshal(fields))(t))
}

func TestSameValues(t *testing.T) {
	type run struct {
		Program *export.Program `json:"program"`
		URL     string          `json:"url"`
		Rows    bool            `json:"rows"`
		sample  sample
	}
	address, samples := serve(t), slices.Concat(shopSamples(), seenSamples(), columnSamples(), trapSamples(), dialectSamples())
	for _, target := range export.Targets() {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			var runs []run
			like := strings.Replace(target, "selenium", "js", 1) // which is what it runs
			for _, s := range samples {
				program, err := export.Write(&s.recipe, target)
				if refused := strings.Contains(s.refused, like); refused && !errors.Is(err, export.ErrInexpressible) || !refused && err != nil {
					t.Errorf("%+v: refusal expected: %t; got %v", s.recipe, refused, err)
				}
				if err == nil && !strings.Contains(s.noticed, like) {
					runs = append(runs, run{program, address + s.page, s.recipe.Rows != nil, s})
				}
				if err == nil && target == "js" && strings.Contains(program.Code, "</script") {
					t.Errorf("%+v: the code would end a script element", s.recipe)
				}
			}
			chromium := ""
			if target == "js" || target == "playwright" {
				chromium = browsertest.Path(t)
			}
			cmd := python(t, "testdata/run.py", target, chromium)
			if target == "selenium" {
				cmd.Env = seleniumEnv(t)
			}
			cmd.Stdin = bytes.NewReader(must(json.Marshal(runs))(t))
			results := decode(t, must(cmd.Output())(t)).([]any)
			for i, r := range runs {
				if want := expected(t, r.sample, r.URL); !reflect.DeepEqual(results[i], want) {
					t.Errorf("%s %+v:\n got %q\nwant %q", r.sample.page, r.sample.recipe.Fields[0].Rule, results[i], want)
				}
			}
		})
	}
}

// TestProgramsRunAlone starts the Python programs as their first lines say to.
func TestProgramsRunAlone(t *testing.T) {
	address := serve(t)
	check := func(target, name, css, want string, before, after []string) {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			r := recipe.Recipe{URL: address + "testdata/" + name, Render: name == "app.html", Fields: []recipe.Field{{Name: "v", Rule: recipe.Rule{Selector: css}}}}
			file := filepath.Join(t.TempDir(), "exported.py")
			must(0, os.WriteFile(file, []byte(must(export.Write(&r, target))(t).Code), 0o600))(t)
			cmd := python(t, append(append(before, file), after...)...)
			cmd.Env = append(os.Environ(), "CHROMIUM_PATH="+browsertest.Path(t), "no_proxy=127.0.0.1")
			if target == "selenium" {
				cmd.Env = seleniumEnv(t)
			}
			if got := decode(t, must(cmd.Output())(t)); !reflect.DeepEqual(got, map[string]any{"v": []any{want}}) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
	check("playwright", "app.html", "b:contains(name) + i", "Late", nil, nil)
	check("playwright", "served.html", "p", "Café as served", nil, nil)
	check("selenium", "app.html", "b:contains(name) + i", "Late", nil, nil)
	check("selenium", "served.html", "p", "Café as served", nil, nil)
	check("playwright", "app.html", "//b/following-sibling::i/text()", "Late", nil, nil)
	check("scrapy", "shop.html", "h1", "Kettles and more",
		[]string{"-m", "scrapy", "runspider"}, []string{"-o", "-:jsonl", "-s", "TELNETCONSOLE_ENABLED=0"})
}

func TestOnlyScrapyFollowsLinks(t *testing.T) {
	t.Parallel()
	pages := map[string]string{
		"/":  `<li><a href=1>a</a><li><a href=/1#more>b</a><li><a href=/gone>c</a><li><a href=file:///item.html>d</a>`,
		"/1": `<b>K1</b><a href=/maker>maker</a>`, "/maker": `<i>Wales</i><i>Peru</i>`,
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("Content-Type", "text/html"); pages[r.URL.Path] == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write([]byte(pages[r.URL.Path]))
	}))
	defer site.Close()
	r := must(recipe.Parse([]byte(`{version: 1, url: '` + site.URL + `/', rows: {selector: li},
  fields: {name: {selector: a}, link: {selector: a, attribute: href}},
  follow: [{link: link, fields: {sku: {selector: b}, maker: {selector: a, attribute: href}}, follow: [{link: maker, fields: {from: {selector: i}}}]}]}`)))(t)
	if _, err := export.Write(r, "playwright"); !errors.Is(err, export.ErrInexpressible) || !strings.Contains(err.Error(), "follow: ") {
		t.Errorf("playwright: got %v", err)
	}
	file := filepath.Join(t.TempDir(), "exported.py")
	must(0, os.WriteFile(file, []byte(must(export.Write(r, "scrapy"))(t).Code), 0o600))(t)
	cmd := python(t, "-m", "scrapy", "runspider", file, "-o", "-:jsonl", "-s", "TELNETCONSOLE_ENABLED=0")
	cmd.Env = append(os.Environ(), "no_proxy=127.0.0.1")
	got := slices.Sorted(strings.Lines(string(must(cmd.Output())(t))))
	want := []string{
		`{"name": "a", "link": "1", "sku": "K1", "maker": "/maker", "from": "Wales, Peru"}` + "\n",
		`{"name": "b", "link": "/1#more", "sku": "K1", "maker": "/maker", "from": "Wales, Peru"}` + "\n",
		`{"name": "c", "link": "/gone", "sku": null, "maker": null, "from": null, "record_status": "error"}` + "\n",
		`{"name": "d", "link": "file:///item.html", "sku": null, "maker": null, "from": null, "record_status": "blocked"}` + "\n",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRulesForOtherTemplatesAreRefused(t *testing.T) {
	r := &recipe.Recipe{Fields: []recipe.Field{{Name: "price", Rule: recipe.Rule{Selector: "b"}, Otherwise: []recipe.Rule{{Selector: "i"}}}}}
	for _, target := range export.Targets() {
		if _, err := export.Write(r, target); !errors.Is(err, export.ErrInexpressible) || !strings.Contains(err.Error(), `field "price": otherwise`) {
			t.Errorf("%s: got %v", target, err)
		}
	}
}

func TestRecordsInColumnsAreRefusedByName(t *testing.T) {
	r := &recipe.Recipe{
		Rows:   &recipe.Rows{Selector: "th", Columns: true},
		Fields: []recipe.Field{{Name: "price", Rule: recipe.Rule{Selector: "td", Column: "Price"}}},
	}
	for _, target := range export.Targets() {
		_, err := export.Write(r, target)
		if !errors.Is(err, export.ErrInexpressible) || !strings.Contains(err.Error(), "rows: columns") {
			t.Errorf("%s: got %v", target, err)
		}
	}
}

func TestXPathTellsWhereItOnlyComesNear(t *testing.T) {
	for want, rule := range map[string]recipe.Rule{
		"keeps the learned position": {Selector: "td:nth-child(2)", Column: "Sales / Q1"},
		"gives no values":            {Selector: "td", Column: "Sales / Q1"},
		"@src":                       {Selector: "img", Read: recipe.Image},
		"@value":                     {Selector: "input", Read: recipe.Value},
	} {
		program := must(export.Write(&recipe.Recipe{Fields: []recipe.Field{{Name: "v", Rule: rule}}}, "xpath"))(t)
		if notice := program.Notices[0]; !strings.HasPrefix(notice, `field "v"`) || !strings.Contains(notice, want) {
			t.Errorf("%+v: got %q, want %q in it", rule, notice, want)
		}
	}
}
