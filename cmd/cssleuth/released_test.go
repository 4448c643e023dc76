package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"flag"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cssleuth/cssleuth/internal/testkit/llmtest"
)

// released holds what the last release offered and wrote. See its README.
const released = "testdata/released"

var recordRelease = flag.Bool("record-release", false, "write the lists in "+released+" from this code")

// A surface has the names that programs may rely on, by the place they stand in.
type surface map[string][]string

func (s surface) add(place string, names ...string) { s[place] = append(s[place], names...) }

// String gives lines of a place, a tab and names.
func (s surface) String() string {
	var text strings.Builder
	for _, place := range slices.Sorted(maps.Keys(s)) {
		for names := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(s[place]))), 8) {
			text.WriteString(place + "\t" + strings.Join(names, " ") + "\n")
		}
	}
	return text.String()
}

// keeps requires every name in a released list. New names are welcome.
func (s surface) keeps(t *testing.T, list string) {
	t.Helper()
	path := filepath.Join(released, list)
	if *recordRelease {
		noError(t, os.WriteFile(path, []byte(s.String()), 0o666))
	}
	promised, err := os.ReadFile(path)
	noError(t, err)
	for line := range strings.SplitSeq(strings.TrimSpace(string(promised)), "\n") {
		place, names, ok := strings.Cut(line, "\t")
		if !ok {
			t.Fatalf("%s: no tab in the line %q", path, line)
		}
		for name := range strings.FieldsSeq(names) {
			if !slices.Contains(s[place], name) {
				t.Errorf("%s has lost %s", place, name)
			}
		}
	}
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestReleasedFlagsRemain(t *testing.T) {
	offered := surface{}
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		command.InitDefaultHelpFlag()
		command.InitDefaultVersionFlag()
		add := func(f *pflag.Flag) {
			offered.add(command.CommandPath(), "--"+f.Name+":"+f.Value.Type())
			if f.Shorthand != "" {
				offered.add(command.CommandPath(), "-"+f.Shorthand+"="+f.Name)
			}
		}
		command.LocalFlags().VisitAll(add)
		command.InheritedFlags().VisitAll(add)
		for _, child := range command.Commands() {
			visit(child)
		}
	}
	visit(newRootCommand())
	offered.keeps(t, "flags.txt")
}

// at follows keys down through decoded JSON, to an object or nil.
func at(value any, keys ...string) map[string]any {
	object, _ := value.(map[string]any)
	for _, key := range keys {
		object, _ = object[key].(map[string]any)
	}
	return object
}

// addSchema adds the keys that a JSON Schema declares at any depth. The references
// point into document, and entered are those being followed.
func (s surface) addSchema(place string, schema, document map[string]any, entered ...string) {
	if schema == nil {
		return
	}
	if ref, ok := schema["$ref"].(string); ok && !slices.Contains(entered, ref) {
		s.addSchema(place, at(document, strings.Split(ref, "/")[1:]...), document, append(entered, ref)...)
	}
	for key, property := range at(schema, "properties") {
		s.add(place, key)
		if key != "recipe" { // its keys have a test of their own
			s.addSchema(place+"."+key, at(property), document, entered...)
		}
	}
	s.addSchema(place, at(schema, "items"), document, entered...)
	s.addSchema(place+".*", at(schema, "additionalProperties"), document, entered...)
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		choices, _ := schema[keyword].([]any)
		for _, choice := range choices {
			s.addSchema(place, at(choice), document, entered...)
		}
	}
}

// startServer runs the serve command until the test ends, and returns its address.
func startServer(t *testing.T) string {
	process := exec.CommandContext(t.Context(), "cssleuth", "serve", "--listen", "127.0.0.1:0", "--static")
	process.Env = append(os.Environ(), tokenVariable+"=")
	log, err := process.StderrPipe()
	noError(t, err)
	noError(t, process.Start())
	t.Cleanup(func() { _ = process.Wait() }) // the context has killed it
	loopback := regexp.MustCompile(`http://127\.0\.0\.1:\d+`)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if address := loopback.FindString(lines.Text()); address != "" {
			return address
		}
	}
	t.Fatal("the server ended without giving its address")
	return ""
}

