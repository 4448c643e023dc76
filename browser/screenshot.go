package browser

import (
	"bytes"
	"cmp"
	"context"
	_ "embed" // for the script
	"encoding/json"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/page"
)

//go:embed boxes.js
var boxesScript string

const (
	// A screenshot is cut at this size, in CSS pixels.
	widestPicture, tallestPicture = 4096, 16384
	outlineWidth                  = 3
	// autopsyLimit is how long a page that failed may take to show itself.
	autopsyLimit = 5 * time.Second
	// inward is the step of a path that leads from a host to its frame or shadow root.
	inward = -1
)

// Screenshot returns a PNG of the whole page, with the given elements of
// [Tab.Page] outlined. For one in a closed shadow root or a frame of another
// origin, that is outlined instead. The page itself is not changed.
func (t *Tab) Screenshot(ctx context.Context, outlined []*html.Node) (picture []byte, err error) {
	err = t.runFor(ctx, cmp.Or(t.request.Timeout, DefaultTimeout), func(ctx context.Context) error {
		var width float64
		if picture, width, err = photograph(ctx); err != nil || len(outlined) == 0 {
			return err
		}
		boxes, err := t.boxes(ctx, outlined)
		if err == nil {
			picture, err = outline(picture, width, boxes)
		}
		return err
	})
	return picture, err
}

// autopsy gives Failed what a tab shows after its load has failed.
func (t *Tab) autopsy(caller context.Context) {
	if t.request.Failed == nil || caller.Err() != nil || t.ctx.Err() != nil || chromedp.FromContext(t.ctx).Target == nil || t.navigation.inProgress() {
		return
	}
	ctx, cancel := context.WithTimeout(t.ctx, autopsyLimit)
	defer cancel()
	defer context.AfterFunc(caller, cancel)()
	awaitParsed(ctx, time.Second)
	if shown, err := t.capture(ctx); err == nil && checkAddress(shown.URL()) == nil {
		picture, _, _ := photograph(ctx) // The page is worth having without it.
		t.request.Failed(shown, picture)
	}
}

// photograph returns a PNG, and its width in CSS pixels.
func photograph(ctx context.Context) ([]byte, float64, error) {
	layout, err := chromedp.Call(ctx, cdppage.GetLayoutMetrics, cdp.Empty{})
	if err != nil {
		return nil, 0, err
	}
	size := layout.CSSContentSize
	clip := &cdppage.Viewport{Width: min(size.Width, widestPicture), Height: min(size.Height, tallestPicture), Scale: 1}
	shot, err := chromedp.Call(ctx, cdppage.CaptureScreenshot, cdppage.CaptureScreenshotParams{Clip: clip, CaptureBeyondViewport: new(true)})
	return shot.Data, clip.Width, err
}

// boxes returns the left, top, right and bottom of each element that is displayed.
func (t *Tab) boxes(ctx context.Context, elements []*html.Node) (boxes [][4]float64, err error) {
	hosts := map[*html.Node]*html.Node{}
	noteHosts(t.page, hosts)
	paths := make([][]int, len(elements))
	for i, n := range elements {
		paths[i] = pathTo(n, hosts)
	}
	encoded, err := json.Marshal(paths)
	if err != nil {
		return nil, err
	}
	world, err := enter(ctx, t.mainFrame())
	if err != nil {
		return nil, err
	}
	result, err := world.call(ctx, boxesScript, &runtime.CallArgument{Value: encoded})
	if err != nil {
		return nil, err
	}
	var text string
	if err := json.Unmarshal(result.Value, &text); err != nil {
		return nil, err
	}
	return boxes, json.Unmarshal([]byte(text), &boxes)
}

// noteHosts maps the root of each inner scope to its host.
func noteHosts(p *page.Page, hosts map[*html.Node]*html.Node) {
	for host, inner := range p.Inner() {
		hosts[inner.Root()] = host
		noteHosts(inner, hosts)
	}
}

// pathTo lists the positions among sibling elements that lead to n.
func pathTo(n *html.Node, hosts map[*html.Node]*html.Node) []int {
	path := []int{}
	for n.Parent != nil || hosts[n] != nil {
		if n.Parent == nil {
			path, n = append(path, inward), hosts[n]
			continue
		}
		position := 0
		for before := n.PrevSibling; before != nil; before = before.PrevSibling {
			if before.Type == html.ElementNode {
				position++
			}
		}
		path, n = append(path, position), n.Parent
	}
	slices.Reverse(path)
	return path
}

func outline(picture []byte, cssWidth float64, boxes [][4]float64) ([]byte, error) {
	decoded, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(decoded.Bounds())
	draw.Draw(canvas, canvas.Rect, decoded, image.Point{}, draw.Src)
	scale := float64(canvas.Rect.Dx()) / cssWidth
	ink := image.NewUniform(color.RGBA{R: 0xff, B: 0x80, A: 0xff})
	for _, box := range boxes {
		in := image.Rect(int(box[0]*scale), int(box[1]*scale), int(box[2]*scale), int(box[3]*scale)).Inset(1)
		out := in.Inset(-outlineWidth)
		for _, side := range []image.Rectangle{
			image.Rect(out.Min.X, out.Min.Y, out.Max.X, in.Min.Y), image.Rect(out.Min.X, in.Max.Y, out.Max.X, out.Max.Y),
			image.Rect(out.Min.X, out.Min.Y, in.Min.X, out.Max.Y), image.Rect(in.Max.X, out.Min.Y, out.Max.X, out.Max.Y),
		} {
			draw.Draw(canvas, side, ink, image.Point{}, draw.Src)
		}
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, canvas)
	return encoded.Bytes(), err
}
