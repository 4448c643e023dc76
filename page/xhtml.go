package page

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// fromXHTML rewrites what an HTML parser would misread in XHTML, where <script/> takes
// in the rest of the page. Other text, and XML that is not well-formed, stays as it is.
func fromXHTML(text []byte, contentType string) []byte {
	kind, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	switch {
	case strings.HasSuffix(strings.TrimSpace(kind), "xhtml+xml"):
	case strings.Contains(kind, "html"), !bytes.Contains(head(text), []byte("http://www.w3.org/1999/xhtml")), !closesItself(text):
		return text
	}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	decoder.Entity = xml.HTMLEntity
	// A server's word is enough, but a file has only its form to tell it from HTML.
	decoder.Strict = kind == ""
	var out []byte
	for from, inCode := int64(0), false; ; from = decoder.InputOffset() {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return out
		} else if err != nil {
			return text
		}
		raw := text[from:decoder.InputOffset()]
		switch token := token.(type) {
		case xml.StartElement:
			inCode = token.Name.Local == "script" || token.Name.Local == "style"
			if open, closed := bytes.CutSuffix(raw, []byte("/>")); closed && !isVoid(token.Name.Local) {
				name := open[1 : bytes.IndexAny(raw[1:], " \t\r\n/")+1]
				raw = []byte(string(open) + "></" + string(name) + ">")
			}
		case xml.EndElement:
			if inCode = false; isVoid(token.Name.Local) { // </br> would be a second break.
				raw = nil
			}
		case xml.CharData:
			if inCode {
				raw = token
			} else if bytes.HasPrefix(raw, []byte("<![CDATA[")) {
				raw = []byte(html.EscapeString(string(token)))
			}
		}
		out = append(out, raw...)
	}
}

// closesItself is a quick look for an HTML element that ends in "/>" though it can have content.
// Without an XML declaration the file was likely served as HTML, so only those count that would
// take in the rest of the page.
func closesItself(text []byte) bool {
	declared := bytes.HasPrefix(bytes.TrimSpace(text), []byte("<?xml"))
	for {
		before, after, found := bytes.Cut(text, []byte("/>"))
		if !found {
			return false
		}
		name := before[bytes.LastIndexByte(before, '<')+1:]
		if end := bytes.IndexAny(name, " \t\r\n"); end >= 0 {
			name = name[:end]
		}
		switch known := atom.Lookup(name); known {
		case atom.Script, atom.Style, atom.Title, atom.Textarea, atom.Iframe, atom.Noscript:
			return true
		default:
			if declared && known != 0 && !isVoid(known.String()) {
				return true
			}
		}
		text = after
	}
}

func isVoid(name string) bool {
	switch name {
	case "area", "base", "br", "col", "embed", "frame", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr":
		return true
	}
	return false
}
