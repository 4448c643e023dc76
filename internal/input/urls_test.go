package input

import (
	"fmt"
	"strings"
	"testing"
)

func TestLines(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeffhttp://a/#top\r\n\r\n  # note\r\n\thttp://b/ # why\rpage #2.html": "[http://a/#top http://b/ page #2.html]",
		"\xff\xfea\x00\r\x00\n\x00b\x00":                                         "[a b]",
		"a\nb\x00":                                                               "[a error]",
		strings.Repeat("a", 2<<20):                                               "[error]",
	} {
		var got []string
		for line, err := range Lines(strings.NewReader(text)) {
			if err != nil {
				line = "error"
			}
			got = append(got, line)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%.60q gives %q, want %s", text, got, want)
		}
	}
}
