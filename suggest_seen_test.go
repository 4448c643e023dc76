package cssleuth_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/cssleuth/cssleuth"
)

func TestSuggestReadsLazyImagesAndNewPrices(t *testing.T) {
	const card = `<li class=card><h3>%s</h3><img %s><p class=price>%s</p>`
	source := "<ul>" + fmt.Sprintf(card, "Pan", "src=/a.jpg", "£4.00") + fmt.Sprintf(card, "Pot", "src=/blank.gif data-src=/b.jpg", "<s>£9.00</s> £7.00") +
		fmt.Sprintf(card, "Lid", "src=/c.jpg", "£2.00") + "</ul>"
	found, err := cssleuth.Suggest(t.Context(), cssleuth.SuggestRequest{Source: cssleuth.Source{HTML: source}})
	if err != nil {
		t.Fatal(err)
	}
	const want = `{"image":"/b.jpg","price":"£7.00","title":"Pot"}`
	if got, err := json.Marshal(found.Lists[0].Samples[1]); err != nil || string(got) != want {
		t.Errorf("the second record is %s, %v; want %s", got, err, want)
	}
}
