package main

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
	"github.com/cssleuth/cssleuth/internal/testkit/llmtest"
)

// discoverKettles runs discover on a sample page, with a server and a key in the environment.
func discoverKettles(t *testing.T, server *llmtest.Server, args ...string) (stdout, stderr string, code int) {
	t.Setenv("OPENAI_BASE_URL", server.URL)
	t.Setenv("OPENAI_API_KEY", "sk-not-a-real-key")
	var out, notes strings.Builder
	root := newRootCommand()
	root.SetOut(&out)
	root.SetErr(&notes)
	root.SetArgs(append([]string{"discover", samplePages + "/shop/kettles.html"}, args...))
	ctx := fault.WithWording(t.Context(), cli.FlagWording)
	if err := root.ExecuteContext(ctx); err != nil {
		return out.String(), notes.String() + fault.Explain(ctx, err), cli.ExitCode(err)
	}
	return out.String(), notes.String(), 0
}

func TestDiscoverWithAFailingModel(t *testing.T) {
	wrongKey, unknown := llmtest.Status(http.StatusUnauthorized), llmtest.Status(http.StatusNotFound)
	for _, test := range []struct {
		args  string
		reply llmtest.Reply
		code  int
		says  string
	}{
		{"-e Kettles --model m --policy model", wrongKey, cli.ExitUnreachable, "API key"},
		{"-e Kettles --model m --policy model", unknown, cli.ExitUnreachable, "--base-url"},
		{"-e Kettles --model m --policy model --max-steps 1", llmtest.Action("result", nil), cli.ExitNo, "step limit"},
		{"-e Kettles --model m --policy model --max-tokens 10", unknown, cli.ExitNo, "token limit"},
		{"-e Kettles --model m --min-confidence 1", wrongKey, cli.ExitUnreachable, "API key"},
		{"-e Kettles --model m --min-confidence 1", unknown, cli.ExitNo, "the model was asked"},
		{"-e Kettles --model m", wrongKey, 0, "found by builtin"},
		{"--describe prices --model m", unknown, cli.ExitUnreachable, "looking for"},
		{"--describe supplier", unknown, cli.ExitNo, "let a model choose"},
		{"--describe prices -e Kettles --model m", unknown, cli.ExitUsage, "one or the other"},
		{"-e Kettles --policy hybrid", unknown, cli.ExitUsage, "needs a model"},
		{"-e Kettles --policy best", unknown, cli.ExitUsage, "unknown policy"},
		{"-e Kettles --record run.json", unknown, cli.ExitUsage, "need a model"},
	} {
		_, stderr, code := discoverKettles(t, llmtest.New(t, test.reply), strings.Fields(test.args)...)
		if code != test.code || !strings.Contains(stderr, test.says) {
			t.Errorf("%s: exit code %d, want %d and %q in:\n%s", test.args, code, test.code, test.says, stderr)
		}
	}
}

func TestAKeyAloneSendsNothing(t *testing.T) {
	server := llmtest.New(t, llmtest.Status(http.StatusNotFound))
	if _, stderr, code := discoverKettles(t, server, "-e", "Kettles", "--min-confidence", "1"); code != cli.ExitNo || len(server.Requests()) > 0 {
		t.Errorf("exit code %d after %d requests: %s", code, len(server.Requests()), stderr)
	}
}

func TestDescribeRecordAndReplay(t *testing.T) {
	tape, prompts := filepath.Join(t.TempDir(), "run.json"), filepath.Join(t.TempDir(), "prompts.md")
	if err := os.WriteFile(prompts, []byte("# discover caution\nMind the gap."), 0o600); err != nil {
		t.Fatal(err)
	}
	server := llmtest.New(t, llmtest.Action("name", map[string]any{"values": []string{"Steel kettle"}, "list": true}))
	args := []string{"--describe", "each product's name", "--model", "m", "--policy", "builtin", "--prompts", prompts, "--json"}
	stdout, stderr, _ := discoverKettles(t, server, append(args, "--record", tape)...)
	var found cssleuth.Discovery
	if err := json.Unmarshal([]byte(stdout), &found); err != nil {
		t.Fatal(err, stderr)
	}
	if len(found.Chosen) != 1 || found.Chosen[0].By != "m" || len(found.Fields["value"].Values) < 2 {
		t.Errorf("want the whole list, from the model's example: %s", stdout)
	}
	if !strings.Contains(stderr, "chosen by the model m") || !strings.Contains(stderr, "usage: m: ") {
		t.Errorf("want a notice of the choice, and the usage: %s", stderr)
	}
	replayed, stderr, _ := discoverKettles(t, server, append(args, "--replay", tape)...)
	if requests := server.Requests(); replayed != stdout || len(requests) != 1 || !strings.Contains(requests[0].Text(), "Mind the gap.") {
		t.Errorf("after the requests %+v, the replay gave %s%s", requests, replayed, stderr)
	}
}

func TestABrokenSharedPromptIsBadInput(t *testing.T) {
	prompts := tempFileWith(t, "# llm system\n{{ nope }}")
	for _, policy := range []string{"model", "hybrid"} {
		_, stderr, code := discoverKettles(t, llmtest.New(t, llmtest.Status(http.StatusNotFound)),
			"-e", "Steel kettle", "--model", "m", "--policy", policy, "--min-confidence", "1", "--prompts", prompts)
		if code != cli.ExitUsage || !strings.Contains(stderr, `bad prompt "llm system"`) {
			t.Errorf("%s: exit code %d: %s", policy, code, stderr)
		}
	}
}

func TestRecordDestroysNothing(t *testing.T) {
	const content = "# Steel kettle"
	server, kettles := llmtest.New(t, llmtest.Status(http.StatusUnauthorized)), samplePages+"/shop/kettles.html"
	file, fresh := tempFileWith(t, content), filepath.Join(t.TempDir(), "new")
	for _, test := range []struct {
		args []string
		says string
	}{
		{[]string{"ask", file, "Why?", "--record", file}, "would overwrite"},
		{[]string{"ask", kettles, "Why?", "--prompts", file, "--record", file}, "would overwrite"},
		{[]string{"ask", kettles, "Why?", "--record", file}, "API key"},
		{[]string{"discover", kettles, "-e", "Kettles", "-o", fresh, "--record", fresh}, "both name"},
	} {
		root := newRootCommand()
		root.SetArgs(append(test.args, "--model", "m", "--base-url", server.URL))
		err := root.ExecuteContext(t.Context())
		if after, _ := os.ReadFile(file); err == nil || !strings.Contains(err.Error(), test.says) || string(after) != content {
			t.Fatalf("%q: got %v, want %q; the file holds %q", test.args, err, test.says, after)
		}
	}
}

func tempFileWith(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
