package tables

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/ncruces/go-sqlite3"

	"github.com/cssleuth/cssleuth/internal/base/typed"
)

// A textGuard keeps a query from treating text as numbers. SQLite would not object:
// it takes '£9' for 0 and '1,204' for 1, and sorts '10' before '9'.
type textGuard struct {
	db    *conn
	doubt func(string)
	// columns are those that the query reads.
	columns []columnName
	// converted has the columns that the query gives to number or iso_date.
	converted []profile
}

// check refuses a statement whose result would be wrong for that reason.
func (g *textGuard) check(statement *sqlite3.Stmt, query []token) error {
	for _, c := range g.columns {
		var results []string
		for i := range statement.ColumnCount() {
			if statement.ColumnTableName(i) == c.table && statement.ColumnOriginName(i) == c.name {
				results = append(results, strconv.Itoa(i+1))
			}
		}
		uses := usesOf(query, c.name, results)
		if uses == 0 || among("json_each json_tree", c.table) || strings.HasPrefix(c.table, "pragma_") {
			continue
		}
		table, column := sqlite3.QuoteIdentifier(c.table), sqlite3.QuoteIdentifier(c.name)
		texts, err := g.db.sampleTexts(c)
		if err != nil {
			return err
		}
		g.checkCurrency(c, query)
		if len(texts) == 0 {
			continue
		}
		p, name := profileOf(c.name, texts, decimalPoint), g.db.spelled(c.name)[0]
		// In a column of numbers, a text such as '' counts as 0 and as greater than any of them.
		amongNumbers := uses&(ordered|calculated) != 0 && g.db.number(fmt.Sprintf(`SELECT 1 FROM %s WHERE typeof(%s) IN ('integer', 'real') LIMIT 1`, table, column)) > 0
		switch {
		case uses == converted, p.kind == isoDates, uses == dated && p.kind != otherDates:
		case p.kind == otherDates:
			return fmt.Errorf("%s holds dates as text, such as %s, which do not sort by time. Write iso_date(%[1]s) in place of %[1]s", name, p.example())
		case p.kind == versions && uses&calculated != 0:
			return fmt.Errorf("%s holds labels, such as %s, in which 1.10 is not 1.1. Compare it with a text in quotes, or if they are amounts write number(%[1]s)", name, p.example())
		case p.kind == versions:
			g.doubt(name + " holds labels such as versions, which were sorted as text, so 1.10 comes before 1.9")
		case uses&calculated != 0 && !amongNumbers && p.kind == words && !slices.ContainsFunc(texts, hasDigit):
			return fmt.Errorf("%s holds words, such as %s, and no numbers. Use another column, or count(%[1]s) to count them", name, p.example())
		case uses&calculated != 0 && p.kind != codes, p.kind == amounts, amongNumbers:
			return fmt.Errorf("%s holds text, such as %s, so the result would be wrong. Write number(%[1]s) in place of %[1]s", name, p.example())
		}
		if uses&converted != 0 {
			g.converted = append(g.converted, p)
			for _, doubt := range p.doubts {
				g.doubt(doubt)
			}
		}
	}
	return g.checkFilters(query)
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// sampleTexts returns the starts of a column's first texts.
func (db *conn) sampleTexts(c columnName) ([]string, error) {
	return db.texts(c.sql(`SELECT substr(%[1]s, 1, 200) FROM %[2]s WHERE typeof(%[1]s) = 'text' LIMIT 2000`))
}

// checkCurrency looks at the column that extract writes beside one of money.
func (g *textGuard) checkCurrency(c columnName, query []token) {
	currency := c.name + "_currency"
	if !mentions(query, currency) && g.db.number(fmt.Sprintf(`SELECT count(DISTINCT %s) FROM %s`, sqlite3.QuoteIdentifier(currency), sqlite3.QuoteIdentifier(c.table))) > 1 {
		g.doubt(fmt.Sprintf("%s is in several currencies, which a query did not tell apart by %s", c.name, currency))
	}
}

func (g *textGuard) addFunctions() error {
	add := func(name, kind string) error {
		return g.db.CreateFunction(name, 1, sqlite3.DETERMINISTIC|sqlite3.INNOCUOUS, func(ctx sqlite3.Context, args ...sqlite3.Value) {
			if args[0].Type() != sqlite3.TEXT {
				ctx.ResultValue(args[0])
				return
			}
			switch value := g.convert(name, kind, args[0].Text()).(type) {
			case float64:
				ctx.ResultFloat(value)
			case string:
				ctx.ResultText(value)
			}
		})
	}
	return errors.Join(add("number", typed.Number), add("iso_date", typed.Date))
}

// convert reads a text in the format of its column, which decides what 1.204 is.
func (g *textGuard) convert(function, kind, text string) any {
	var readers []typed.Reader
	for _, p := range g.converted {
		if (p.kind == otherDates || p.kind == isoDates) != (kind == typed.Date) {
			continue
		}
		if readers = append(readers, p.reader); len(g.converted) > 1 && slices.Contains(p.texts, text) {
			readers = []typed.Reader{p.reader}
			break
		}
	}
	if len(readers) == 0 || slices.ContainsFunc(readers, func(r typed.Reader) bool { return r.Format != readers[0].Format }) {
		readers = []typed.Reader{typed.Column{Type: kind, Texts: []string{text}}.Reader()}
	}
	value := readers[0].Value(text)
	switch {
	case value != nil || typed.IsNull(text):
	case hasDigit(text):
		g.doubt(function + "() could not read some texts that have digits, so they were left out as NULL")
	default:
		g.doubt(function + "() found no digits in some texts, so they were left out as NULL")
	}
	return value
}
