package inert

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

// The limits of one picture. Each use of a file counts against the budget of its kind.
const (
	fetchTime     = 15 * time.Second
	fetchesAtOnce = 12
	mostFiles     = 1000
	budget        = 12 << 20
	largestFile   = 6 << 20
)

// A kind is what a file is used for. The earlier ones matter more, and are fetched first.
type kind int

const (
	styleSheet kind = iota
	image
	decoration // a font or an image that a style names
	kinds
)

// files are those that a picture uses, by address.
type files struct {
	mu      sync.Mutex
	content map[string][]byte // nil for one that is not to be had
	wanted  [kinds][]string
	fetched [kinds]int // bytes
	// spent and lacking are of the latest drawing.
	spent   [kinds]int
	lacking map[string]bool
}

func newFiles() *files { return &files{content: map[string][]byte{}} }

func (f *files) rewind() { f.spent, f.lacking = [kinds]int{}, map[string]bool{} }

// use returns a file if it is here and fits. The first use asks for it.
func (f *files) use(address string, k kind) []byte {
	if address == "" {
		return nil
	}
	content, known := f.content[address]
	if !known && len(f.content) < mostFiles {
		f.content[address], f.wanted[k] = nil, append(f.wanted[k], address)
	}
	if content == nil || f.spent[k]+len(content) > budget {
		f.lacking[address] = true
		return nil
	}
	f.spent[k] += len(content)
	return content
}

// fetchWanted reports whether it got anything.
func (f *files) fetchWanted(ctx context.Context, fetch func(context.Context, string) ([]byte, error)) bool {
	if fetch == nil {
		return false
	}
	before, turns := f.fetched, make(chan struct{}, fetchesAtOnce)
	var fetching sync.WaitGroup
	for k, addresses := range f.wanted {
		for _, address := range addresses {
			turns <- struct{}{}
			fetching.Go(func() {
				defer func() { <-turns }()
				if ctx.Err() != nil || f.full(kind(k)) {
					return
				}
				if content, err := fetch(ctx, address); err == nil && len(content) <= largestFile {
					f.keep(address, kind(k), content)
				}
			})
		}
	}
	fetching.Wait()
	f.wanted = [kinds][]string{}
	return f.fetched != before
}

func (f *files) full(k kind) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.fetched[k] >= budget
}

func (f *files) keep(address string, k kind, content []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.content[address] = content
	f.fetched[k] += len(content)
}

func (f *files) notices() []string {
	if len(f.lacking) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the picture lacks %d of the page's style sheets, images and fonts, "+
		"which were out of reach or too large; selectors are not affected", len(f.lacking))}
}

func (f *files) sheet(address string) string {
	if isData(address) {
		return decodeData(address)
	}
	return strings.ToValidUTF8(strings.TrimPrefix(string(f.use(address, styleSheet)), "\ufeff"), "\ufffd")
}

// dataURL returns an image or a font as an address, or "".
func (f *files) dataURL(link string, resolve resolver, k kind) string {
	if link = strings.TrimSpace(link); link == "" || isData(link) {
		return link
	}
	address, fragment, hasFragment := strings.Cut(resolve(link), "#")
	content := f.use(address, k)
	media := mediaType(content)
	if media == "" {
		return ""
	}
	data := "data:" + media + ";base64," + base64.StdEncoding.EncodeToString(content)
	if hasFragment {
		data += "#" + fragment
	}
	return data
}

// mediaType goes by content, and is "" for what is neither an image nor a font.
func mediaType(content []byte) string {
	sniffed, start := http.DetectContentType(content), content[:min(len(content), 1024)]
	switch family, _, _ := strings.Cut(sniffed, "/"); {
	case slices.Contains([]string{"image", "font"}, family):
		return sniffed
	case bytes.Contains(start, []byte("ftypavi")):
		return "image/avif"
	case bytes.Contains(start, []byte("<svg")):
		return "image/svg+xml" // As an image, it runs no script and loads nothing.
	}
	return ""
}

func isData(link string) bool { return len(link) >= 5 && strings.EqualFold(link[:5], "data:") }

func decodeData(address string) string {
	header, text, _ := strings.Cut(address, ",")
	if plain, err := url.PathUnescape(text); err == nil {
		text = plain
	}
	if strings.HasSuffix(header, ";base64") {
		decoded, _ := base64.StdEncoding.DecodeString(text) // What is damaged is left out.
		return string(decoded)
	}
	return text
}
