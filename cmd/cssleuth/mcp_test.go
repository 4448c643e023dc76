package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cssleuth/cssleuth/internal/base/tokens"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
)

// An assistant is the SDK's client, connected to the real command.
type assistant struct {
	*testing.T
	session *mcp.ClientSession
}

func newAssistant(t *testing.T, flags ...string) assistant {
	t.Helper()
	command := exec.Command("cssleuth", append([]string{"mcp"}, flags...)...) //nolint:noctx // Closing the session ends it.
	command.Stderr = os.Stderr
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: command}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := session.Close(); err != nil {
			t.Errorf("the server did not end cleanly: %v", err)
		}
	})
	return assistant{t, session}
}

type toolAnswer struct {
	text               string
	Page, Recipe, YAML string
	Status             string
	Passed             bool
	Count, Found       int
	NextOffset         int `json:"next_offset"`
	Fields             map[string]json.RawMessage
	Records            []map[string]string
}

// try calls a tool with JSON arguments, and requires a text in what comes back.
func (a assistant) try(fails bool, want, tool, arguments string, args ...any) (answer toolAnswer) {
	a.Helper()
	result, err := a.session.CallTool(a.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(arguments, args...))})
	if err != nil {
		a.Fatalf("%s %s: %v", tool, arguments, err)
	}
	answer.text = result.Content[0].(*mcp.TextContent).Text
	if result.IsError != fails || !strings.Contains(answer.text, want) {
		a.Fatalf("%s %s: error = %v, want %v and %q in:\n%s", tool, arguments, result.IsError, fails, want, answer.text)
	}
	structured, _ := json.Marshal(result.StructuredContent)
	if err := json.Unmarshal(structured, &answer); err != nil {
		a.Fatal(err)
	}
	return answer
}

func (a assistant) call(want, tool, arguments string, args ...any) toolAnswer {
	a.Helper()
	return a.try(false, want, tool, arguments, args...)
}

func catalogue(thing string, count int) string {
	var page strings.Builder
	page.WriteString(`<h1>Shop</h1><button id="buy"><span>Buy all</span></button><ul>`)
	for i := range count {
		fmt.Fprintf(&page, `<li class="product"><h2>%s %d</h2><span class="price">$%d.50</span>`, thing, i+1, i+10)
	}
	return page.String()
}

func TestMCPAsksAboutASample(t *testing.T) {
	a := newAssistant(t)
	a.call("p1", "open", `{"html": "<h1>Tin</h1><p><b class=price>$4.00</b>"}`)
	a.call("p2", "open", `{"html": "<h1>Clay</h1><p><b class=price>$9.00</b> <b class=price>$6.00</b>"}`)
	const task = `{"page": "p1", "examples": {"cost": ["$4.00"]}, "samples": ["p2"], %s}`
	a.call(`"source":"p2"`, "discover", task, `"prefer": [".price"]`)
	answered := a.call("", "discover", task, `"avoid": [".price"], "also": [{"page": "p2", "examples": {"cost": ["$6.00"]}}]`)
	if strings.Contains(answered.text, `"ask"`) || strings.Contains(answered.text, ".price") {
		t.Errorf("want no question and no .price in %s", answered.text)
	}
}

func TestMCPTakesADescription(t *testing.T) {
	a := newAssistant(t)
	a.call("", "open", `{"html": "<h1>Bowl</h1><dl><dt>Supplier<dd>Cato SA<dt>Weight<dd>2 kg</dl>"}`)
	a.call(`"sample":["Cato SA"]`, "discover", `{"page": "p1", "describe": "supplier"}`)
}

func TestMCPGivesTypes(t *testing.T) {
	a := newAssistant(t)
	a.call("", "open", `{"html": "<h1>Bowl</h1><p class=price>£1,204.50</p>"}`)
	a.call(`"proposed_type":"money"`, "discover", `{"page": "p1", "examples": {"price": ["£1,204.50"]}, "types": {"*": "auto"}}`)
	a.call(`"typed":{"price":[{"amount":1204.5,"currency":"GBP"}]}`, "extract", `{"page": "p1", "recipe": "r1"}`)
}

func TestMCPChecksAndRepairs(t *testing.T) {
	a := newAssistant(t, "--static")
	old := a.call("page: ", "open", `{"html": %q}`, catalogue("Mug", 4)).Page
	learned := a.call("", "discover", `{"page": %q, "examples": {"price": ["$10.50", "$11.50"]}}`, old).Recipe
	changed := a.call("page: ", "open", `{"html": %q}`, strings.ReplaceAll(catalogue("Mug", 4), `span class="price"`, `span class="cost"`)).Page
	a.call(`"status":"missing"`, "check", `{"page": %q, "recipe": %q}`, changed, learned)
	own := a.call(`"line":2`, "import", `{"page": %q, "selectors": "cost\t.cost::text\ngone\ttext=No such words"}`, changed).Recipe
	a.call(`"status":"ok"`, "extract", `{"page": %q, "recipe": %q}`, changed, own)
	mended := a.call(`"selector":".cost"`, "repair", `{"page": %q, "recipe": %q}`, changed, learned).Recipe
	a.call(`"ok":true`, "check", `{"page": %q, "recipe": %q}`, changed, mended)
	a.try(true, "give a page too", "check", `{"recipe": %q}`, mended)
}

