package tables

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/cssleuth/cssleuth/internal/base/lazy"
)

// A filter compares an operand with a literal.
type filter struct {
	// first and last are the places of the operand in the query.
	first, last       int
	operator, literal token
}

func (f filter) value() string {
	return strings.ReplaceAll(f.literal.written[1:len(f.literal.written)-1], "''", "'")
}

const operators = equality + " " + comparison + " like glob"

func filtersOf(query []token) (filters []filter) {
	at := func(i int) token { return tokenAt(query, i) }
	for i, literal := range query {
		if !literal.isString() && !literal.isNumber() || at(i+1).is(arithmetic+" || collate") {
			continue
		}
		place := i - 1
		for at(place).is(",") && (at(place-1).isString() || at(place-1).isNumber()) {
			place -= 2
		}
		switch {
		case at(place).is("(") && at(place-1).is("in"):
			place--
		case place < i-1:
			continue
		case at(place).is("and") && at(place-2).is("between"):
			place -= 2
		}
		if last := place - 1; at(place).is(operators) {
			if at(last).is("not") {
				last--
			}
			filters = append(filters, filter{operandStart(query, last), last, at(place), literal})
		} else if at(i+1).is("= == <> != < <= > >=") && !at(i-1).is(arithmetic+" ||") {
			if last := operandEnd(query, i+2); !at(last + 1).is("collate ||") {
				filters = append(filters, filter{i + 2, last, at(i + 1), literal})
			}
		}
	}
	return filters
}

// partner returns the place of the bracket that closes, or with the step -1 opens, the one at i.
func partner(query []token, i, step int) int {
	for depth := 0; i >= 0 && i < len(query); i += step {
		if query[i].is("(") {
			depth++
		} else if query[i].is(")") {
			depth--
		}
		if depth == 0 {
			break
		}
	}
	return i
}

// operandStart returns where the name, call or bracket that ends at a place begins.
func operandStart(query []token, i int) int {
	if tokenAt(query, i).is(")") {
		if i = partner(query, i, -1); tokenAt(query, i-1).isWord() && !query[i-1].is(keywords+" select by case distinct") {
			i--
		}
	}
	for tokenAt(query, i-1).is(".") {
		i -= 2
	}
	return i
}

func operandEnd(query []token, i int) int {
	for tokenAt(query, i+1).is(".") {
		i += 2
	}
	if tokenAt(query, i).isWord() && tokenAt(query, i+1).is("(") {
		i++
	}
	return partner(query, i, 1)
}

// An origin is where an operand's values come from.
type origin struct {
	// function is the one that makes them, or a sign of arithmetic. Without it, they are a column's.
	function token
	columns  []columnName
	// direct is true for the column itself, for which SQLite reads '5' as 5 if it is declared a number.
	direct bool
}

// originOf looks through aliases, brackets and the functions that return one of their arguments.
func (g *textGuard) originOf(query []token, first, last, depth int) (o origin) {
	const deepest = 8
	at := func(i int) token { return tokenAt(query, i) }
	switch {
	case depth > deepest, at(first - 1).is("||"), at(last + 1).is("||"):
		return o
	case at(first - 1).is(arithmetic):
		return origin{function: at(first - 1)}
	case at(last + 1).is(arithmetic):
		return origin{function: at(last + 1)}
	case at(last).is(")") && !at(first).is("( min max coalesce ifnull nullif"):
		return origin{function: at(first)}
	case at(last).is(")"):
		inner := partner(query, last, -1) + 1
		for at(inner).is("select distinct") {
			inner++
		}
		if end := operandEnd(query, inner); at(end + 1).is(arithmetic + " ) , from") {
			o = g.originOf(query, inner, end, depth+1)
		}
		o.direct = o.direct && at(first).is("(")
		return o
	case !at(last).isWord():
		return o
	}
	name := at(last).text
	o = origin{direct: true, columns: slices.DeleteFunc(slices.Clone(g.columns), func(c columnName) bool {
		return strings.ToLower(c.name) != name || among("json_each json_tree", c.table) || strings.HasPrefix(c.table, "pragma_")
	})}
	// A column goes before an alias of its name, unless that is from an inner query.
	nested := slices.ContainsFunc(query[1:], func(t token) bool { return t.is("select") })
	for i, t := range query {
		if end := i - 1; t.text == name && at(end).is("as )") && (i < first || i > last) && (nested || len(o.columns) == 0) {
			if at(end).is("as") {
				end--
			}
			if start := operandStart(query, end); last < start || last > end {
				return g.originOf(query, start, end, depth+1)
			}
		}
	}
	return o
}

