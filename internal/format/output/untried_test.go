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
