package selector

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
)

const (
	maxLength  = 100_000 // bytes in a selector
	maxNesting = 100     // lists within lists
)

// parser builds the syntax tree by recursive descent.
type parser struct {
	scanner
	pseudos       Pseudos
	nesting       int
	patternBytes  int
	inHas         bool
	extended      bool // met something that Chromium rejects
	splitCompound bool // met a comment inside a compound
}

func (p *parser) parse() (List, error) {
	if len(p.source) > maxLength {
		return nil, fmt.Errorf("%w: it has %d bytes and the limit is %d; shorten it", ErrTooCostly, len(p.source), maxLength)
	}
	list, err := p.list(false)
	if err == nil && !p.done() {
		err = p.expected("a combinator, a comma or the end", escapeHint(p.peek(0)))
	}
	if syntax, ok := errors.AsType[*SyntaxError](err); ok && looksLikeXPath(p.source) {
		syntax.Hint = `this looks like XPath; in CSS, //div[@class="a"]/p is div.a > p`
	}
	return list, err
}

func escapeHint(c byte) string {
	if !strings.ContainsRune("/%!@(", rune(c)) {
		return ""
	}
	return fmt.Sprintf(`if it is part of a name, write \%c`, c)
}

// list reads selectors and commas. Relative selectors may start with a combinator.
func (p *parser) list(relative bool) (List, error) {
	if p.nesting > maxNesting {
		return nil, fmt.Errorf("%w: it nests more than %d deep; flatten it", ErrTooCostly, maxNesting)
	}
	p.nesting++
	defer func() { p.nesting-- }()
	var list List
	for {
		chain, err := p.complex(relative)
		if err != nil {
			return nil, err
		}
		list = append(list, chain)
		if !p.accept(",") {
			return list, nil
		}
	}
}

func (p *parser) complex(relative bool) (Complex, error) {
	p.skipSpace()
	start := p.pos
	combinator := p.combinator()
	if relative {
		combinator = cmp.Or(combinator, Descendant)
	} else if combinator != None {
		return nil, &SyntaxError{
			p.source, start, fmt.Sprintf("a selector cannot start with %q", combinator),
			fmt.Sprintf(`put an element before it, as in ":scope %c p"`, combinator),
		}
	}
	var chain Complex
	for {
		compound, err := p.compound()
		if err != nil {
			return nil, err
		}
		compound.Combinator = combinator
		chain = append(chain, compound)
		spaced := p.skipSpace()
		if combinator = p.combinator(); combinator != None {
			continue
		}
		if !spaced || p.done() || p.peek(0) == ',' || p.peek(0) == ')' {
			return chain, nil
		}
		combinator = Descendant
	}
}

func (p *parser) combinator() Combinator {
	c := Combinator(p.peek(0))
	if c != Child && c != NextSibling && c != LaterSibling {
		return None
	}
	p.pos++
	p.skipSpace()
	return c
}

func (p *parser) compound() (Compound, error) {
	var parts []Simple
	universal := p.accept("*")
	if !universal && p.atIdent() {
		parts = append(parts, Simple{Kind: Type, Name: lowerASCII(p.name())})
	}
	for end := p.pos; p.atSimple(); end = p.pos {
		start := p.pos
		p.splitCompound = p.splitCompound || start > end
		part, err := p.simple(parts)
		if err != nil {
			return Compound{}, err
		}
		part.source = p.source[start:p.pos]
		parts = append(parts, part)
		if strings.HasPrefix(part.Name, "only-") && part.Kind == Nth {
			part.FromEnd = true
			parts = append(parts, part)
		}
	}
	if !universal && len(parts) == 0 {
		return Compound{}, p.expected("a tag, .class, #id, [attribute] or :pseudo-class", "")
	}
	tests := make([]*Simple, len(parts))
	for i := range parts {
		tests[i] = &parts[i]
	}
	slices.SortStableFunc(tests, func(a, b *Simple) int { return cmp.Compare(a.Kind, b.Kind) })
	return Compound{Parts: parts, tests: tests}, nil
}

