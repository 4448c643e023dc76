package selector

import (
	"iter"

	"github.com/andybalholm/cascadia"
)

// List is a comma-separated list of selectors, any of which may match.
type List []Complex

// Complex is a chain of compounds, from left to right: "ul.menu > li a".
type Complex []Compound

// Compound is a set of tests on one element: "a.next[href]".
type Compound struct {
	// Combinator relates the element to the previous compound's. The first
	// compound has None, except in :has, where it relates to the tested element.
	Combinator Combinator
	// Parts is in source order, and empty for "*".
	Parts []Simple

	tests []*Simple // Parts, cheapest first
}

// Combinator is the relation between two compounds, as its CSS character.
type Combinator byte

// The combinators.
const (
	None         Combinator = 0
	Descendant   Combinator = ' '
	Child        Combinator = '>'
	NextSibling  Combinator = '+'
	LaterSibling Combinator = '~'
)

// Kind says what a [Simple] tests, and so which of its fields are set.
type Kind uint8

// The kinds, in rising order of cost. A pseudo-class has its lower-case name,
// without the colon, in Name.
const (
	Type      Kind = iota // Name, in lower case
	ID                    // Name
	Class                 // Name
	Attribute             // Name in lower case, Operator, Value, Flag
	State                 // a pseudo-class without arguments, such as :empty, :checked or :scope
	Lang                  // Value
	Nth                   // A, B, FromEnd, OfType, and Args for "of S"; also :first-child and its kin
	Is                    // Args; :is and :where
	Not                   // Args
	Has                   // Args, which are relative; :has and :haschild
	Contains              // Value, Own
	Matches               // Value is a regular expression; Own
)

// Simple is one test. Names and values are unescaped. :only-child and
// :only-of-type appear as two parts, the first and the last.
type Simple struct {
	Kind     Kind
	Name     string
	Operator string // "" for presence, or one of = ~= |= ^= $= *= != #=
	Value    string
	Flag     byte // an attribute's 'i' or 's', or 0
	A, B     int  // positions An+B, counted from 1
	FromEnd  bool
	OfType   bool
	Own      bool // reads only the element's own text nodes
	Args     List

	source   string           // as written
	lowered  string           // Value, for comparing without case
	caseless bool             // HTML compares this attribute's values without case
	delegate cascadia.Matcher // set where cascadia does the test
	pattern  *pattern
}

// Compounds yields every compound at any nesting, each before those it encloses.
func (l List) Compounds() iter.Seq[*Compound] {
	return func(yield func(*Compound) bool) { l.walk(yield) }
}

func (l List) walk(yield func(*Compound) bool) bool {
	for _, chain := range l {
		for i := range chain {
			if !yield(&chain[i]) {
				return false
			}
			for j := range chain[i].Parts {
				if !chain[i].Parts[j].Args.walk(yield) {
					return false
				}
			}
		}
	}
	return true
}
