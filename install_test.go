package cssleuth_test

import (
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

const modulePath = "github.com/cssleuth/cssleuth"

// The working tree is published as a repository of its own, so the checkout's git
// state does not matter, and nothing is asked of the network.
func TestAnotherModuleInstallsThisOne(t *testing.T) {
	if _, err := exec.LookPath("git"); testing.Short() || err != nil && os.Getenv("CI") == "" {
		t.Skip("this builds the module anew, and needs git")
	}
	repository, consumer, moduleCache := t.TempDir(), t.TempDir(), t.TempDir()
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(repository), "/")}
	env := append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") }),
		"GOWORK=off", "GOPROXY=off", "GOSUMDB=off", "GOFLAGS=-modcacherw -buildvcs=false",
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url."+address.String()+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+modulePath)
	run := func(folder string, command ...string) string {
		t.Helper()
		var complaint strings.Builder
		cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
		cmd.Dir, cmd.Env, cmd.Stderr = folder, env, &complaint
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%q: %v\n%s%s", command, err, out, &complaint)
		}
		return string(out)
	}

	const sources = `{{if .Module}}{{if .Module.Main}}{{$package := slice .ImportPath (len .Module.Path)}}` +
		`{{range .GoFiles}}.{{$package}}/{{println .}}{{end}}{{range .EmbedFiles}}.{{$package}}/{{println .}}{{end}}{{end}}{{end}}`
	for name := range strings.FieldsSeq("go.mod go.sum " + run(".", "go", "list", "-deps", "-f", sources, ".")) {
		copyInto(t, filepath.Join(repository, name), name)
	}
	run(repository, "git", "init", "-q")
	run(repository, "git", "add", ".")
	run(repository, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Release")
	run(repository, "git", "tag", "v0.0.1")

	copyInto(t, filepath.Join(consumer, "main.go"), "testdata/consumer/main.go")
	run(consumer, "go", "mod", "init", "example.com/consumer")

	// The invented version must stay out of the user's module cache, while the
	// dependencies must come from there. So it gets a cache of its own.
	shared := env
	env = append(slices.Clone(shared), "GOMODCACHE="+moduleCache, "GOPRIVATE="+modulePath, "GONOPROXY="+modulePath)
	var installed struct{ Dir string }
	if err := json.Unmarshal([]byte(run(consumer, "go", "mod", "download", "-json", modulePath+"@v0.0.1")), &installed); err != nil {
		t.Fatal(err)
	}
	env = shared
	// Working out the requirements anew could ask for files that the cache lacks.
	for _, name := range []string{"go.mod", "go.sum"} {
		copyInto(t, filepath.Join(consumer, name), filepath.Join(installed.Dir, name))
	}
	run(consumer, "go", "mod", "edit", "-module", "example.com/consumer",
		"-require", modulePath+"@v0.0.1", "-replace", modulePath+"="+installed.Dir)

	unoptimised := "-gcflags=" + modulePath + "/...=-N -l" // compiles sooner
	if got := run(consumer, "go", "run", raceFlag(), unoptimised, "."); got != "[Tin mug Clay mug Café cup]\n" {
		t.Errorf("the program printed %q", got)
	}
}

// raceFlag builds as this test was built, which finds the dependencies compiled.
func raceFlag() string {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return "-race"
	}
	return "-race=false"
}

func copyInto(t *testing.T, to, from string) {
	t.Helper()
	data, err := os.ReadFile(from)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(to), 0o777)
	}
	if err == nil {
		err = os.WriteFile(to, data, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
}
