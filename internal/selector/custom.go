package selector

import "golang.org/x/net/html"

// A Test is what a pseudo-class of another dialect asks of an element.
type Test func(*html.Node) bool

// Match implements cascadia.Matcher.
func (t Test) Match(n *html.Node) bool { return t(n) }

// Pseudos has the pseudo-classes that a dialect adds or redefines, by name. Each makes
// its test from the texts in its brackets.
type Pseudos map[string]func(args []string) (Test, error)

// ParseWith is [Parse] for a dialect of CSS.
func ParseWith(css string, pseudos Pseudos) (*Selector, error) {
	p := parser{scanner: scanner{source: css}, pseudos: pseudos}
	list, err := p.parse()
	if err != nil {
		return nil, err
	}
	return &Selector{source: css, list: list, extended: p.extended, splitCompound: p.splitCompound, cost: costOf(list)}, nil
}

// custom reads the rest of one of p.pseudos, which began at start.
func (p *parser) custom(part Simple, start int) (Simple, error) {
	var args []string
	if p.accept("(") {
		for more := true; more; more = p.accept(",") {
			p.skipSpace()
			text, err := p.text()
			if err != nil {
				return part, err
			}
			args = append(args, text)
			p.skipSpace()
		}
		if !p.accept(")") {
			return part, p.expected("')'", "put the text in quotes")
		}
	}
	test, err := p.pseudos[part.Name](args)
	if err != nil {
		return part, &SyntaxError{p.source, start, ":" + part.Name + " " + err.Error(), ""}
	}
	part.Kind, part.delegate, p.extended = Matches, test, true
	return part, nil
}
