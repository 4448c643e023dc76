package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/workflowservice/v1"

	"github.com/cssleuth/cssleuth/fleet/internal/child"
	"github.com/cssleuth/cssleuth/fleet/internal/fleettest"
	"github.com/cssleuth/cssleuth/fleet/internal/job"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

// programVariable makes the test binary one of the two programs.
const programVariable = "CSSLEUTH_TEST_PROGRAM"

func TestMain(m *testing.M) {
	switch os.Getenv(programVariable) {
	case "fleet":
		main()
	case "plain":
		root := cli.AsRoot(&cobra.Command{Use: "cssleuth"})
		root.AddCommand(cli.NewExtract(cli.ReadHere))
		cli.Main(root)
	default:
		defer fleettest.CloseShared()
		m.Run()
	}
}

// A fleet is a task queue of a real server, and a folder in which its commands run.
type fleet struct {
	testing.TB
	server     *fleettest.Server
	queue, dir string
	env, flags []string
	// patience bounds every wait.
	patience time.Duration
}

func newFleet(t testing.TB, server *fleettest.Server) *fleet {
	f := &fleet{TB: t, server: server, queue: rand.Text(), dir: t.TempDir(), patience: 5 * time.Minute}
	f.flags = []string{"--temporal", server.Address, "--task-queue", f.queue}
	return f
}

func (f *fleet) write(name, content string) {
	if err := os.WriteFile(filepath.Join(f.dir, name), []byte(content), 0o600); err != nil {
		f.Fatal(err)
	}
}

func (f *fleet) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(f.dir, name))
	return string(data)
}

func (f *fleet) command(program string, args ...string) *exec.Cmd {
	self, err := os.Executable()
	if err != nil {
		f.Fatal(err)
	}
	if program == "fleet" {
		args = slices.Concat(args[:1], f.flags, args[1:])
	}
	ctx, cancel := context.WithTimeout(context.Background(), f.patience)
	f.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, self, args...)
	cmd.Dir, cmd.Env = f.dir, slices.Concat(os.Environ(), f.env, []string{programVariable + "=" + program})
	return cmd
}

type outcome struct {
	out, notes string
	code       int
}

func (f *fleet) run(program string, args ...string) outcome {
	f.Helper()
	var out, notes bytes.Buffer
	cmd := f.command(program, args...)
	cmd.Stdout, cmd.Stderr = &out, &notes
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		f.Fatal(err)
	}
	return outcome{out.String(), notes.String(), cmd.ProcessState.ExitCode()}
}

// expect runs a command of the fleet, which must end with the code and say the text.
func (f *fleet) expect(code int, says string, args ...string) outcome {
	f.Helper()
	got := f.run("fleet", args...)
	if got.code != code || !strings.Contains(got.out+got.notes, says) {
		f.Fatalf("%q: exit %d, want %d and %q:\n%.2000s\n%.2000s", args, got.code, code, says, got.out, got.notes)
	}
	return got
}

// A process is a command in the background.
type process struct {
	*child.Process
	cmd *exec.Cmd
}

func (f *fleet) start(args ...string) process {
	f.Helper()
	cmd := f.command("fleet", args...)
	started, err := child.Start(cmd)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { started.Stop(10 * time.Second) })
	return process{started, cmd}
}

func (f *fleet) worker(args ...string) process {
	f.Helper()
	w := f.start(append([]string{"worker", "--allow", "127.0.0.1"}, args...)...)
	f.hear(w, "working on")
	return w
}

func (f *fleet) hear(p process, text string) {
	f.Helper()
	f.until("no "+text, func() bool {
		select {
		case <-p.Done():
			if !strings.Contains(p.Output(), text) {
				f.Fatalf("it ended without %q:\n%s", text, p.Output())
			}
		default:
		}
		return strings.Contains(p.Output(), text)
	})
}

func (f *fleet) until(otherwise string, done func() bool) {
	f.Helper()
	for deadline := time.Now().Add(f.patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatal(otherwise)
		}
	}
}

// job returns the status of the fleet's only one.
func (f *fleet) job() job.Status {
	f.Helper()
	var jobs []job.Status
	f.until("no job is listed", func() bool {
		return json.Unmarshal([]byte(f.expect(0, "[", "status", "--json").out), &jobs) == nil && len(jobs) > 0
	})
	// A list may lag behind.
	if err := json.Unmarshal([]byte(f.expect(0, "[", "status", "--json", jobs[0].ID).out), &jobs); err != nil {
		f.Fatal(err)
	}
	return jobs[0]
}

// histories returns that of each run on the task queue, by a name that starts with the workflow's type.
func (f *fleet) histories() map[string]*history.History {
	f.Helper()
	all := map[string]*history.History{}
	request := &workflowservice.ListWorkflowExecutionsRequest{Query: fmt.Sprintf("TaskQueue = %q", f.queue)}
	for {
		listed, err := f.server.Client().ListWorkflow(f.Context(), request)
		if err != nil {
			f.Fatal(err)
		}
		for _, info := range listed.GetExecutions() {
			run := info.GetExecution()
			all[info.GetType().GetName()+" "+run.GetRunId()] = fleettest.History(f, f.server.Client(), run.GetWorkflowId(), run.GetRunId())
		}
		if request.NextPageToken = listed.GetNextPageToken(); request.NextPageToken == nil {
			return all
		}
	}
}