func TestMCPWritesAScraper(t *testing.T) {
	a := newAssistant(t)
	listed, err := a.session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, tool := range listed.Tools {
		if tool.InputSchema != nil && tool.OutputSchema != nil {
			names = append(names, tool.Name)
		}
	}
	if want := []string{"check", "discover", "extract", "focus", "import", "open", "query", "repair", "select", "validate"}; !slices.Equal(names, want) {
		t.Fatalf("the typed tools are %v, want %v", names, want)
	}

	if opened := a.call("page: p1", "open", `{"html": %q, "budget": 200}`, catalogue("Kettle", 60)); tokens.Count(opened.text) > 210 {
		t.Errorf("the outline is over its budget:\n%s", opened.text)
	}
	found := a.call(`<li class="product">`, "focus", `{"page": "p1", "text": "Kettle 33"}`)
	matched := a.call("Kettle 1", "select", `{"page": "p1", "selector": ".product h2", "budget": 100}`)
	right := a.call("", "validate", `{"page": "p1", "selector": "h2", "examples": ["Kettle 1", "Kettle 2"]}`)
	wrong := a.call("Shop", "validate", `{"page": "p1", "selector": "h1, h2", "examples": ["Kettle 1", "Kettle 2"]}`)
	if found.Found != 1 || matched.Count != 60 || !right.Passed || wrong.Passed {
		t.Errorf("found %d, matched %d, passed %v and %v", found.Found, matched.Count, right.Passed, wrong.Passed)
	}
	learned := a.call(`"count":60`, "discover",
		`{"page": "p1", "examples": {"name": ["Kettle 1", "Kettle 2"], "price": ["$10.50", "$11.50"]}, "yaml": true}`)
	a.call(`#buy"`, "discover", `{"page": "p1", "examples": {"buy": ["Buy all"]}, "target": true}`)

	mugs, saved := filepath.Join(t.TempDir(), "mugs.html"), filepath.Join(t.TempDir(), "shop.yaml")
	for path, content := range map[string]string{mugs: catalogue("Mug", 40), saved: learned.YAML} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	a.call("page: p2", "open", `{"file": %q}`, mugs)
	var records []map[string]string
	for more := true; more; {
		part := a.call(`"status":"ok"`, "extract", `{"page": "p2", "recipe": %q, "offset": %d, "budget": 200}`, learned.Recipe, len(records))
		if records, more = append(records, part.Records...), part.NextOffset > 0; tokens.Count(part.text) > 200 {
			t.Errorf("the values are over their budget:\n%s", part.text)
		}
	}
	if len(records) != 40 || records[39]["name"] != "Mug 40" || records[39]["price"] != "$49.50" {
		t.Errorf("the records are %v", records)
	}
	a.call("Mug 40", "extract", `{"page": "p2", "recipe_file": %q}`, saved)
	a.call(`["10.50",`, "extract", `{"page": "p2", "rule": {"selector": ".price", "after": "$"}}`)
	a.call(`"status":"missing"`, "extract", `{"page": "p2", "rule": {"selector": ".gone", "within": ["iframe"]}}`)
}

func TestMCPFailuresSayTheNextMove(t *testing.T) {
	a := newAssistant(t)
	a.call("p1", "open", `{"html": %q}`, catalogue("Kettle", 3)+"<p>"+strings.Repeat("long text ", 200))
	for _, c := range [][3]string{
		{"Next: give url, file or html", "open", `{}`},
		{"Next: give the absolute path", "open", `{"file": "."}`},
		{"not an http or https address", "open", `{"url": "shop.html"}`},
		{"Next: call open", "focus", `{"page": "p9", "text": "a"}`},
		{"Next: give one from 100", "focus", `{"page": "p1", "text": "a", "budget": 5}`},
		{"selector", "select", `{"page": "p1"}`},
		{"call select again", "select", `{"page": "p1", "selector": "h2["}`},
		{"Next: give a text", "validate", `{"page": "p1", "selector": "h2", "examples": []}`},
		{"Next: call focus", "discover", `{"page": "p1", "examples": {"name": ["Teapot"]}}`},
		{"Next: call discover", "extract", `{"page": "p1", "recipe": "r7"}`},
		{"Next: give one of", "extract", `{"page": "p1"}`},
		{"Next: give a larger budget", "extract", `{"page": "p1", "rule": {"selector": "p"}, "budget": 100}`},
	} {
		a.try(true, c[0], c[1], "%s", c[2])
	}
	for range 16 {
		a.call("", "open", `{"html": "<p>filler"}`)
		a.call("Kettle", "select", `{"page": "p1", "selector": "h2"}`) // which keeps it
	}
	a.try(true, "only the 16 used last", "select", `{"page": "p2", "selector": "p"}`)
}

func TestMCPRendersWithinItsLimits(t *testing.T) {
	app := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<body><script>setTimeout(() => document.body.innerHTML = '`+catalogue("Kettle", 4)+`', 100)</script>`)
	})
	site, other := httptest.NewServer(app), httptest.NewServer(app)
	defer site.Close()
	defer other.Close()
	a := newAssistant(t, "--browser", browsertest.Path(t), "--no-files", "--allow", site.Listener.Addr().String())
	a.call("Kettle 1", "open", `{"url": %q, "wait_for": ["Kettle 4"]}`, site.URL)
	a.call(`"render":true`, "discover", `{"page": "p1", "examples": {"name": ["Kettle 1", "Kettle 2"]}}`)
	a.call("Kettle 4", "extract", `{"page": "p1", "recipe": "r1"}`)
	a.try(true, "--allow", "open", `{"url": %q}`, other.URL)
	a.try(true, "reads no files", "open", `{"file": "mcp.go"}`)
	a.try(true, "reads no files", "extract", `{"page": "p1", "recipe_file": "mcp.go"}`)
}

func TestMCPSendsCredentialsOnlyToANamedOrigin(t *testing.T) {
	said, err := exec.CommandContext(t.Context(), "cssleuth", "mcp", "--header", "X-Key: sesame").CombinedOutput()
	if err == nil || !strings.Contains(string(said), "--origin") {
		t.Errorf("%v: %s", err, said)
	}
}
