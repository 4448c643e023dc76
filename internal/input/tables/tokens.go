package tables

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cssleuth/cssleuth/internal/base/lazy"
)

// A token is a piece of SQL, in lower case and without the quotes of a name.
type token struct {
	text   string
	quoted bool
	// written is the token as the query has it, and end the offset after it.
	written string
	end     int
}

var tokenPattern = lazy.Regexp(`(?s)--[^\n]*|/\*.*?(?:\*/|$)|'(?:[^']|'')*'|"(?:[^"]|"")*"|` + "`[^`]*`" +
	`|\[[^\]]*\]|\d+\.\d*|[\w$[:^ascii:]]+|->>?|<>|!=|[<>=]=|\|\||\S`)

func tokenize(sql string) (tokens []token) {
	for _, at := range tokenPattern().FindAllStringIndex(sql, -1) {
		written := sql[at[0]:at[1]]
		switch text := strings.ToLower(written); {
		case strings.HasPrefix(text, "--"), strings.HasPrefix(text, "/*"):
		case len(text) > 1 && strings.ContainsAny(text[:1], "\"`["):
			tokens = append(tokens, token{strings.ReplaceAll(text[1:len(text)-1], `""`, `"`), true, written, at[1]})
		default:
			tokens = append(tokens, token{text, false, written, at[1]})
		}
	}
	return tokens
}

// is reports whether the token is one of some keywords or signs.
func (t token) is(words string) bool { return !t.quoted && among(words, t.text) }

func (t token) isNumber() bool {
	return !t.quoted && t.text != "" && unicode.IsDigit(rune(t.text[0]))
}

func (t token) isString() bool { return !t.quoted && len(t.text) > 1 && t.text[0] == '\'' }

func (t token) isWord() bool {
	return t.quoted || t.text != "" && !t.isNumber() && isWordRune(rune(t.text[0]))
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func mentions(query []token, name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(query, func(t token) bool { return t.text == name })
}

// A use is what a query does with a column, as far as that matters if it holds text.
type use int

const (
	converted  use = 1 << iota // by number or iso_date
	ordered                    // sorted, or compared by size
	calculated                 // with arithmetic, or compared with a number
	dated                      // by SQLite's date functions, which know only ISO 8601
)

// A scope is what stands in one pair of brackets.
type scope struct {
	use    use
	clause string
	// exempt is true in a function whose result does not depend on the form of a text.
	exempt bool
	// keepsText is true in a function such as replace, and holdsColumn once the column is met there.
	keepsText, holdsColumn bool
	// start is the place of the function's name, or of the bracket.
	start int
}

// A trace follows one column through a query.
type trace struct {
	query []token
	// names are the column's own and its aliases.
	names []string
	// redefined is true if a result of a calculation has taken the name.
	redefined bool
	// aliased is true if a text made from the column has taken it.
	aliased bool
	uses    use
}

// usesOf finds what a query does with a column, under its name or an alias. The
// results are the places, from 1, at which the statement returns the column as it is.
func usesOf(query []token, name string, results []string) use {
	t := &trace{query: query, names: []string{strings.ToLower(name)}}
	// An outer query stands before the inner one that gives an alias.
	for known := 0; known < len(t.names); {
		known = len(t.names)
		t.walk(results)
	}
	return t.uses
}

func (t *trace) at(i int) token { return tokenAt(t.query, i) }

// tokenAt returns an empty token beyond the ends of a query.
func tokenAt(query []token, i int) token {
	if i < 0 || i >= len(query) {
		return token{}
	}
	return query[i]
}

func (t *trace) walk(results []string) {
	scopes := []scope{{}}
	for i, here := range t.query {
		in := &scopes[len(scopes)-1]
		switch before := t.at(i - 1); {
		case here.is("("):
			scopes = append(scopes, in.inner(before, t.at(i+1), i))
		case here.is(")") && len(scopes) > 1:
			if scopes = scopes[:len(scopes)-1]; in.keepsText && in.holdsColumn {
				t.meet(&scopes[len(scopes)-1], in.start, i)
			}
		case here.is("select from where group having order limit"):
			in.clause = here.text
		case here.isNumber():
			if len(scopes) == 1 && in.clause == "order" && before.is("by ,") && slices.Contains(results, here.text) {
				t.uses |= ordered
			}
		case !here.isWord() || !slices.Contains(t.names, here.text) || t.at(i+1).is("( ."):
		case before.is("as )"):
			t.redefined = t.redefined || here.text == t.names[0] && t.at(i-2).is(")") && !t.aliased
		default:
			first := i
			for t.at(first - 1).is(".") {
				first -= 2
			}
			t.meet(in, first, i)
		}
	}
}

const (
	arithmetic = "+ - * / %"
	equality   = "= == <> != in"
	comparison = "< <= > >= between"
	keywords   = "from where group order limit having and or not is isnull notnull in like glob between then when else end " +
		"asc desc collate union except intersect join left inner cross on nulls"
)

// meet looks at what stands around the tokens from first to last, which give the column's text.
func (t *trace) meet(in *scope, first, last int) {
	before, after, other := t.at(first-1), t.at(last+1), t.at(last+2)
	if other.is("( -") {
		other = t.at(last + 3)
	}
	switch {
	case in.exempt:
		t.uses |= in.use
		return
	case after.is("collate is isnull notnull like glob"), after.is("not") && other.is("like glob null in"), after.is(equality) && !other.isNumber():
		return
	case before.is(arithmetic), after.is(arithmetic), after.is(equality), after.is(comparison) && other.isNumber():
		t.uses |= calculated
	case before.is(comparison), after.is(comparison), after.is("not") && other.is("between"):
		t.uses |= ordered
	case in.clause == "order" && (!t.redefined || first < last):
		t.uses |= ordered | in.use
	default:
		t.uses |= in.use
	}
	in.holdsColumn = true
	if after.is("as") {
		after = t.at(last + 2)
	}
	if in.clause == "select" && after.isWord() && !after.is(keywords) {
		if t.aliased = t.aliased || after.text == t.names[0]; !slices.Contains(t.names, after.text) {
			t.names = append(t.names, after.text)
		}
	}
}

// inner returns the scope that opens between two tokens.
func (s scope) inner(before, after token, place int) scope {
	in := scope{use: s.use, exempt: s.exempt, start: place - 1}
	switch {
	case after.is("select with"), before.is("over filter"):
		return scope{}
	case before.is("number iso_date"):
		return scope{use: converted, exempt: true}
	case s.exempt:
	case before.is("count length typeof instr json_extract json_array_length"):
		return scope{exempt: true}
	case before.is("date datetime strftime julianday unixepoch"):
		return scope{use: dated, exempt: true}
	case before.is("avg sum total round abs cast"):
		in.use |= calculated
	case before.is("min max"):
		in.use |= ordered
	case before.is("replace substr substring trim ltrim rtrim lower upper coalesce ifnull nullif iif"):
		return scope{keepsText: true, start: place - 1}
	case !before.isWord() || before.is("select where by and or not when then else having on"):
		return scope{keepsText: true, start: place}
	}
	return in
}
