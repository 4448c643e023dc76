// Package sent keeps, in the saved form of a rendered page, the page as its server sent
// it. It stands in a last comment, where no selector or reading sees it.
package sent

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"strings"
	"sync/atomic"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/page"
)

const (
	label = "cssleuth sent "
	// These are the start of a comment, and the end, in what [page.Page.Save] writes of a tree.
	comment = "\n#" + label
	end     = "\n}\n"
)

// Attach adds the saved form of what was sent to that of a rendered page.
func Attach(rendered string, raw []byte) string {
	tree, isTree := strings.CutSuffix(rendered, end)
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(raw) // A buffer takes everything.
	_ = packer.Close()
	both := tree + comment + base64.StdEncoding.EncodeToString(packed.Bytes()) + end
	if !isTree || len(both) > page.MaxSize {
		return rendered
	}
	return both
}

// Detach undoes Attach.
func Detach(saved string) string {
	at := strings.LastIndex(saved, comment)
	if at < 0 || !strings.HasSuffix(saved, end) || strings.Count(saved[at+1:], "\n") != strings.Count(end, "\n") {
		return saved
	}
	return saved[:at] + end
}

// latest spares each click on a page the parsing of what was sent.
var latest atomic.Pointer[attachment]

type attachment struct {
	comment string
	page    *page.Page
}

// Page returns what was attached to a page, or nil.
func Page(rendered *page.Page) *page.Page {
	last := rendered.Root().LastChild
	if last == nil || last.Type != html.CommentNode || !strings.HasPrefix(last.Data, label) {
		return nil
	}
	if known := latest.Load(); known != nil && known.comment == last.Data {
		return known.page
	}
	packed, err := base64.StdEncoding.DecodeString(last.Data[len(label):])
	if err != nil {
		return nil
	}
	raw, _ := page.Parse(packed, page.Origin{}) // Without it, a recipe only keeps its browser.
	latest.Store(&attachment{strings.Clone(last.Data), raw})
	return raw
}