func TestReleasedRoutesRemain(t *testing.T) {
	address := startServer(t)
	call := func(method, path string) (status int, answer []byte) {
		request, err := http.NewRequestWithContext(t.Context(), method, address+path, strings.NewReader("{}"))
		noError(t, err)
		request.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(request)
		noError(t, err)
		defer response.Body.Close()
		answer, err = io.ReadAll(response.Body)
		noError(t, err)
		return response.StatusCode, answer
	}
	var document map[string]any
	_, description := call(http.MethodGet, "/openapi.json")
	noError(t, json.Unmarshal(description, &document))

	offered := surface{}
	for path, methods := range at(document, "paths") {
		for method, operation := range at(methods) {
			method = strings.ToUpper(method)
			if status, _ := call(method, path); status == http.StatusNotFound || status == http.StatusMethodNotAllowed {
				continue
			}
			offered.add(method, path)
			offered.addSchema(path+" request", at(operation, "requestBody", "content", "application/json", "schema"), document)
			offered.addSchema(path+" result", at(operation, "responses", "200", "content", "application/json", "schema"), document)
		}
	}
	offered.addSchema("problem", at(document, "components", "responses", "Problem", "content", "application/problem+json", "schema"), document)
	offered.keeps(t, "http.txt")
}

func TestReleasedToolsRemain(t *testing.T) {
	offered := surface{}
	for tool, err := range newAssistant(t, "--static").session.Tools(t.Context(), nil) {
		noError(t, err)
		offered.add("tools", tool.Name)
		offered.addSchema(tool.Name+" arguments", at(tool.InputSchema), at(tool.InputSchema))
		offered.addSchema(tool.Name+" result", at(tool.OutputSchema), at(tool.OutputSchema))
	}
	offered.keeps(t, "mcp.txt")
}

// addValue adds the keys of decoded JSON at any depth.
func (s surface) addValue(place string, value any) {
	items, _ := value.([]any)
	for _, item := range items {
		s.addValue(place, item)
	}
	for key, inner := range at(value) {
		s.add(place, key)
		// A recipe's keys have a test of their own, and those of samples are the page's.
		if key != "recipe" && key != "samples" {
			s.addValue(place+"."+key, inner)
		}
	}
}

// Keys that these runs leave out are mostly those of HTTP's results, which are listed whole.
func TestReleasedJSONKeysRemain(t *testing.T) {
	folder := t.TempDir()
	noError(t, os.CopyFS(folder, os.DirFS(samplePages+"/shop")))
	kettles, err := os.ReadFile(filepath.Join(folder, "kettles.html"))
	noError(t, err)
	noError(t, os.WriteFile(filepath.Join(folder, "renamed.html"), bytes.ReplaceAll(kettles, []byte("product-name"), []byte("title")), 0o666))
	var asked atomic.Int32
	model := llmtest.New(t, llmtest.Func(func(llmtest.Request) llmtest.Reply {
		if asked.Add(1) > 1 {
			return llmtest.Action("answer", map[string]string{"text": "£59.00"})
		}
		return llmtest.Action("query", map[string]string{"query": ".product .price"})
	}))

	offered := surface{}
	for _, run := range []struct{ name, args string }{
		{"discover", "discover kettles.html -f name=Steel_kettle -f price=£24.00 --all -o shop.yaml --save-fixture --json"},
		{"discover --suggest", "discover kettles.html --suggest --json"},
		{"discover --target", "discover kettles.html --target Basket --json"},
		{"extract", "extract shop.yaml mugs.html renamed.html --json"},
		{"extract jsonl", "extract shop.yaml renamed.html --format jsonl"},
		{"snapshot", "snapshot shop.yaml mugs.html --json"},
		{"check", "check shop.yaml --json"},
		{"repair", "repair shop.yaml renamed.html --json"},
		{"audit", "audit kettles.html li:nth-child(2)>span --json"},
		{"export", "export shop.yaml --to xpath --json"},
		{"view focus", "view focus kettles.html Steel_kettle --json"},
		{"view select", "view select kettles.html .price --json"},
		{"view validate", "view validate kettles.html .price -e Steel_kettle --json"},
		{"ask", "ask kettles.html Dearest? --model scripted --base-url " + model.URL + " --json"},
		{"play maze", "play maze --size 3 --seed 1 --json"},
		{"play tictactoe", "play tictactoe --games 1 --seed 1 --json"},
	} {
		args := strings.Fields(run.args)
		for i, arg := range args {
			args[i] = strings.ReplaceAll(arg, "_", " ")
		}
		var complaint strings.Builder
		command := exec.CommandContext(t.Context(), "cssleuth", args...)
		command.Dir, command.Stderr, command.Env = folder, &complaint, append(os.Environ(), "OPENAI_API_KEY=")
		printed, runErr := command.Output() // an answer of no has JSON too
		var value any
		if err := json.Unmarshal(printed, &value); err != nil {
			t.Fatalf("%s: %v (%v)\n%s", run.args, err, runErr, &complaint)
		}
		offered.addValue(run.name, value)
	}
	offered.keeps(t, "json.txt")
}