// atSimple skips comments and reports whether another part of the compound follows.
func (p *parser) atSimple() bool {
	p.skipComments()
	return strings.IndexByte("#.[:|&", p.peek(0)) >= 0
}

// simple reads any part but a type. The parts before it serve the hints.
func (p *parser) simple(before []Simple) (Simple, error) {
	switch p.peek(0) {
	case '#':
		p.pos++
		p.extended = p.extended || !p.atIdent()
		if name := p.name(); name != "" {
			return Simple{Kind: ID, Name: name}, nil
		}
		return Simple{}, p.expected("an id", "")
	case '.':
		p.pos++
		if p.atIdent() {
			return Simple{Kind: Class, Name: p.name()}, nil
		}
		hint := ""
		if isDigit(p.peek(0)) {
			hint = `escape a leading digit as in .\32 xl, and a dot within a name as in .p-0\.5`
		}
		return Simple{}, p.expected("a class name", hint)
	case '[':
		return p.attribute()
	case '&':
		p.pos++
		return Simple{Kind: State, Name: "scope"}, nil
	case '|':
		return Simple{}, p.namespace()
	default:
		return p.pseudo(before)
	}
}

func (p *parser) namespace() error {
	if after := (scanner{p.source, p.pos + 1}); !after.atIdent() && after.peek(0) != '*' {
		return &SyntaxError{p.source, p.pos, "unexpected '|'", "separate alternatives with a comma"}
	}
	return &UnsupportedError{p.source, p.pos, "namespaces are not evaluated", "leave out the prefix and the bar"}
}

// caselessAttributes are those whose values HTML has selectors compare without case.
const caselessAttributes = `accept accept-charset align alink axis bgcolor charset checked clear
	codetype color compact declare defer dir direction disabled enctype face frame hreflang http-equiv
	lang language link media method multiple nohref noresize noshade nowrap readonly rel rev rules scope
	scrolling selected shape target text type valign valuetype vlink`

func (p *parser) attribute() (Simple, error) {
	start := p.pos
	p.pos++
	p.skipSpace()
	part := Simple{Kind: Attribute}
	if p.atIdent() {
		part.Name = lowerASCII(p.name())
	} else if p.peek(0) == '*' && p.peek(1) == '|' {
		p.pos++
	}
	if p.peek(0) == '|' && p.peek(1) != '=' {
		return part, p.namespace()
	}
	if part.Name == "" {
		return part, p.expected("an attribute name", `for a position use :nth-of-type(2), and within a class name write \[ and \]`)
	}
	p.skipSpace()
	if p.accept("]") {
		return part, nil
	}
	operators := []string{"=", "~=", "|=", "^=", "$=", "*=", "!=", "#="}
	i := slices.IndexFunc(operators, p.accept)
	if i < 0 {
		return part, p.expected("']' or an operator such as '='", "")
	}
	part.Operator = operators[i]
	if err := p.attributeValue(&part); err != nil {
		return part, err
	}
	if !p.accept("]") {
		return part, p.expected("']'", "put the value in quotes and close the bracket")
	}
	if part.Operator == "!=" || part.Operator == "#=" {
		return part, p.extension(&part, start)
	}
	part.lowered = lowerASCII(part.Value)
	part.caseless = part.Flag == 0 && hasWord(caselessAttributes, part.Name, false)
	return part, nil
}

func (p *parser) attributeValue(part *Simple) (err error) {
	p.skipSpace()
	if part.Operator == "#=" {
		return p.pattern(part)
	}
	if part.Value, err = p.text(); err != nil {
		return err
	}
	p.skipSpace()
	switch {
	case p.accept("i"):
		part.Flag = 'i'
	case p.accept("s"):
		part.Flag, p.extended = 's', true
	}
	p.skipSpace()
	return nil
}

// extension hands the part that began at start to cascadia, which defines its meaning.
func (p *parser) extension(part *Simple, start int) (err error) {
	p.extended = true
	if part.delegate, err = cascadia.Parse(p.source[start:p.pos]); err != nil {
		return &SyntaxError{p.source, start, err.Error(), ""}
	}
	return nil
}
