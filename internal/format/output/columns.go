package output

import (
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/typed"
	"github.com/cssleuth/cssleuth/recipe"
)

// OptionsFor returns the options with a recipe's fields and their types.
func OptionsFor(r *recipe.Recipe) Options {
	opts := Options{Types: map[string]string{}}
	for _, field := range r.AllFields() {
		opts.Fields = append(opts.Fields, field.Name)
		opts.Types[field.Name] = field.Type
	}
	return opts
}

// A Column is one of a typed table. Its Type is a field's, and empty for text.
type Column struct{ Name, Type string }

// Columns returns one for each field, and after money one for its currency.
func (o Options) Columns() []Column {
	var columns []Column
	taken := slices.Clone(o.Fields)
	for _, field := range o.Fields {
		columns = append(columns, Column{field, o.Types[field]})
		if o.Types[field] == typed.Money {
			name := unusedName(field+"_currency", taken)
			columns, taken = append(columns, Column{Name: name}), append(taken, name)
		}
	}
	return columns
}

// DistinctNames returns the names with _ before each that differs from an earlier
// one in case at most, since SQL and spreadsheets would take the two for one.
func DistinctNames(names ...string) []string {
	var distinct []string
	for _, name := range names {
		for slices.ContainsFunc(distinct, func(other string) bool { return strings.EqualFold(name, other) }) {
			name = "_" + name
		}
		distinct = append(distinct, name)
	}
	return distinct
}

// A Row is one of a typed table.
type Row struct {
	// Cells stand under [Options.Columns]. Each is nil, a string, a float64, an int64 or a bool.
	Cells  []any
	Status string
}

// Rows returns a row for each record of a page, or else for each value.
func (o Options) Rows(result Page) []Row {
	var laid []Row
	for i, values := range o.values(result) {
		row := Row{Cells: make([]any, 0, len(values)+1), Status: result.Status}
		if i < len(result.RecordStatus) {
			row.Status = result.RecordStatus[i]
		}
		for column, value := range values {
			money, isMoney := value.(typed.Amount)
			switch {
			case isMoney && money.Currency != "":
				row.Cells = append(row.Cells, money.Amount, money.Currency)
			case isMoney:
				row.Cells = append(row.Cells, money.Amount, nil)
			case o.Types[o.Fields[column]] == typed.Money:
				row.Cells = append(row.Cells, nil, nil)
			default:
				row.Cells = append(row.Cells, value)
			}
		}
		laid = append(laid, row)
	}
	return laid
}

// values is like layOut, with typed values in place of their texts.
func (o Options) values(result Page) [][]any {
	if len(result.Records) == 0 {
		lists := make(map[string][]any, len(o.Fields))
		for _, field := range o.Fields {
			lists[field] = make([]any, len(result.Fields[field]))
			if o.Types[field] != "" {
				copy(lists[field], result.Typed[field])
				continue
			}
			for i, text := range result.Fields[field] {
				lists[field][i] = text
			}
		}
		return rows(o.Fields, lists)
	}
	laid := make([][]any, len(result.Records))
	for i, record := range result.Records {
		laid[i] = make([]any, len(o.Fields))
		for column, field := range o.Fields {
			switch isTyped := o.Types[field] != ""; {
			case isTyped && i < len(result.TypedRecords):
				laid[i][column] = result.TypedRecords[i][field]
			case !isTyped && record[field] != nil:
				laid[i][column] = *record[field]
			}
		}
	}
	return laid
}
