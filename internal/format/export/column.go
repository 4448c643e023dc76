package export

import (
	"fmt"
	"strings"

	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/recipe"
)

// anyColumn returns a checked rule's selector without its count of columns, and whether it had one.
func anyColumn(rule recipe.Rule) (css string, counted bool) {
	parsed, _ := selector.Parse(rule.Selector)
	return parsed.AnyColumn(), parsed.CountsColumns()
}

// elements is the code for a rule's elements, given the target's code for a selector's.
func (s *script) elements(rule recipe.Rule, query func(css string) string) string {
	if rule.Column == "" {
		return query(rule.Selector)
	}
	css, _ := anyColumn(rule)
	return s.call([...]string{"inColumn", "in_column"}[s.language], query(css), s.quote(rule.Column))
}

// A tableMarkup has the XPath steps for the parts of one kind of table.
type tableMarkup struct {
	table, row, cell string
	// heading tests for a cell that is marked as a column's header.
	heading string
	// indexed is true where cells may state their column.
	indexed bool
}

func markupOf(css string) tableMarkup {
	for compound := range tree(css).Compounds() {
		for _, part := range compound.Parts {
			if part.Kind == selector.Attribute && (part.Name == "role" || part.Name == "aria-colindex") {
				return tableMarkup{
					table:   "*[self::table or @role='table' or @role='grid' or @role='treegrid']",
					row:     "*[self::tr or @role='row']",
					cell:    "*[self::td or self::th or contains(@role, 'cell') or contains(@role, 'header')]",
					heading: "self::th or @role='columnheader'",
					indexed: true,
				}
			}
		}
	}
	return tableMarkup{table: "table", row: "tr", cell: "*[self::td or self::th]", heading: "self::th"}
}

// inColumn locates a rule's elements by the header in their table's first row. Where that row
// does not name the column and is not plainly the whole header, the selector's count stands.
func inColumn(rule recipe.Rule, locate func(css string) string) string {
	if rule.Column == "" {
		return locate(rule.Selector)
	}
	css, counted := anyColumn(rule)
	m, named := markupOf(rule.Selector), isHeaded(rule.Column)
	firstRow := "ancestor::" + m.table + "[1]/descendant::" + m.row + "[1]"
	headers := firstRow + "/" + m.cell
	header := headers + "[" + named + "]"

	aligned := width("preceding-sibling::"+m.cell) + " = " + width(header+"/preceding-sibling::"+m.cell)
	// A short row under a cell that spans rows may be shifted.
	aligned += " and (" + width("../"+m.cell) + " >= " + width(headers) + " or not(../preceding-sibling::*/*[@rowspan > 1 or @rowspan = 0 or @aria-rowspan > 1]))"
	if m.indexed {
		aligned = fmt.Sprintf("(@aria-colindex = %s/@aria-colindex or not(@aria-colindex and %[1]s/@aria-colindex) and %s)", header, aligned)
	}
	isData := fmt.Sprintf("not(../parent::thead or %s) and not(@colspan > 1 and not(@colspan = %s/@colspan))", named, header)
	path := fmt.Sprintf("(%s)[ancestor-or-self::%s[count(%s) = 1 and %s and %s]]", locate(css), m.cell, header, aligned, isData)
	if !counted {
		return path
	}
	isPlain := "(parent::thead or *[" + m.heading + "][2]) and not(*[@colspan > 1 or @rowspan > 1 or @aria-colspan > 1])"
	return fmt.Sprintf("(%s | (%s)[not(%s[%s or *[%s]])])", path, locate(rule.Selector), firstRow, isPlain, named)
}

// width counts the columns that cells take.
func width(cells string) string {
	return fmt.Sprintf("count(%s[not(@colspan > 1)]) + sum(%[1]s/@colspan[. > 1])", cells)
}

// isHeaded tests a cell for a header's words, in any case and spacing. Beside an icon or
// a note on the order, they may be one of its texts.
func isHeaded(name string) string {
	const signs = "\u00a0 ▲▼△▽▴▾▵▿↑↓↕⇅⬆⬇"
	const extra = "@aria-sort or .//*[self::svg or self::select or @aria-hidden or @hidden or " +
		"contains(@class, 'icon') or contains(@class, 'symbols') or contains(@class, 'sort') or contains(@class, 'sr-only') or contains(@class, 'hidden')]"
	want := strings.ToLower(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(signs+xmlSpace, r) }), ""))
	same := lowered("translate(normalize-space(.), '"+signs+"', '')", want) + "=" + xpathString(want)
	return same + " or .//text()[" + same + "] and (" + extra + ")"
}

// columnNotice says how XPath finds a field's column.
func columnNotice(f recipe.Field) string {
	otherwise := "gives no values"
	if _, counted := anyColumn(f.Rule); counted {
		otherwise = "keeps the learned position, and gives another column's values if that moves"
	}
	return fmt.Sprintf("field %q: XPath looks for the header %q in the table's first row. Where the header has several rows or is a table "+
		"of its own, or a header of td lacks it, XPath %s. It skips cells that span columns, and rows that a cell spans into", f.Name, f.Column, otherwise)
}
