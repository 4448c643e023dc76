package cssleuth_test

import (
	"fmt"
	"strings"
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
	if got := fmt.Sprint(found.Lists[0].Samples[1]); !strings.Contains(got, "/b.jpg") || !strings.Contains(got, "£7.00") || strings.Contains(got, "£9.00") {
		t.Errorf("the second record is %s", got)
	}
}
