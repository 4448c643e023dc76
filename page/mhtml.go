package page

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/textproto"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

func isMHTML(data []byte) bool {
	if startsWithMarkup(data) {
		return false
	}
	// A long address or title comes before the type.
	start := bytes.ToLower(data[:min(len(data), 16*sniffSize)])
	return bytes.Contains(start, []byte("mime-version:")) && bytes.Contains(start, []byte("content-type: multipart/related"))
}

// An archive is the documents in a browser's "single file" save.
type archive struct {
	top    *archived
	frames map[string]*archived // by address, and by "cid:" and their id
	room   int                  // how many more bytes frames may take
}

type archived struct {
	Origin
	data []byte
	open bool // it is being written, so a frame that shows it is a circle
}

// unpackMHTML returns an archive's page as HTML in UTF-8, with its address.
func unpackMHTML(data []byte) ([]byte, string, error) {
	a := archive{frames: map[string]*archived{}, room: MaxSize}
	// Pictures come after the page, so an archive that is cut among them is still of use.
	if err := a.read(data); a.top == nil {
		return nil, "", fmt.Errorf("the MHTML archive holds no readable page (%w): save the page as HTML", err)
	}
	text, err := a.write(a.top)
	return text, a.top.URL, err
}

// read ends with io.EOF if all is well.
func (a *archive) read(data []byte) error {
	body := bufio.NewReader(bytes.NewReader(bytes.TrimLeft(data, "\ufeff\r\n")))
	header, err := textproto.NewReader(body).ReadMIMEHeader()
	if err != nil {
		return err
	}
	_, parameters, err := mime.ParseMediaType(header.Get("Content-Type"))
	if err != nil {
		return err
	}
	for parts := multipart.NewReader(body, parameters["boundary"]); ; {
		part, err := parts.NextPart()
		if err != nil {
			return err
		}
		document := &archived{Origin: Origin{part.Header.Get("Content-Location"), part.Header.Get("Content-Type")}}
		if !strings.Contains(strings.ToLower(document.ContentType), "html") {
			continue
		}
		var content io.Reader = part // which undoes quoted-printable itself
		if strings.EqualFold(part.Header.Get("Content-Transfer-Encoding"), "base64") {
			content = base64.NewDecoder(base64.StdEncoding, part)
		}
		if document.data, err = io.ReadAll(content); err != nil {
			return err
		}
		a.top = cmp.Or(a.top, document)
		a.frames["cid:"+strings.Trim(part.Header.Get("Content-ID"), "<>")] = document
		if document.URL != "" {
			a.frames[document.URL] = document
		}
	}
}

// write returns a document in standard HTML: each frame holds its content as srcdoc,
// and the templates that Chromium marks with shadowmode declare shadow roots.
func (a *archive) write(document *archived) ([]byte, error) {
	text, err := decodeText(document.data, document.Origin)
	if err != nil {
		return nil, err
	}
	document.open = true
	defer func() { document.open = false }()
	var base, out []byte
	if document != a.top && strings.HasPrefix(document.URL, "http") { // A srcdoc would take its parent's.
		base = fmt.Appendf(nil, `<base href="%s">`, html.EscapeString(document.URL))
	}
	for tokens := html.NewTokenizer(bytes.NewReader(text.html)); ; {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			return append(out, base...), nil
		}
		start := len(out)
		out = append(out, tokens.Raw()...)
		if kind == html.TextToken {
			continue
		}
		token := tokens.Token()
		if kind == html.EndTagToken && token.Data == "head" {
			out, base = slices.Insert(out, start, base...), nil
		}
		added, err := a.standardAttribute(token)
		if err != nil {
			return nil, err
		}
		if added.Val != "" {
			token.Attr = slices.Insert(token.Attr, 0, added)
			out = append(out[:start], token.String()...)
		}
	}
}

// standardAttribute returns what a tag lacks to mean the same outside the archive, if anything.
func (a *archive) standardAttribute(token html.Token) (html.Attribute, error) {
	element := &html.Node{Attr: token.Attr}
	switch token.Data {
	case "template":
		return html.Attribute{Key: "shadowrootmode", Val: Attr(element, "shadowmode")}, nil
	case "iframe", "frame":
		if frame := a.frames[Attr(element, "src")]; frame != nil && !frame.open {
			content, err := a.write(frame)
			if a.room -= len(content) + len(frame.data); a.room < 0 {
				err = fmt.Errorf("%w with its frames", ErrTooLarge)
			}
			if errors.Is(err, ErrEmpty) || errors.Is(err, ErrBinary) {
				err = nil
			}
			return html.Attribute{Key: "srcdoc", Val: string(content)}, err
		}
	}
	return html.Attribute{}, nil
}
