package extract

import (
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/typed"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// readTypes fills Typed and TypedRecords. A value that cannot be read makes the page suspect.
func (e *Result) readTypes(r *recipe.Recipe, p *page.Page) {
	for _, field := range r.Fields {
		if field.Type == "" {
			continue
		}
		column := Column(field, p, e.Matches[field.Name])
		column.Texts = e.Fields[field.Name]
		reader := column.Reader()
		values, doubt := reader.Values()
		e.setTyped(field.Name, values)
		for i, record := range e.Records {
			if e.TypedRecords[i][field.Name] = nil; record[field.Name] != nil {
				e.TypedRecords[i][field.Name] = reader.Value(*record[field.Name])
			}
		}
		if doubt != "" {
			e.Notices = append(e.Notices, fmt.Sprintf("field %q %s", field.Name, doubt))
			if e.Status == OK {
				e.Status = Suspect
			}
		}
	}
}

func (e *Result) setTyped(field string, values []any) {
	if e.Typed == nil {
		e.Typed = map[string][]any{}
	}
	if e.Typed[field] = values; e.Records != nil && e.TypedRecords == nil {
		e.TypedRecords = make([]map[string]any, len(e.Records))
		for i := range e.TypedRecords {
			e.TypedRecords[i] = map[string]any{}
		}
	}
}

// Column returns a field's matches as texts to read by its type.
func Column(field recipe.Field, p *page.Page, matches []recipe.Match) typed.Column {
	attribute := strings.ToLower(field.Attribute)
	column := typed.Column{
		Type: field.Type, Format: field.Format, Texts: recipe.Values(matches),
		Data: field.JSON != "" || attribute == "content" || attribute == "value" || strings.HasPrefix(attribute, "data-"),
	}
	if len(matches) > 0 {
		column.Language = languageAt(p, matches[0].Node)
	}
	return column
}

// languageAt returns the language that is declared for an element, or else for its page.
func languageAt(p *page.Page, n *html.Node) string {
	for ; n != nil; n = n.Parent {
		if declared := cmp.Or(page.Attr(n, "lang"), page.Attr(n, "xml:lang")); declared != "" {
			return strings.TrimSpace(declared)
		}
	}
	declaring, _ := p.Select(`html[lang], meta[http-equiv="content-language" i]`) // the selector is valid
	if len(declaring) == 0 {
		return ""
	}
	return strings.TrimSpace(cmp.Or(page.Attr(declaring[0], "lang"), page.Attr(declaring[0], "content")))
}
