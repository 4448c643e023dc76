package job

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/fleet/internal/store"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
	"github.com/cssleuth/cssleuth/recipe"
)

// planned lays out sources that are never loaded, and gives each part its addresses as results.
func planned(t *testing.T, address func(int) string, n int) *collector {
	in, err := store.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := &recipe.Recipe{Fields: []recipe.Field{{Name: "name", Rule: recipe.Rule{Selector: "h1"}}}}
	_, f, s, err := plan(t.Context(), in, cli.Run{
		Writing: new(cli.Writing), Request: cssleuth.BatchRequest{Recipe: r, Pages: 1, Concurrency: 8, PerHost: 64},
		Sources: func(yield func(cssleuth.Source, bool) bool) error {
			for i := range n {
				if !yield(cssleuth.FromURL(address(i)), false) {
					break
				}
			}
			return nil
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, lane := range s.Lanes {
		for n := range lane.Parts {
			var part []source
			if err := f.getJSON(t.Context(), f.sourcesKey(lane.Number, n), &part); err != nil {
				t.Fatal(err)
			}
			var found results
			for _, next := range part {
				found = append(found, []page{{JSON: fmt.Appendf(nil, `{"source":%q}`, next.URL)}})
			}
			if err := f.putResults(t.Context(), lane.Number, n, found); err != nil {
				t.Fatal(err)
			}
		}
	}
	return &collector{Job: &Job{Status: Status{State: Finished}, folder: f, spec: s}}
}

func TestManyHostsComeBackInOrder(t *testing.T) {
	const n = orderSize + 100
	address := func(i int) string { return fmt.Sprintf("http://h%d.invalid/%d", i*i%(3*rememberedHosts+1), i) }
	c, i := planned(t, address, n), 0
	err := c.each(t.Context(), 0, func(result cli.Result) bool {
		if result.Source != address(i) {
			t.Fatalf("result %d is of %s", i, result.Source)
		}
		i++
		return true
	})
	if err != nil || i != n || len(c.spec.Lanes) != mostLanes {
		t.Errorf("got %d results from %d lanes, and %v", i, len(c.spec.Lanes), err)
	}
}

func TestAnEditedFileIsAnotherEdition(t *testing.T) {
	path := filepath.Join(t.TempDir(), "saved.html")
	editions := map[string]bool{}
	for _, content := range []string{"<h1>Old", "<h1>Newer"} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		editions[edition(cssleuth.FromFile(path))], editions[edition(cssleuth.FromFile(path))] = true, true
	}
	if piped := cssleuth.ParseSource("-"); len(editions) != 2 || edition(piped) == edition(cssleuth.ParseSource("-")) {
		t.Errorf("got %v, and for standard input %q", editions, edition(piped))
	}
}

func TestALostOrDamagedPartIsAnError(t *testing.T) {
	for want, harm := range map[string]func(context.Context, folder) error{
		"is damaged":         func(ctx context.Context, f folder) error { return f.store.Put(ctx, f.resultsKey(1, 0), []byte("cut")) },
		"results are not in": func(ctx context.Context, f folder) error { return f.store.Delete(ctx, f.path+"/results/1") },
	} {
		c := planned(t, func(i int) string { return fmt.Sprintf("http://h%d.invalid/", i%2) }, 4)
		if err := harm(t.Context(), c.folder); err != nil {
			t.Fatal(err)
		}
		if err := c.each(t.Context(), 0, func(cli.Result) bool { return true }); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
