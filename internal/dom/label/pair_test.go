package label_test

import (
	"testing"

	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/page"
)

func TestCaptionsWithoutColons(t *testing.T) {
	for _, test := range []struct {
		source, caption string
		paired          bool
	}{
		{`<p><i>Code</i> <i>K1</i></p><p><i>Made by</i> <b>Alder</b></p>`, "Made by", true},
		{`<ul><li><i>3</i> bedrooms<li><b>2</b> bathrooms</ul>`, "bathrooms", true},
		{`<p><i>Made by</i> <b>Alder</b></p>`, "Made by", false},
		{`<div><h2>Kettle</h2><b>£24</b></div><div><h2>Mug</h2><i>£6</i></div>`, "Kettle", false},
		{`<p><i>500 g</i> <b>£9</b></p><p><i>1 kg</i> <i>£16</i></p>`, "500 g", false},
	} {
		p, _ := page.Parse([]byte(test.source), page.Origin{})
		value, _ := p.Select("b")
		if words, text := label.Caption(value[0]); words != test.caption || label.IsPaired(text) != test.paired {
			t.Errorf("%s: got %q, want %q and paired: %v", test.source, words, test.caption, test.paired)
		}
	}
}
