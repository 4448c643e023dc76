package cssleuth_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers is the import order of docs/architecture.md. A package belongs to the
// entry that its path starts with, and "." is the root package alone.
var layers = []string{
	"cmd", "save", "internal/serve", ".", "fixtures", "internal/format", "internal/input", "internal/crawl",
	"internal/repair", "internal/learn", "agent", "views", "internal/synth", "internal/score",
	"internal/extract", "internal/load", "browser", "recipe", "page", "internal/dom",
	"internal/selector", "internal/base",
}

const testkit = "internal/testkit"

func layerOf(folder string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return folder == layer || strings.HasPrefix(folder, layer+"/") })
}

func TestImportsPointDown(t *testing.T) {
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listed)) {
		var folders []string
		for path := range strings.FieldsSeq(line) {
			if rest, ours := strings.CutPrefix(path, modulePath); ours {
				folders = append(folders, strings.TrimPrefix(filepath.ToSlash(filepath.Clean("."+rest)), "./"))
			}
		}
		if strings.HasPrefix(folders[0], testkit) || folders[0] == "cmd/fit" { // neither is part of the product
			continue
		}
		own := layerOf(folders[0])
		if own < 0 {
			t.Errorf("%s is in no layer", folders[0])
		}
		for _, imported := range folders[1:] {
			if layerOf(imported) < own {
				t.Errorf("%s imports %s, which is above it or for tests only", folders[0], imported)
			}
		}
	}
}

func TestTheRootAndInternalStaySmall(t *testing.T) {
	const mostLines, mostFolders = 2500, 14
	files, _ := filepath.Glob("*.go")
	lines := 0
	for _, file := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		lines += strings.Count(string(source), "\n")
	}
	if lines == 0 || lines > mostLines {
		t.Errorf("the root package has %d lines, and may have %d: move logic to internal", lines, mostLines)
	}
	if folders, err := os.ReadDir("internal"); err != nil || len(folders) > mostFolders {
		t.Errorf("internal has %d folders, and may have %d: %v", len(folders), mostFolders, err)
	}
}