// checkFilters refuses a comparison that would miss rows for the way that its literal is written.
func (g *textGuard) checkFilters(query []token) error {
	const (
		numeric = arithmetic + " number avg sum total count round abs length julianday unixepoch"
		dating  = "iso_date date datetime"
	)
	// The checks are a help, for which a large table may not use up the time.
	hurried, cancel := context.WithTimeout(g.db.GetInterrupt(), timeLimit/4)
	defer cancel()
	defer g.db.SetInterrupt(g.db.SetInterrupt(hurried))
	for _, f := range filtersOf(query) {
		o, literal := g.originOf(query, f.first, f.last, 0), f.literal.written
		switch {
		case f.literal.isNumber():
			if o.function.is(dating+" strftime substr substring") && !f.operator.is("like glob") {
				return fmt.Errorf("%s() gives text, which SQLite does not compare with the number %s. Write '%[2]s' in quotes, or put number() around the text", o.function.text, literal)
			}
		case hasDigit(literal) && !f.operator.is("like glob") && (o.function.is(numeric) || g.missesNumbers(o, f)):
			return fmt.Errorf("the text %s is compared with a number, so the result would be wrong. Write a plain number, without quotes", literal)
		case o.function.is(dating) && kindOf("", f.value()) == otherDates:
			return fmt.Errorf("%s() gives dates such as '2024-03-02'. Write %s in that form", o.function.text, literal)
		case o.function.is("lower") && f.operator.is(equality) && literal != strings.ToLower(literal),
			o.function.is("upper") && f.operator.is(equality) && literal != strings.ToUpper(literal):
			return fmt.Errorf("%s() never gives %s. Write that in %[1]s case", o.function.text, literal)
		case o.direct && len(o.columns) == 1:
			if err := g.checkSpelling(o.columns[0], f, query); err != nil {
				return err
			}
		}
	}
	return nil
}

// missesNumbers reports whether a column holds numbers, and SQLite would not read the filter's text as one.
func (g *textGuard) missesNumbers(o origin, f filter) bool {
	return len(o.columns) > 0 && !slices.ContainsFunc(o.columns, func(c columnName) bool {
		const first = ` FROM %[2]s WHERE %[1]s IS NOT NULL LIMIT 1`
		return g.db.number(c.sql(`SELECT typeof(%[1]s) IN ('integer', 'real')`+first)) == 0 ||
			o.direct && plainNumber(strings.TrimSpace(f.value())) != nil && g.db.number(c.sql(`SELECT %[1]s > '-1e300'`+first)) == 1 ||
			f.operator.is(equality) && g.db.has(c, "= "+f.literal.written)
	})
}

func (db *conn) has(c columnName, condition string) bool {
	return db.number(c.sql(`SELECT 1 FROM %[2]s WHERE %[1]s %[3]s LIMIT 1`, condition)) == 1
}

var (
	// isoPart matches what only a date in ISO 8601 would fit, and yearFirst what few others would.
	isoPart   = lazy.Regexp(`^[%*]?\d{4}-|^[%*_?]+-\d\d-`)
	yearFirst = lazy.Regexp(`^\d{4}[%*]`)
	// wordOrSlash matches what a pattern for a date in ISO 8601 has no use for.
	wordOrSlash = lazy.Regexp(`\pL{3}|/`)
)

// checkSpelling refuses a text that the column has in another form: as a date, or in another case.
func (g *textGuard) checkSpelling(c columnName, f filter, query []token) error {
	value, literal, name := f.value(), f.literal.written, g.db.spelled(c.name)[0]
	texts, _ := g.db.sampleTexts(c) // Out of time, it has none.
	if len(texts) == 0 {
		return nil
	}
	condition := "= " + literal
	if f.operator.is("like glob") {
		condition = f.operator.text + " " + literal
	}
	switch p := profileOf(c.name, texts, decimalPoint); {
	case p.kind == otherDates && (isoPart().MatchString(value) || yearFirst().MatchString(value) && !g.db.has(c, condition)):
		return fmt.Errorf("%s holds dates as text, such as %s, which %s does not match. Write iso_date(%[1]s) in place of %[1]s", name, p.example(), literal)
	case p.kind == isoDates && (kindOf("", value) == otherDates || f.operator.is("like glob") && wordOrSlash().MatchString(value)) && !g.db.has(c, condition):
		return fmt.Errorf("%s holds dates such as %s. Write %s in that form", name, p.example(), literal)
	case !f.operator.is(equality) || g.db.has(c, condition):
		return nil
	case p.kind == isoDates && isoDate().MatchString(value) && g.db.has(c, "LIKE "+sqlite3.Quote(value+"%")):
		return fmt.Errorf("%s holds more than %s, as in %s. Write LIKE %s", name, literal, p.example(), quoted(value+"%"))
	}
	alike, _ := g.db.texts(c.sql(`SELECT DISTINCT %[1]s FROM %[2]s WHERE length(trim(%[1]s)) = length(trim(%[3]s))`, literal)) // Some are enough.
	for _, text := range alike {
		listed := slices.ContainsFunc(query, func(t token) bool { return t.written == quoted(text) })
		if text != value && !listed && strings.EqualFold(strings.TrimSpace(text), strings.TrimSpace(value)) {
			return fmt.Errorf("%s is never %s, since case and spaces count. Write %s", name, literal, quoted(text))
		}
	}
	return nil
}
