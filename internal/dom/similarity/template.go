package similarity

import (
	"strings"

	"golang.org/x/net/html"
)

// A slot is where a text stands: the kinds of its element and of that one's parent.
type slot [2]Kind

type slotText struct {
	slot
	text string
}

// SameTemplate reports whether two documents have different texts in like places.
// The texts that they share are left out, since any two pages of a site share its menus.
func SameTemplate(a, b *html.Node) bool {
	const leastShared = 0.4
	ours, theirs := slotTexts(a), slotTexts(b)
	ourSlots, theirSlots := varyingSlots(ours, theirs), varyingSlots(theirs, ours)
	shared := 0
	for s := range ourSlots {
		if theirSlots[s] {
			shared++
		}
	}
	// Most pages have a heading, so one shared place is no evidence unless it is the only one.
	places := len(ourSlots) + len(theirSlots)
	return float64(2*shared) > leastShared*float64(places) && (shared > 1 || places == 2)
}

func slotTexts(root *html.Node) map[slotText]bool {
	texts := map[slotText]bool{}
	for n := range root.Descendants() {
		if n.Type != html.TextNode || n.Parent.Parent == nil {
			continue
		}
		if text, tag := strings.TrimSpace(n.Data), n.Parent.Data; text != "" && tag != "title" && tag != "script" && tag != "style" {
			texts[slotText{slot{KindOf(n.Parent), KindOf(n.Parent.Parent)}, text}] = true
		}
	}
	return texts
}

func varyingSlots(texts, others map[slotText]bool) map[slot]bool {
	slots := map[slot]bool{}
	for text := range texts {
		if !others[text] {
			slots[text.slot] = true
		}
	}
	return slots
}
