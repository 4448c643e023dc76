package maze

import (
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/internal/testkit/fuzz"
)

func FuzzParse(f *testing.F) {
	fuzz.Text(f, []string{"#####\n#S..#\n# #E#\n#####\n", "\nS E", "█s·\r\n█ e\r\n \r\n"}, func(t *testing.T, text string) {
		m, err := Parse(strings.NewReader(text))
		if err != nil {
			return
		}
		if back, err := Parse(strings.NewReader(m.String())); err != nil || back.shortest() != m.shortest() {
			t.Errorf("its drawing %q is another maze: %v", m, err)
		}
	})
}
