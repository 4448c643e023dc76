package export

import (
	"fmt"
	"regexp/syntax"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/selector"
)

// This file has the XPath conditions that compare an attribute or a text.

const xmlSpace = " \t\n\r"

func (x locator) attribute(part selector.Simple) string {
	value, want := nameTest("@", part.Name), part.Value
	switch part.Operator {
	case "":
		return value
	case "!=":
		return "not(" + value + "=" + xpathString(want) + ")"
	case "#=":
		return value + " and " + x.matches(value, want)
	}
	present := ""
	if part.Flag == 'i' || part.Flag == 0 && ignoresCase(part.Name) {
		want = strings.Map(lowerASCII, want)
		present = value + " and "
		value = lowered(value, strings.Map(onlyASCII, want))
	}
	literal := xpathString(want)
	switch {
	case part.Operator == "=":
		return present + value + "=" + literal
	case part.Operator == "|=":
		return fmt.Sprintf("%s(%s=%s or starts-with(%[2]s, %[4]s))", present, value, literal, xpathString(want+"-"))
	case want == "":
		return "false()"
	case part.Operator == "~=":
		return hasWord(value, want)
	case part.Operator == "^=":
		return "starts-with(" + value + ", " + literal + ")"
	case part.Operator == "$=":
		return fmt.Sprintf("substring(%s, string-length(%[1]s) - %d)=%s", value, utf8.RuneCountInString(want)-1, literal)
	}
	return "contains(" + value + ", " + literal + ")"
}

func onlyASCII(r rune) rune {
	if r > unicode.MaxASCII {
		return -1
	}
	return r
}

func lowerASCII(r rune) rune {
	if r > unicode.MaxASCII {
		return r
	}
	return unicode.ToLower(r)
}

// ignoresCase asks the matcher whether HTML compares an attribute without case.
func ignoresCase(name string) bool {
	root := &html.Node{Type: html.DocumentNode}
	root.AppendChild(&html.Node{Type: html.ElementNode, Data: "a", Attr: []html.Attribute{{Key: name, Val: "A"}}})
	probe, err := selector.Parse("[" + selector.Ident(name) + "=a]")
	if err != nil {
		return false
	}
	found, _ := probe.Select(root, false)
	return len(found) > 0
}

func hasWord(value, word string) string {
	if strings.ContainsAny(word, xmlSpace) {
		return "false()"
	}
	return "contains(concat(' ', normalize-space(" + value + "), ' '), " + xpathString(" "+word+" ") + ")"
}

// lowered puts in lower case those letters of a value that the wanted text has.
func lowered(value, want string) string {
	var from, to string
	for _, r := range want {
		if upper := unicode.ToUpper(r); upper != r && unicode.ToLower(upper) == r && !strings.ContainsRune(to, r) {
			from, to = from+string(upper), to+string(r)
		}
	}
	if from == "" {
		return value
	}
	return "translate(" + value + ", '" + from + "', '" + to + "')"
}

func (x locator) label(part selector.Simple) string {
	if part.Own {
		x.gaps.add(":%s joins text nodes, which XPath cannot; use :%s", part.Name, strings.TrimSuffix(part.Name, "own"))
		return ""
	}
	if part.Kind == selector.Matches {
		return x.matches(".", part.Value)
	}
	want := strings.ToLower(part.Value)
	return "contains(" + lowered(".", want) + ", " + xpathString(want) + ")"
}

func (x locator) matches(value, pattern string) string {
	label, whole := leadingLabel(pattern)
	collapsed := strings.Join(strings.FieldsFunc(label, func(r rune) bool { return strings.ContainsRune(xmlSpace, r) }), " ")
	test := "starts-with(normalize-space(" + value + "), " + xpathString(collapsed) + ")"
	if whole {
		test = "normalize-space(" + value + ")=" + xpathString(collapsed)
	}
	switch {
	case strings.ContainsAny(label, xmlSpace): // the spaces inside must be the same ones
		return test + " and contains(" + value + ", " + xpathString(label) + ")"
	case label != "":
		return test
	case x.regexps:
		return "re:test(string(" + value + "), " + xpathString(python.pattern(pattern)) + ")"
	}
	x.gaps.add(`the selector's regular expression %#q has no equal in CSS or XPath 1.0; use :contains, :matches(^\s*label\s*$) or export to scrapy`, pattern)
	x.gaps.advice = append(x.gaps.advice, fault.ExportTo.With("scrapy"))
	return ""
}

// leadingLabel recognises ^\s*label and ^\s*label\s*$, the patterns that discovery writes. Others have no label.
func leadingLabel(pattern string) (label string, whole bool) {
	inner, starts := strings.CutPrefix(pattern, `^\s*`)
	inner, whole = strings.CutSuffix(inner, `\s*$`)
	re, err := syntax.Parse(inner, syntax.Perl)
	if !starts || err != nil || re.Op != syntax.OpLiteral || re.Flags&syntax.FoldCase != 0 {
		return "", false
	}
	return string(re.Rune), whole
}
