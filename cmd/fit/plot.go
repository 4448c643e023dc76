package main

import (
	"fmt"
	"math"
)

// plot draws, as SVG, how often rules held against how sure they were.
func plot(bins []bin) []byte {
	const left, top, side = 60.0, 20.0, 300.0
	x := func(share float64) float64 { return left + side*share }
	y := func(share float64) float64 { return top + side*(1-share) }
	svg := []byte(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 390 370" width="390" font-family="sans-serif" font-size="12" text-anchor="middle">
<title>The share of rules that held on sites left out of the fit, by confidence</title>
<rect width="390" height="370" fill="white"/>
<text x="210" y="360">confidence</text>
<text transform="translate(18 170) rotate(-90)">share of rules that held</text>
`)
	for step := range 6 {
		at := float64(step) / 5
		svg = fmt.Appendf(svg, `<path d="M%g %gH%gM%g %gV%g" stroke="#ddd"/>`, x(0), y(at), x(1), x(at), y(0), y(1))
		svg = fmt.Appendf(svg, `<text x="%g" y="%g">%.1f</text><text x="%g" y="%g">%.1f</text>`+"\n", x(at), y(0)+18, at, left-18, y(at)+4, at)
	}
	svg = fmt.Appendf(svg, `<path d="M%g %gL%g %g" stroke="#888" stroke-dasharray="4"/>`+"\n", x(0), y(0), x(1), y(1))
	for _, b := range bins {
		radius := 2 + math.Sqrt(b.rules)/3
		svg = fmt.Appendf(svg, `<circle cx="%.1f" cy="%.1f" r="%.1f" fill="#1f6feb" fill-opacity="0.7"/><text x="%.1f" y="%.1f">%.0f</text>`+"\n",
			x(b.confidence), y(b.right), radius, x(b.confidence), y(b.right)+radius+13, b.rules)
	}
	return append(svg, "</svg>\n"...)
}
