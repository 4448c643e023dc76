package main

import (
	"io/fs"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cssleuth/cssleuth/agent/prompt"
)

func TestPromptSectionsAreThoseBuiltIn(t *testing.T) {
	var want []string
	for _, folder := range []string{"../../agent", "../../internal"} {
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Base(path) != "prompts.md" {
				return err
			}
			document, err := prompt.Load(path)
			want = append(want, document.Sections()...)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if got := promptSections(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
