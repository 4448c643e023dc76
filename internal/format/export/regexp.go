package export

import (
	"fmt"
	"regexp/syntax"
	"strings"
	"unicode"
)

// pattern rewrites a valid Go regular expression. The languages disagree on what
// \d, \s, $, the dot and case mean, so all of these are spelled out.
func (l language) pattern(source string) string {
	tree, _ := syntax.Parse(source, syntax.Perl)
	return l.term(tree)
}

// patternLiteral is the pattern as code. It holds no bare quote or slash.
func (l language) patternLiteral(source string) string {
	if l == python {
		return `r"` + l.pattern(source) + `"`
	}
	return "/" + l.pattern(source) + "/u"
}

func (l language) term(re *syntax.Regexp) string {
	var parts []string
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			parts = append(parts, l.letter(r, re.Flags&syntax.FoldCase != 0))
		}
		return strings.Join(parts, "")
	case syntax.OpCharClass:
		return l.class(re.Rune)
	case syntax.OpCapture:
		return "(" + l.alternatives(re.Sub[0]) + ")"
	case syntax.OpAlternate:
		return "(?:" + l.alternatives(re) + ")"
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			parts = append(parts, l.term(sub))
		}
		return strings.Join(parts, "")
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		return l.repeat(re)
	}
	return map[syntax.Op][2]string{
		syntax.OpNoMatch:        {`(?!)`, `(?!)`},
		syntax.OpEmptyMatch:     {`(?:)`, `(?:)`},
		syntax.OpAnyCharNotNL:   {`[^\n]`, `.`},
		syntax.OpAnyChar:        {`[\s\S]`, `[\s\S]`},
		syntax.OpBeginLine:      {`(?<![^\n])`, `(?m:^)`},
		syntax.OpEndLine:        {`(?![^\n])`, `(?m:$)`},
		syntax.OpBeginText:      {`^`, `^`},
		syntax.OpEndText:        {`$`, `\Z`},
		syntax.OpWordBoundary:   {`\b`, `(?a:\b)`},
		syntax.OpNoWordBoundary: {`\B`, `(?a:\B)`},
	}[re.Op][l]
}

func (l language) alternatives(re *syntax.Regexp) string {
	if re.Op != syntax.OpAlternate {
		return l.term(re)
	}
	parts := make([]string, len(re.Sub))
	for i, sub := range re.Sub {
		parts[i] = l.term(sub)
	}
	return strings.Join(parts, "|")
}

func (l language) repeat(re *syntax.Regexp) string {
	sub := re.Sub[0]
	code := l.term(sub)
	switch sub.Op {
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpCapture, syntax.OpAlternate:
	default:
		if sub.Op != syntax.OpLiteral || len(sub.Rune) > 1 {
			code = "(?:" + code + ")"
		}
	}
	switch {
	case re.Op != syntax.OpRepeat:
		code += map[syntax.Op]string{syntax.OpStar: "*", syntax.OpPlus: "+", syntax.OpQuest: "?"}[re.Op]
	case re.Max < 0:
		code += fmt.Sprintf("{%d,}", re.Min)
	case re.Max == re.Min:
		code += fmt.Sprintf("{%d}", re.Min)
	default:
		code += fmt.Sprintf("{%d,%d}", re.Min, re.Max)
	}
	if re.Flags&syntax.NonGreedy != 0 {
		code += "?"
	}
	return code
}

func (l language) letter(r rune, anyCase bool) string {
	code := l.character(r)
	if !anyCase || unicode.SimpleFold(r) == r {
		return code
	}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		code += l.character(other)
	}
	return "[" + code + "]"
}

// class takes the first and last character of each range.
func (l language) class(ranges []rune) string {
	if len(ranges) == 0 {
		return `[^\s\S]`
	}
	var b strings.Builder
	b.WriteByte('[')
	if last := len(ranges) - 1; last > 1 && ranges[0] == 0 && ranges[last] == unicode.MaxRune {
		b.WriteByte('^')
		between := make([]rune, 0, last)
		for i := 1; i < last; i += 2 {
			between = append(between, ranges[i]+1, ranges[i+1]-1)
		}
		ranges = between
	}
	member := func(r rune) string {
		if r == '-' {
			return `\-`
		}
		return l.character(r)
	}
	for i := 0; i < len(ranges); i += 2 {
		b.WriteString(member(ranges[i]))
		if ranges[i+1] > ranges[i]+1 {
			b.WriteByte('-')
		}
		if ranges[i+1] > ranges[i] {
			b.WriteString(member(ranges[i+1]))
		}
	}
	return b.String() + "]"
}

func (l language) character(r rune) string {
	switch {
	case strings.ContainsRune(`\^$.*+?()[]{}|/`, r):
		return `\` + string(r)
	case !unicode.IsPrint(r), r == '"', r == '<':
		return l.escape(r)
	}
	return string(r)
}
