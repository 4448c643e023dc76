package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/internal/dom/dialect"
	"github.com/cssleuth/cssleuth/recipe"
)

const (
	wholeText    = "normalize-space(.)"
	imageAddress = "normalize-space((. | self::picture//img)/@data-src | (. | self::picture//img)[not(@data-src)]/@src[not(starts-with(., 'data:'))])"
	// controlValue reads no secret, as extract reads none.
	controlValue = "normalize-space(self::input[@checked or not(@type='checkbox' or @type='radio')]" +
		"[not(translate(@type, 'PASWORD', 'pasword')='password' or contains(@autocomplete, 'password') or contains(@autocomplete, 'one-time-code') or " +
		"contains(@autocomplete, 'cc-number') or contains(@autocomplete, 'cc-csc'))]/@value | self::textarea | self::select//option[@selected] | " +
		"self::select[not(.//option[@selected] or @multiple or @size > 1)]/descendant::option[not(@disabled)][1])"
)

// Expressions is a recipe in XPath 1.0.
type Expressions struct {
	// Rows locates the records, if the recipe has any.
	Rows   string       `json:"rows,omitempty"`
	Fields []Expression `json:"fields"`
}

// An Expression is a field in XPath 1.0, which cannot make a list of strings. So
// Value is evaluated on each of Nodes, and empty results are left out. With rows,
// Nodes is evaluated on each row, and the first value counts.
type Expression struct {
	Name  string `json:"name"`
	Nodes string `json:"nodes"`
	Value string `json:"value"`
}

func expressions(r *recipe.Recipe, gaps *gaps) (all *Expressions, notices []string) {
	x := locator{gaps: gaps}
	all = new(Expressions)
	if r.Rows != nil {
		gaps.place = "rows"
		all.Rows = x.oneLine(x.onPage(r.Rows.Selector))
		if r.Rows.Siblings {
			gaps.add("siblings: XPath 1.0 cannot stop at the next row; use another target")
		}
		notices = append(notices, "where rows nest, the outer one also gets the inner one's values, and a cell that spans rows counts only in the first")
	}
	var filled []string // tests for a row that holds a value
	for _, f := range r.Fields {
		gaps.enter(f)
		if r.Rows != nil && f.Heading {
			gaps.add("heading: XPath 1.0 cannot tell where a heading's section ends; use another target")
		}
		if r.Rows != nil && f.Join != "" {
			gaps.add("join: XPath 1.0 cannot join values; use another target")
		}
		if byPath(f.Selector) {
			e := x.pathExpression(f, r.Rows != nil)
			x.oneLine(e.Nodes + e.Value)
			all.Fields = append(all.Fields, e)
			continue
		}
		if dialect.Of(f.Selector) == dialect.Playwright {
			gaps.refuseLocator()
			continue
		}
		locate := x.onPage
		if r.Rows != nil && !f.Page {
			locate = func(css string) string { return "descendant-or-self::*[" + x.anyOf(tree(css)) + "]" }
		}
		nodes, value := inColumn(f.Rule, locate), x.value(f.Rule)
		notices = append(notices, fieldNotices(f)...)
		x.oneLine(nodes + value)
		all.Fields = append(all.Fields, Expression{f.Name, nodes, value})
		if r.Rows != nil && f.InRows() {
			filled = append(filled, nodes+"["+value+"]")
		}
	}
	if len(filled) > 0 {
		all.Rows = "(" + all.Rows + ")[" + strings.Join(filled, " or ") + "]"
	}
	if slices.ContainsFunc(r.Fields, func(f recipe.Field) bool {
		return f.Attribute == "" && f.Read != recipe.FollowingText && f.Read != recipe.Image && f.Read != recipe.Value
	}) {
		notices = append(notices, "where a match holds blocks, <br> or scripts, XPath adds no space between them and keeps the scripts' text")
	}
	if slices.ContainsFunc(r.Fields, func(f recipe.Field) bool { return f.Read == recipe.FollowingText }) {
		notices = append(notices, "XPath reads following text only up to a comment")
	}
	if slices.ContainsFunc(r.Fields, func(f recipe.Field) bool { return f.Unstruck }) {
		notices = append(notices, "XPath leaves out only the first struck part of a match, and sees no style sheets")
	}
	parser := "these assume a browser's tree: lxml also matches inside <template> and <noscript>"
	if needsTbody(r) {
		parser += ", and adds no tbody to a table"
	}
	notices = append(notices, parser)
	if r.Render {
		notices = append(notices, "evaluate these on the page after its scripts have run")
	}
	return all, append(notices, "XPath does not trim no-break spaces, or match them with a space in after or before")
}

