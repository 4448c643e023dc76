package workbench_test

import (
	"slices"
	"strings"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// faintTexts lists the texts and placeholders whose contrast is below the 4.5 of WCAG AA.
const faintTexts = `(() => {
	const canvas = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
	const paint = colour => {
		canvas.fillStyle = colour;
		canvas.fillRect(0, 0, 1, 1);
		const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(v => v / 255).map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
		return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
	};
	const behind = e => (e.parentElement && behind(e.parentElement), paint(getComputedStyle(e).backgroundColor));
	return [...document.body.querySelectorAll(":not(:disabled, svg *, option)")].flatMap(e => {
		const text = e.placeholder || [...e.childNodes].map(n => n.data ?? "").join("").trim();
		if (!text || !e.checkVisibility()) return [];
		const ratio = behind(e) / paint(getComputedStyle(e, e.placeholder && !e.value ? "::placeholder" : null).color);
		return Math.max(ratio, 1 / ratio) < 4.5 ? [text + ": " + ratio] : [];
	});
})()`

// expectAccessible checks that all that takes the focus has a role and a name in
// Chromium's accessibility tree, and that texts can be read in light and dark.
func (u visitor) expectAccessible() {
	u.t.Helper()
	tree, err := chromedp.Call(u.tab, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
	if err != nil {
		u.t.Fatal(err)
	}
	text := func(v *accessibility.Value) string {
		if v == nil {
			return ""
		}
		return strings.Trim(string(v.Value), `" `)
	}
	controls := 0
	for _, n := range tree.Nodes {
		if n.Ignored || !slices.ContainsFunc(n.Properties, func(p *accessibility.Property) bool { return p.Name == "focusable" && text(p.Value) == "true" }) {
			continue
		}
		controls++
		if role, name := text(n.Role), text(n.Name); slices.Contains([]string{"", "generic", "none"}, role) || name == "" {
			u.t.Errorf("a control has the role %q and the name %q", role, name)
		}
	}
	if controls < 3 {
		u.t.Errorf("the tree has only %d controls", controls)
	}
	for _, scheme := range []string{"dark", "light"} {
		media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
		if _, err := chromedp.Call(u.tab, emulation.SetEmulatedMedia, media); err != nil {
			u.t.Fatal(err)
		}
		if faint, err := chromedp.Run(u.tab, chromedp.Evaluate[[]string](faintTexts)); err != nil || len(faint) > 0 {
			u.t.Errorf("in %s, these are too faint: %q, %v", scheme, faint, err)
		}
	}
}
