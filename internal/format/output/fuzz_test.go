package output

import (
	"bytes"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/internal/testkit/fuzz"
)

// Whatever a value holds, and wherever the file is torn, only whole results are kept.
func FuzzResume(f *testing.F) {
	fuzz.Text(f, []string{"Mug, \"tin\"\r\nb.html,ok", "=1+1"}, func(t *testing.T, value string) {
		for _, format := range []string{"csv", "jsonl"} {
			var file bytes.Buffer
			opts, ends := Options{Fields: []string{"v"}}, map[int64]bool{0: true}
			w, _ := New(&file, format, opts)
			for _, source := range []string{"a.html", "b.html", "c.html"} {
				whole := struct {
					Source string              `json:"source"`
					Status string              `json:"status"`
					Fields map[string][]string `json:"fields"`
				}{source, "ok", map[string][]string{"v": {value, value}}}
				if err := w.Write(Page{Source: source, Status: "ok", Fields: whole.Fields, Whole: whole}); err != nil {
					t.Fatal(err)
				}
				ends[int64(file.Len())] = true
			}
			ends[int64(strings.IndexByte(file.String(), '\n')+1)] = true
			earlier, err := ReadEarlier(bytes.NewReader(file.Bytes()[:file.Len()-1-len(value)%7]), format, opts)
			if err != nil || !ends[earlier.Size] || !earlier.AllOK {
				t.Fatalf("%q: got %+v, %v", file.String(), earlier, err)
			}
			if has, err := earlier.Has("a.html"); !has {
				t.Errorf("%q: the first result is lost: %v", file.String(), err)
			}
		}
	})
}