// fieldNotices tell where XPath only comes near a field's rule.
func fieldNotices(f recipe.Field) (notices []string) {
	if f.Column != "" {
		notices = append(notices, columnNotice(f))
	}
	if difference := map[recipe.Reading]string{
		recipe.Image: "XPath reads @data-src or else @src, which may be a placeholder: it sees no other lazy address, srcset or background",
		recipe.Value: "XPath reads @value, a textarea's text or the first selected option, as the markup has them: " +
			"a ticked box gives its @value and not its label, and other elements give nothing",
	}[f.Read]; difference != "" {
		notices = append(notices, fmt.Sprintf("field %q: %s", f.Name, difference))
	}
	return notices
}

func (x locator) value(rule recipe.Rule) string {
	refuse := func(used bool, setting, ability string) {
		if used {
			x.gaps.add("%s: XPath 1.0 cannot %s; use another target", setting, ability)
		}
	}
	refuse(rule.Read == recipe.OwnText, "read: own-text", "join text nodes")
	refuse(rule.Read == recipe.Lines, "read: lines", "split a text")
	refuse(rule.Read == recipe.Checked, "read: checked", "tell a control's state")
	refuse(rule.Read == recipe.WidestImage, "read: widest-image", "choose among an image's addresses")
	refuse(rule.Cents != "", "cents", "put a mark into a text")
	refuse(rule.Omit != "", "omit", "leave out part of a text")
	refuse(rule.JSON != "", "json", "read JSON")
	refuse(rule.Absolute, "absolute", "resolve a link")
	refuse(rule.Pattern != "", "pattern", "run a regular expression")

	value := wholeText
	switch {
	case rule.Read == recipe.Image:
		value = imageAddress
	case rule.Read == recipe.Value:
		value = controlValue
	case rule.Attribute != "":
		value = "normalize-space(" + nameTest("@", strings.ToLower(rule.Attribute)) + ")"
	case rule.Read == recipe.FollowingText:
		value = "normalize-space(following-sibling::node()[self::* or self::text()][1]/self::text())"
	}
	if rule.Unstruck {
		value = unstruck(value, rule.Attribute == "")
	}
	if rule.After != "" {
		value = "substring-after(" + value + ", " + xpathString(rule.After) + ")"
	}
	if rule.Before != "" {
		// The second part is all of the text if the marker is absent, and else none of it.
		value = fmt.Sprintf("concat(substring-before(%s, %s), substring(%[1]s, 1 div not(contains(%[1]s, %[2]s))))", value, xpathString(rule.Before))
	}
	if rule.After != "" || rule.Before != "" {
		value = "normalize-space(" + value + ")"
	}
	return value
}

// oneLine refuses what could be printed only by escaping it.
func (x locator) oneLine(expression string) string {
	if terminal.Line(expression) != expression || strings.Contains(expression, "\t") {
		x.gaps.add("a text has a line break, tab or control character, and XPath 1.0 has no escapes; use another target")
	}
	return expression
}

// table has a line for the rows and each field, or a lone field's bare expression.
func (e *Expressions) table() string {
	if e.Rows == "" && len(e.Fields) == 1 && e.Fields[0].Value == wholeText {
		return e.Fields[0].Nodes + "\n"
	}
	var b strings.Builder
	if e.Rows != "" {
		fmt.Fprintf(&b, "(rows)\t%s\n", e.Rows)
	}
	for _, f := range e.Fields {
		fmt.Fprintf(&b, "%s\t%s\t%s\n", terminal.Line(f.Name), f.Nodes, f.Value)
	}
	return b.String()
}

// unstruck returns a value that is empty where its node is struck through. A text
// also loses its struck part.
func unstruck(value string, isText bool) string {
	const strikes = `*[self::del or self::s or self::strike or contains(@style, "line-through") or ` +
		`contains(concat(" ", @class, " "), " line-through ") or contains(@class, "text-decoration-line-through")]`
	if isText {
		value = "normalize-space(concat(substring-before(., .//" + strikes + "), substring-after(., .//" + strikes + ")))"
	}
	return "substring(" + value + ", 1 div not(ancestor-or-self::" + strikes + "))"
}
