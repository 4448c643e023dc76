package ask

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cssleuth/cssleuth/internal/base/lazy"
)

var (
	// rowCell matches a value in a row of SQL, which is written as "name=Urn, maker='Acme, Inc'".
	rowCell    = lazy.Regexp(`(?s)=(?:'((?:[^']|'')*)'|(.*?))(?:, |$)`)
	amountCell = lazy.Regexp(`^[^\pL\d]*(\d[\d.,]*)[^\pL\d]*$`)
	bracketed  = lazy.Regexp(`\([^()]*\)`)
	orderBy    = lazy.Regexp(`(?i)\border\s+by\b`)
	where      = lazy.Regexp(`(?i)\b(where|having)\b`)
	laterRank  = lazy.Regexp(`(?i)\b(second|third|fourth|fifth|next|runner|median|middle|\d+(nd|rd|th))\b`)
)

// A mention is a name or number of an answer, with the rows that hold it.
type mention struct {
	text   string
	column int
	rows   []int
}

func (m mention) inFirstRow() bool { return m.rows[0] == 0 }

// misreadRow says how an answer seems to come from the wrong row of the last result of SQL, or nothing.
func (a *Answer) misreadRow() string {
	var last Query
	settled := a.Question // What was asked for, or came alone, need not be from these rows.
	for _, q := range a.Queries {
		if q.backs() {
			if last = q; len(q.Values) == 1 {
				settled += "\n" + q.Values[0]
			}
		}
	}
	if !strings.HasPrefix(a.Language, "SQL") || len(last.Values) < 2 {
		return ""
	}
	names, figures := mentionsOf(a.Text, last.Values)
	settled = strings.ToLower(settled)
	figures = slices.DeleteFunc(figures, func(m mention) bool {
		return roundsTo(m.text)(float64(len(last.Values))) || slices.Contains(numbers().FindAllString(settled, -1), m.text)
	})
	if isSorted(last.Query) && !laterRank().MatchString(a.Question) {
		suspects := names
		if len(names) == 0 {
			suspects = figures
		}
		for _, m := range suspects {
			// What the first row has in another column, such as its maker, may be this row's too.
			withFirst := slices.ContainsFunc(suspects, func(other mention) bool { return other.inFirstRow() && (other.column == m.column || len(names) == 0) })
			if !withFirst && !hasWords(settled, strings.ToLower(m.text)) {
				return fmt.Sprintf("the answer has %s, from row %d of a sorted result, and not the first row: %.200s", m.text, m.rows[0]+1, last.Values[0])
			}
		}
	}
	if named := rowsNamed(names, settled); named > 0 && named < len(last.Values) && where().MatchString(last.Query) && !isSorted(last.Query) {
		return fmt.Sprintf("the answer may be short: it names %d of the %d rows that the query picked", named, len(last.Values))
	}
	for _, name := range names {
		for _, figure := range figures {
			if slices.ContainsFunc(name.rows, func(row int) bool { return slices.Contains(figure.rows, row) }) {
				return ""
			}
		}
	}
	if len(names) == 0 || len(figures) == 0 {
		return ""
	}
	return fmt.Sprintf("the answer has %s and %s, which are from different rows", names[0].text, figures[0].text)
}

// rowsNamed counts the rows of the names that the question did not have already.
func rowsNamed(names []mention, question string) int {
	rows := map[int]bool{}
	for _, name := range names {
		for _, row := range name.rows {
			if !hasWords(question, strings.ToLower(name.text)) {
				rows[row] = true
			}
		}
	}
	return len(rows)
}

// isSorted reports whether a query's own result is, and not only an inner one.
func isSorted(query string) bool {
	for bracketed().MatchString(query) {
		query = bracketed().ReplaceAllString(query, " ")
	}
	return orderBy().MatchString(query)
}

// mentionsOf finds the texts and the numbers of some rows in an answer.
func mentionsOf(answer string, rows []string) (names, figures []mention) {
	texts, amounts := map[string][]mention{}, make([][]float64, len(rows))
	for row, written := range rows {
		for column, match := range rowCell().FindAllStringSubmatch(written, -1) {
			cell := strings.ReplaceAll(match[1], "''", "'") + match[2]
			if number := amountCell().FindStringSubmatch(cell); number != nil {
				if value, _, ok := amount(number[1]); ok {
					amounts[row] = append(amounts[row], value)
				}
			} else if utf8.RuneCountInString(cell) > 1 && cell != "NULL" && !commonWord().MatchString(cell) {
				key := strings.ToLower(cell)
				i := slices.IndexFunc(texts[key], func(m mention) bool { return m.column == column })
				if i < 0 {
					i, texts[key] = len(texts[key]), append(texts[key], mention{text: cell, column: column})
				}
				texts[key][i].rows = append(texts[key][i].rows, row)
			}
		}
	}
	// The longest go first and are taken out, since "Mug 2" mentions neither "Mug" nor 2.
	keys := slices.Sorted(maps.Keys(texts))
	slices.SortStableFunc(keys, func(a, b string) int { return len(b) - len(a) })
	answer = strings.ToLower(answer)
	for _, key := range keys {
		if hasWords(answer, key) {
			names, answer = append(names, texts[key]...), strings.ReplaceAll(answer, key, " ")
		}
	}
	for _, number := range numbers().FindAllString(answer, -1) {
		m, fits := mention{text: number}, roundsTo(number)
		for row := range rows {
			if slices.ContainsFunc(amounts[row], fits) {
				m.rows = append(m.rows, row)
			}
		}
		if len(m.rows) > 0 {
			figures = append(figures, m)
		}
	}
	return names, figures
}

// hasWords reports whether a text holds a part that is not inside a longer word.
func hasWords(text, part string) bool {
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	pieces := strings.Split(text, part)
	for i := 1; i < len(pieces); i++ {
		if !inWord(utf8.DecodeLastRuneInString(pieces[i-1])) && !inWord(utf8.DecodeRuneInString(pieces[i])) {
			return true
		}
	}
	return false
}
