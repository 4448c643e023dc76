package selector

import (
	"fmt"
	"strings"
)

func (p *parser) pseudo(before []Simple) (Simple, error) {
	start := p.pos
	p.pos++
	element := p.accept(":")
	written := p.name()
	part := Simple{Name: lowerASCII(written)}
	if written == "" {
		return part, p.expected("a pseudo-class", `if the colon is part of a name, write \:`)
	}
	if element || hasWord("before after first-line first-letter", part.Name, false) {
		return part, p.pseudoElement(part.Name, start)
	}
	if p.pseudos[part.Name] != nil {
		return p.custom(part, start)
	}
	switch part.Name {
	case "root", "scope", "empty", "link", "any-link", "checked", "disabled", "enabled", "required", "optional":
		part.Kind = State
		return part, nil
	case "input":
		part.Kind = State
		return part, p.extension(&part, start)
	case "first-child", "last-child", "only-child", "first-of-type", "last-of-type", "only-of-type":
		part.Kind, part.B = Nth, 1
	case "nth-child", "nth-last-child", "nth-of-type", "nth-last-of-type":
		part.Kind = Nth
	case "is", "where":
		part.Kind = Is
	case "not":
		part.Kind = Not
	case "has", "haschild":
		part.Kind = Has
	case "lang":
		part.Kind = Lang
	case "contains", "containsown":
		part.Kind = Contains
	case "matches", "matchesown":
		part.Kind = Matches
	default:
		return part, p.unknownPseudo(written, start, before)
	}
	part.FromEnd = strings.Contains(part.Name, "last-")
	part.OfType = strings.HasSuffix(part.Name, "-of-type")
	part.Own = strings.HasSuffix(part.Name, "own")
	if part.B == 1 { // the name gives the position, so no arguments follow
		return part, nil
	}
	if !p.accept("(") {
		return part, p.expected("'(' after :"+part.Name, "")
	}
	p.skipSpace()
	if err := p.arguments(&part); err != nil {
		return part, err
	}
	p.skipSpace()
	if !p.accept(")") {
		hint := ""
		if part.Kind == Contains && !p.done() {
			hint = "put the text in quotes"
		}
		return part, p.expected("')'", hint)
	}
	if part.Kind == Matches {
		return part, p.extension(&part, start)
	}
	return part, nil
}

func (p *parser) arguments(part *Simple) (err error) {
	switch part.Kind {
	case Nth:
		return p.nth(part)
	case Has:
		return p.has(part)
	case Matches:
		return p.pattern(part)
	case Lang:
		return p.lang(part)
	case Contains:
		p.extended = true
		part.Value, err = p.text()
		part.lowered = strings.ToLower(part.Value)
	default:
		if part.Kind == Not || p.peek(0) != ')' { // an empty :is() is valid
			part.Args, err = p.list(false)
		}
	}
	return err
}

func (p *parser) nth(part *Simple) (err error) {
	var ok bool
	if part.A, part.B, ok = p.formula(); !ok {
		return p.expected("a position", "write one such as 2, odd or 3n+1")
	}
	if p.skipSpace() && !part.OfType && !isNameByte(p.peek(len("of"))) && p.accept("of") {
		p.extended = p.extended || !strings.HasSuffix(p.source[:p.pos], "of") // Chromium wants lower case
		part.Args, err = p.list(false)
	}
	return err
}

func (p *parser) has(part *Simple) (err error) {
	nested := p.inHas
	p.inHas = true
	part.Args, err = p.list(part.Name == "has")
	p.inHas = nested
	p.extended = p.extended || nested || part.Name == "haschild"
	if part.Name == "haschild" {
		// :haschild(a b) is :has(> :is(a b)), for a may lie anywhere above the child.
		is := []Simple{{Kind: Is, Name: "is", Args: part.Args}}
		part.Args = List{{{Combinator: Child, Parts: is, tests: []*Simple{&is[0]}}}}
	}
	return err
}

func (p *parser) lang(part *Simple) error {
	start := p.pos
	if p.atIdent() {
		part.Value = p.name()
		p.skipSpace()
	}
	if p.atString() || p.peek(0) == ',' {
		return &UnsupportedError{p.source, start, ":lang takes one unquoted language", "write :lang(en) or :is(:lang(en), :lang(de))"}
	}
	if part.Value == "" {
		return p.expected("a language such as en", "")
	}
	return nil
}

func (p *parser) pseudoElement(name string, start int) error {
	if name == "text" || name == "attr" {
		return &SyntaxError{
			p.source, start, "::" + name + " is Scrapy's, not CSS",
			"leave it out: a selector finds the element, whose text or attribute is read afterwards",
		}
	}
	return &UnsupportedError{p.source, start, "a pseudo-element is not an element of the page", "leave it out to select the element itself"}
}

func (p *parser) unknownPseudo(written string, start int, before []Simple) error {
	name := lowerASCII(written)
	var hints []string
	if hint := foreignHint(name); hint != "" {
		hints = append(hints, hint)
	}
	if len(before) > 0 && before[len(before)-1].Kind <= Class {
		last := before[len(before)-1]
		sigil := map[Kind]string{ID: "#", Class: "."}[last.Kind]
		if len(hints) == 0 || last.Kind == Class {
			hints = append(hints, "if the colon is part of the name, write "+sigil+Ident(last.Name+":"+written))
		}
	}
	if needsBrowser(name) {
		return &UnsupportedError{p.source, start, ":" + Ident(name) + " depends on the state of a live page", "leave it out, or test a class or an attribute"}
	}
	return &SyntaxError{p.source, start, fmt.Sprintf("unknown pseudo-class :%.60s", Ident(written)), strings.Join(hints, "; ")}
}
