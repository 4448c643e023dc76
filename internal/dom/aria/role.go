// Package aria gives elements their roles and accessible names, as Playwright's
// locators see them. It knows no style sheets, so it misses generated content.
package aria

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// Roles, each between spaces.
const (
	controlRoles = " button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider spinbutton switch tab textbox treeitem "
	knownRoles   = controlRoles + "alert alertdialog application article banner blockquote caption cell code columnheader complementary contentinfo " +
		"definition deletion dialog directory document emphasis feed figure form generic grid gridcell group heading img insertion list listitem " +
		"log main mark marquee math menu menubar meter navigation none note paragraph presentation progressbar radiogroup region row rowgroup " +
		"rowheader scrollbar search separator status strong subscript superscript table tablist tabpanel term time timer toolbar tooltip tree treegrid "
	// tagRoles has the roles that a tag alone decides.
	tagRoles = " article:article aside:complementary blockquote:blockquote button:button caption:caption code:code datalist:listbox dd:definition " +
		"del:deletion details:group dfn:term dialog:dialog dt:term em:emphasis fieldset:group figure:figure h1:heading h2:heading h3:heading " +
		"h4:heading h5:heading h6:heading hr:separator html:document ins:insertion li:listitem main:main mark:mark math:math menu:list meter:meter " +
		"nav:navigation ol:list optgroup:group option:option output:status p:paragraph progress:progressbar search:search strong:strong " +
		"sub:subscript sup:superscript svg:img table:table tbody:rowgroup textarea:textbox tfoot:rowgroup thead:rowgroup time:time tr:row ul:list "
)

func among(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

// Role returns an element's role, explicit or implicit, or "" if it has none.
func Role(n *html.Node) string {
	if n.Type != html.ElementNode {
		return ""
	}
	for role := range strings.FieldsSeq(node.Attr(n, "role")) {
		switch {
		case role == "none" || role == "presentation":
			// What can take the focus keeps its role.
			if implicit := implicitRole(n); among(controlRoles, implicit) || node.HasAttr(n, "tabindex") || isLabelled(n) {
				return implicit
			}
			return ""
		case among(knownRoles, role):
			return role
		}
	}
	return implicitRole(n)
}

func isLabelled(n *html.Node) bool {
	return node.HasAttr(n, "aria-label") || node.HasAttr(n, "aria-labelledby")
}

func implicitRole(n *html.Node) string {
	when := func(holds bool, role string) string {
		if holds {
			return role
		}
		return ""
	}
	switch n.DataAtom {
	case atom.A, atom.Area:
		return when(node.HasAttr(n, "href"), "link")
	case atom.Input:
		return inputRole(n)
	case atom.Select:
		size, _ := strconv.Atoi(node.Attr(n, "size"))
		return cmp.Or(when(size > 1 || node.HasAttr(n, "multiple"), "listbox"), "combobox")
	case atom.Img:
		return when(!node.HasAttr(n, "alt") || node.Attr(n, "alt")+node.Attr(n, "title") != "" || isLabelled(n), "img")
	case atom.Form:
		return when(isLabelled(n), "form")
	case atom.Section:
		return when(isLabelled(n), "region")
	case atom.Header:
		return when(!isSectioned(n), "banner")
	case atom.Footer:
		return when(!isSectioned(n), "contentinfo")
	case atom.Td:
		return cmp.Or(when(inGrid(n), "gridcell"), "cell")
	case atom.Th:
		return cmp.Or(when(headsRow(n), "rowheader"), "columnheader")
	}
	_, rest, _ := strings.Cut(tagRoles, " "+n.Data+":")
	role, _, _ := strings.Cut(rest, " ")
	return role
}

func inputType(n *html.Node) string { return strings.ToLower(node.Attr(n, "type")) }

func inputRole(n *html.Node) string {
	switch kind := inputType(n); {
	case kind == "hidden":
		return ""
	case among(" button submit reset image file ", kind):
		return "button"
	case kind == "checkbox" || kind == "radio":
		return kind
	case kind == "number":
		return "spinbutton"
	case kind == "range":
		return "slider"
	case node.HasAttr(n, "list") && among(" text search email tel url ", cmp.Or(kind, "text")):
		return "combobox"
	case kind == "search":
		return "searchbox"
	}
	return "textbox"
}

func isSectioned(n *html.Node) bool {
	for up := range n.Ancestors() {
		if among(" article complementary main navigation region ", node.Attr(up, "role")) || among(" article aside main nav section ", up.Data) {
			return true
		}
	}
	return false
}

func inGrid(cell *html.Node) bool {
	for up := range cell.Ancestors() {
		if up.DataAtom == atom.Table {
			return among(" grid treegrid ", node.Attr(up, "role"))
		}
	}
	return false
}

func headsRow(th *html.Node) bool {
	if scope := node.Attr(th, "scope"); scope != "" || th.Parent == nil {
		return strings.HasPrefix(scope, "row")
	}
	for cell := range th.Parent.ChildNodes() {
		if cell.DataAtom == atom.Td && cell.FirstChild != nil {
			return true
		}
	}
	return false
}

// HasRowRole reports whether an element's role makes it one record among others.
func HasRowRole(n *html.Node) bool { return among(" row listitem article ", Role(n)) }

// IsControl reports whether an element is there to be clicked or typed in. Widget
// sets leave many without a role: a link with no address, or an item that takes the focus.
func IsControl(n *html.Node) bool {
	if n.Type != html.ElementNode {
		return false
	}
	role := Role(n)
	switch {
	case n.DataAtom == atom.Option || n.DataAtom == atom.Datalist:
		return false
	case among(controlRoles, role), n.DataAtom == atom.Summary, node.HasAttr(n, "onclick"):
		return true
	case n.DataAtom == atom.A: // but not a place to jump to
		return !node.HasAttr(n, "name") && n.FirstChild != nil || isLabelled(n) || node.HasAttr(n, "title")
	case node.HasAttr(n, "contenteditable"):
		return node.Attr(n, "contenteditable") != "false"
	case !node.HasAttr(n, "tabindex"):
		return false
	case role == "img":
		return true
	}
	// Panes take the focus too, to be scrolled.
	return node.Attr(n, "tabindex") == "0" && (role == "" || role == "listitem" || role == "columnheader") &&
		(isLabelled(n) || node.HasAttr(n, "title")) && len(node.Text(n)) <= longestCaption
}

const longestCaption = 60
