package selector

import (
	"fmt"

	"golang.org/x/net/html"
)

// Costs are pessimistic guesses in nanoseconds. They are constants, so that a
// selector and a page get the same verdict on every machine.
const (
	budget = 800_000_000

	testCost        = 15  // one simple test on one element
	memoCost        = 700 // remembering an answer for one element
	attributeCost   = 2   // scanning a byte of an attribute
	textCost        = 10  // lower-casing and searching a byte of text
	patternStepCost = 15  // one step of a regular expression on one byte

	// Selectors up to these costs, about ten compounds, run on a page of any
	// size, for their time is proportional to that of parsing it.
	ordinaryPerElement = 8000
	ordinaryPerByte    = 8 * textCost
)

// cost bounds the work of matching a selector, per unit of page.
type cost struct {
	perElement, perAttributeByte, perTextByte int64
	patterns                                  []guardedPattern
}

// guardedPattern is a regular expression, which reads an element's whole text
// but runs only where the compound's cheap tests pass.
type guardedPattern struct {
	guards []*Simple
	part   *Simple
}

func costOf(list List) cost {
	var c cost
	for compound := range list.Compounds() {
		c.perElement += testCost
		if compound.Combinator != None {
			c.perElement += memoCost
		}
		var guards []*Simple
		for _, part := range compound.tests {
			c.perElement += testCost
			switch part.Kind {
			case Class, Attribute:
				c.perAttributeByte += attributeCost
			case State, Lang, Nth:
				c.perElement += memoCost
			case Contains:
				c.perElement += memoCost + int64(len(part.Value))
				c.perTextByte += textCost
			}
			if part.pattern != nil {
				c.patterns = append(c.patterns, guardedPattern{guards, part})
			} else if part.Kind <= Class {
				guards = append(guards, part)
			}
		}
	}
	return c
}

// check refuses a selector that may exceed the budget on m's page.
func (c *cost) check(m *matcher) error {
	if c.patterns == nil && c.perElement <= ordinaryPerElement && c.perAttributeByte+c.perTextByte <= ordinaryPerByte {
		return nil
	}
	left := int64(budget)
	if c.charge(m, top(m.root), &left); left < 0 {
		return fmt.Errorf("%w for a page of this size; use fewer parts, and put a tag or class before any :matches", ErrTooCostly)
	}
	return nil
}

// charge takes the cost of n's subtree from left, stopping once that is spent.
// It returns the work of reading the subtree's text, in bytes and nodes.
func (c *cost) charge(m *matcher, n *html.Node, left *int64) (text int64) {
	if n.Type == html.TextNode {
		*left -= int64(len(n.Data)+1) * c.perTextByte
		return int64(len(n.Data))
	}
	var ownText, attributes int64
	for child := n.FirstChild; child != nil && *left >= 0; child = child.NextSibling {
		size := c.charge(m, child, left) + 1
		text += size
		if child.Type == html.TextNode {
			ownText += size
		}
	}
	for _, a := range n.Attr {
		attributes += int64(len(a.Val) + 1)
	}
	*left -= c.perElement + attributes*c.perAttributeByte
	for _, p := range c.patterns {
		if *left < 0 || n.Type != html.ElementNode || !m.all(p.guards, n) {
			continue
		}
		read := text
		if p.part.Kind == Attribute {
			read = int64(len(attribute(n, p.part.Name)))
		} else if p.part.Own {
			read = ownText
		}
		*left -= (read + 1) * int64(p.part.pattern.size) * patternStepCost
	}
	return text
}
