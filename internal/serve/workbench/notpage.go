package workbench

import (
	"encoding/csv"
	"encoding/json"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/page"
)

// otherThanPage says what a loaded answer is, or "" for a web page. Any text parses as HTML.
func otherThanPage(saved string) string {
	p, err := page.Parse([]byte(saved), page.Origin{})
	if err != nil {
		return ""
	}
	text, hasMarkup := bareText(p)
	if !hasMarkup && strings.TrimSpace(text) == "" {
		return "empty"
	}
	if !p.Rendered() { // Data may have markup in its values.
		_, text, _ = strings.Cut(saved, "\n")
	}
	switch text = strings.TrimSpace(text); {
	case hasMarkup && p.Rendered(), strings.HasPrefix(text, "<"):
		return ""
	case json.Valid([]byte(text)):
		return "JSON"
	case isCSV(text):
		return "CSV"
	case !hasMarkup && !p.Rendered():
		return "plain text"
	}
	return ""
}

// bareText returns the text of a page that has no more elements than a browser makes to show a text.
func bareText(p *page.Page) (text string, hasMarkup bool) {
	var all strings.Builder
	for n := range p.Root().Descendants() {
		switch {
		case n.Type == html.TextNode:
			all.WriteString(n.Data)
		case n.Type != html.ElementNode, n.Data == "html", n.Data == "head", n.Data == "body":
		case p.Rendered() && (n.Data == "meta" && page.Attr(n, "content") == "light dark" || n.Data == "meta" && page.Attr(n, "charset") != ""):
		case p.Rendered() && (n.Data == "pre" && n.PrevSibling == nil || page.Attr(n, "class") == "json-formatter-container"):
		default:
			return "", true
		}
	}
	return all.String(), false
}

func isCSV(text string) bool {
	header, _, _ := strings.Cut(text, "\n")
	for _, comma := range ",;\t" {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma = comma
		if rows, err := reader.ReadAll(); err == nil && len(rows) > 1 && len(rows[0]) > 1 && !strings.Contains(header, "<") {
			return true
		}
	}
	return false
}
