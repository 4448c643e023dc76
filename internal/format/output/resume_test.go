package output_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/format/output"
)

// resumed continues what a run has left, as the command does.
func resumed(left, format string, opts output.Options, sources ...string) (string, error) {
	earlier, err := output.ReadEarlier(strings.NewReader(left), format, opts)
	if err != nil {
		return "", err
	}
	file := bytes.NewBufferString(left[:earlier.Size])
	opts.Continues = earlier.Size > 0
	w, err := output.New(file, format, opts)
	if err != nil {
		return "", err
	}
	for _, source := range sources {
		done, err := earlier.Has(source)
		if err != nil {
			return "", err
		}
		for page := 0; !done && (page == 0 || opts.Paged && page < 3); page++ {
			result := &cssleuth.Extraction{Source: source, Status: cssleuth.StatusOK, Fields: map[string][]string{opts.Fields[0]: {"a,\"b\"\nc", "d"}}}
			if page > 0 {
				result.URL = fmt.Sprint("page", page)
			}
			if err := w.Write(output.Page{Source: source, Status: string(result.Status), Fields: result.Fields, Whole: result}); err != nil {
				return "", err
			}
		}
	}
	if err := w.Close(); err != nil {
		return "", err
	}
	return file.String(), earlier.End()
}

func TestResumingAtEveryByteGivesTheSameFile(t *testing.T) {
	sources := []string{"a", "a", "=b,\"\xff", "a", "c", "c"}
	for _, format := range []string{"jsonl", "csv"} {
		for _, paged := range []bool{false, true} {
			opts := output.Options{Fields: []string{"value"}, Paged: paged}
			whole, err := resumed("", format, opts, sources...)
			if err != nil || strings.Count(whole, "\n") < len(sources) {
				t.Fatal(whole, err)
			}
			for cut := range len(whole) + 1 {
				if got, err := resumed(whole[:cut], format, opts, sources...); err != nil || got != whole {
					t.Fatalf("%s cut at %d: %v\n%s\nwant\n%s", format, cut, err, got, whole)
				}
			}
		}
	}
}

func TestResumingRefusesAnotherRun(t *testing.T) {
	opts := output.Options{Fields: []string{"value"}}
	for _, format := range []string{"jsonl", "csv"} {
		whole, _ := resumed("", format, opts, "a", "b")
		paged, _ := resumed("", format, output.Options{Fields: opts.Fields, Paged: true}, "a", "b")
		other, _ := resumed("", format, output.Options{Fields: []string{"price"}}, "a", "b")
		for _, test := range []struct{ left, sources string }{
			{whole, "b a"}, {whole, "a c"}, {whole, "a"}, {paged, "a b"}, {other, "a b"}, {"my notes", "a"}, {whole + "notes\n", "a b c"},
		} {
			if _, err := resumed(test.left, format, opts, strings.Fields(test.sources)...); err == nil {
				t.Errorf("%q was resumed with %s", test.left, test.sources)
			}
		}
	}
}
