package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/cssleuth/cssleuth/fixtures"
	"github.com/cssleuth/cssleuth/recipe"
)

// Between them, these have every key of version 1 and both kinds of stored page.
var releasedRecipes = []string{released + "/every-key.yaml", "../../fixtures/testdata/version1/news.yaml"}

func TestReleasedRecipesLoseNothing(t *testing.T) {
	for _, path := range releasedRecipes {
		file, err := os.ReadFile(path)
		noError(t, err)
		r, err := recipe.Parse(file)
		noError(t, err)
		asYAML, err := r.Marshal()
		noError(t, err)
		asJSON, err := json.Marshal(r)
		noError(t, err)
		var posted recipe.Recipe
		noError(t, json.Unmarshal(asJSON, &posted))
		throughJSON, err := posted.Marshal()
		noError(t, err)

		var want any
		noError(t, yaml.Unmarshal(file, &want))
		for _, written := range [][]byte{asYAML, asJSON, throughJSON} {
			var got any
			noError(t, yaml.Unmarshal(written, &got))
			if !reflect.DeepEqual(got, want) {
				t.Errorf("%s was written back as\n%s", path, written)
			}
		}
	}
}

func TestReleasedFixturesPassCheck(t *testing.T) {
	printed, err := exec.CommandContext(t.Context(), "cssleuth", append([]string{"check", "--json"}, releasedRecipes...)...).Output()
	var report struct{ Results []struct{ Status string } }
	if err != nil || json.Unmarshal(printed, &report) != nil || len(report.Results) != 3 {
		t.Fatalf("want 3 fixtures to pass, got %v\n%s", err, printed)
	}
	for _, result := range report.Results {
		if result.Status != "passed" && result.Status != "absent" {
			t.Errorf("got\n%s", printed)
		}
	}
}

func TestReleasedFixturesCanBeStoredAgain(t *testing.T) {
	for _, path := range releasedRecipes {
		r, err := recipe.Load(path)
		noError(t, err)
		for _, fixture := range r.Fixtures {
			p, want, err := fixtures.Load(path, fixture)
			noError(t, err)
			elsewhere, bare := filepath.Join(t.TempDir(), "copy.yaml"), *r
			bare.Fixtures = nil
			stored, _, err := fixtures.Add(elsewhere, &bare, "copy", p, func(address string) string { return address })
			noError(t, err)
			again, got, err := fixtures.Load(elsewhere, stored)
			noError(t, err)
			if !reflect.DeepEqual(got, want) {
				t.Errorf("%s: got %v, want %v", fixture.Page, got, want)
			}
			if again.URL() != p.URL() || again.Rendered() != p.Rendered() || len(again.Elements()) != len(p.Elements()) {
				t.Errorf("%s came back as another page", fixture.Page)
			}
		}
	}
}
