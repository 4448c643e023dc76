package views

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestLocate(t *testing.T) {
	for _, c := range []struct{ source, text, want string }{
		{`<p>Glass teapot<p>Steel kettle`, "Steal ketle", `nearest: "Steel kettle"`},
		{`<p>Glass teapot<p>Steel <b>kettle</b>`, "Steal ketle", `nearest: "Steel kettle"`},
		{`<p>Glass teapot`, "Wooden spoon", "no text on it is similar"},
		{`<p>Glass teapot`, "", "no text on it is similar"},
		{`<a title="Steel kettle"></a>`, "steel kettle", `nearest: "Steel kettle" (in a title attribute)`},
		{`<img alt="Steel kettle">`, "Steal kettle", `nearest: "Steel kettle" (in an alt attribute)`},
		{`<a href="/mugs"></a>`, "https://shop.example/mugs", `nearest: "/mugs" (in an href attribute)`},
		{`<script>n='Caf\u00e9 1\/2 \ud83d\ude00'</script>`, "Café 1/2 😀", `nearest: "n='Café 1/2 😀'" (in a script)`},
		{`<body><!-- Tin mug -->`, "Tin mug", `nearest: "Tin mug" (in a comment)`},
		{`<body><noscript>Tin &amp; mug</noscript>`, "Tin & mug", `nearest: "Tin & mug" (in a noscript element)`},
		{`<iframe srcdoc="<p>Tin mug</p>"></iframe>`, "Tin mug", `nearest: "Tin mug" (in a frame)`},
		{`<div><template shadowrootmode="open"><p>Tin mug</p></template></div>`, "Tin mug", `nearest: "Tin mug" (in a shadow root)`},
		{"<p>Tin\x1b mugs", "Tin mug", `nearest: "Tin\x1b mugs"`},
	} {
		if got := Locate(pageOf(t, c.source), c.text).String(); got != c.want {
			t.Errorf("%q in %s:\n got %s\nwant %s", c.text, c.source, got, c.want)
		}
	}
}

func TestDistanceAgreesWithTheEditTable(t *testing.T) {
	seedRapid(t)
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.SliceOfN(rapid.ByteRange('a', 'c'), 1, patternBytes).Draw(t, "pattern")
		text := rapid.SliceOf(rapid.ByteRange('a', 'c')).Draw(t, "text")
		row := make([]int, len(text)+1)
		for i, p := range pattern {
			next := []int{i + 1}
			for j, c := range text {
				replace := row[j]
				if c != p {
					replace++
				}
				next = append(next, min(replace, row[j+1]+1, next[j]+1))
			}
			row = next
		}
		if got, _ := newRanking(pattern).distance(text); got != slices.Min(row) {
			t.Fatalf("distance = %d, want %d", got, slices.Min(row))
		}
	})
}
