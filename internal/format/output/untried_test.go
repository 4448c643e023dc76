package output

import (
	"strings"
	"testing"
)

func TestAPageWithoutItsRobotsTxtIsTriedAgain(t *testing.T) {
	const done = `{"source":"a","status":"ok"}` + "\n"
	const untried = `{"source":"b","status":"error","error":"robots.txt answered HTTP 503, so what the site allows is unknown; go on"}` + "\n"
	earlier, err := ReadEarlier(strings.NewReader(done+untried), "jsonl", Options{})
	if err != nil || earlier.Size != int64(len(done)) || !earlier.AllOK {
		t.Errorf("got %+v, %v", earlier, err)
	}
}

func TestCSVTellsAnUntriedPageFromOneThatFailed(t *testing.T) {
	opts := Options{Fields: []string{"value"}, BOM: true}
	var file strings.Builder
	w := newCSVWriter(&file, opts)
	for _, page := range []Page{
		{Source: "a", Status: "error", Error: "HTTP 404"},
		{Source: `b,"error"`, Status: "error", Error: "robots.txt answered HTTP 503, so what the site allows is unknown"},
		{Source: "c", Status: "ok"}, {Source: "d", Status: "ok"},
	} {
		if err := w.Write(page); err != nil {
			t.Fatal(err)
		}
	}
	const kept = "\ufeffsource,status,value\na,error,\n"
	earlier, err := ReadEarlier(strings.NewReader(file.String()), "csv", opts)
	if err != nil || file.String()[:earlier.Size] != kept {
		t.Errorf("got %+v, %v from\n%s", earlier, err, &file)
	}
}
