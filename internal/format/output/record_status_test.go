package output

import (
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/recipe"
)

func TestTableShowsWhichRecordFailed(t *testing.T) {
	var out strings.Builder
	w := tableWriter{w: &out, fields: []string{"sku"}}
	err := w.Write(Page{Source: "list", Status: "suspect", Records: []recipe.Record{{"sku": new("K1")}, {}}, RecordStatus: []string{"ok", "error"}})
	if want := "list: suspect\n  sku  status\n  ---  ------\n  K1   ok\n       error\n"; err != nil || out.String() != want {
		t.Errorf("got %q, %v", out.String(), err)
	}
}
