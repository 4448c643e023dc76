package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/recipe"
)

// A row is a record on its way to having all its columns.
type row struct {
	values recipe.Record
	typed  map[string]any
	status string // "" unless a followed page is not ok
}

// with returns a row with the columns of another too.
func (r row) with(other row) row {
	joined := row{recipe.Record{}, map[string]any{}, cmp.Or(r.status, other.status)}
	for _, part := range []row{r, other} {
		maps.Copy(joined.values, part.values)
		maps.Copy(joined.typed, part.typed)
	}
	return joined
}

// rowsOf returns a page's records. A page without rows has one, or one for each link
// that is followed. doubts names the fields whose values do not fit that number.
func rowsOf(r *recipe.Recipe, found *extract.Result) (rows []row, doubts []string) {
	if found.Records != nil || r.Rows != nil {
		rows = make([]row, len(found.Records))
		for i, record := range found.Records {
			if rows[i].values = record; i < len(found.TypedRecords) {
				rows[i].typed = found.TypedRecords[i]
			}
			if i < len(found.RecordStatus) && found.RecordStatus[i] != extract.OK {
				rows[i].status = found.RecordStatus[i]
			}
		}
		return rows, nil
	}
	count := 0
	for _, field := range r.Fields {
		if values := len(found.Fields[field.Name]); slices.ContainsFunc(r.Follow, func(f recipe.Follow) bool { return f.Link == field.Name }) {
			count = max(count, values)
		} else {
			count = max(count, min(values, 1))
		}
	}
	for range count {
		rows = append(rows, row{values: recipe.Record{}, typed: map[string]any{}})
	}
	for _, field := range r.Fields {
		values, typed := found.Fields[field.Name], found.Typed[field.Name]
		switch {
		case len(values) == count, len(values) <= 1:
		case count > 1 && field.Join == "":
			doubts = append(doubts, fmt.Sprintf("field %q has %d values for %d links, so it is null in every record: give the recipe rows", field.Name, len(values), count))
			continue
		default:
			if values, typed = []string{strings.Join(values, cmp.Or(field.Join, ", "))}, nil; field.Type != "" {
				doubts = append(doubts, fmt.Sprintf("field %q has several values for one record, so its typed value is null", field.Name))
			}
		}
		for i := 0; i < count && len(values) > 0; i++ {
			at := min(i, len(values)-1)
			if rows[i].values[field.Name] = &values[at]; at < len(typed) {
				rows[i].typed[field.Name] = typed[at]
			}
		}
	}
	return rows, doubts
}

// A listing is a page's records, and where their links led.
type listing struct {
	rows   []row
	doubts []string
	// details has, for each link of the recipe, the detail of each row, or nil if that has no link.
	details [][]*detail
}

func newListing(r *recipe.Recipe, found *extract.Result) *listing {
	l := new(listing)
	l.rows, l.doubts = rowsOf(r, found)
	for range r.Follow {
		l.details = append(l.details, make([]*detail, len(l.rows)))
	}
	return l
}

// links returns the address in a field of each row, or "".
func (l *listing) links(found *extract.Result, field string) []string {
	links := make([]string, len(l.rows))
	for i, r := range l.rows {
		if value := r.values[field]; value != nil {
			links[i] = cmp.Or(found.Links[*value], *value)
		}
	}
	return links
}

// merge gives a result its whole records, once their details have been read.
func (l *listing) merge(ctx context.Context, r *recipe.Recipe, found *extract.Result) {
	m := merger{found: found, columns: r.AllFields(), told: map[string]bool{}}
	own := found.Status
	if found.Notices = append(found.Notices, l.doubts...); len(l.doubts) > 0 && own == extract.OK {
		own = extract.Suspect
	}
	m.begin(len(r.Fields))
	for i, listed := range l.rows {
		rows := []row{listed}
		for at, follow := range r.Follow {
			if d := l.details[at][i]; d != nil {
				rows = product(rows, m.take(ctx, &follow.Recipe, d))
			}
		}
		for _, whole := range rows {
			m.add(whole, own)
		}
	}
	if m.untold > 0 {
		found.Notices = append(found.Notices, fmt.Sprintf("%d more followed pages are not ok; their records say so", m.untold))
	}
	if m.cancelled > 0 {
		found.Notices = append(found.Notices, fmt.Sprintf("the run was cancelled with %d of its followed pages unread; their records say so", m.cancelled))
	}
	if found.Status == extract.OK && slices.ContainsFunc(found.RecordStatus, func(status string) bool { return status != extract.OK }) {
		found.Status = extract.Suspect
	}
}

func product(left, right []row) (rows []row) {
	for _, a := range left {
		for _, b := range right {
			rows = append(rows, a.with(b))
		}
	}
	return rows
}

// A merger writes whole records into a result.
type merger struct {
	found   *extract.Result
	columns []recipe.Field
	// told has the addresses and notices that need no second mention.
	told                        map[string]bool
	failures, untold, cancelled int
}

// begin empties the records, and adds the columns that come after the page's own.
func (m *merger) begin(own int) {
	e := m.found
	e.Records, e.TypedRecords, e.Order, e.Links = []recipe.Record{}, nil, nil, nil
	for i, column := range m.columns {
		if e.Order = append(e.Order, column.Name); i >= own {
			e.Fields[column.Name] = []string{}
		}
		if column.Type == "" {
			continue
		}
		if e.TypedRecords = []map[string]any{}; e.Typed == nil {
			e.Typed = map[string][]any{}
		}
		if e.Typed[column.Name] == nil {
			e.Typed[column.Name] = []any{}
		}
	}
}

// take adds a detail's values to the result's fields, and returns its rows: at least one.
func (m *merger) take(ctx context.Context, r *recipe.Recipe, d *detail) (rows []row) {
	<-d.done
	for _, linked := range d.pages {
		m.found.More = m.found.More || linked.More
		for name, values := range linked.Fields {
			m.found.Fields[name] = append(m.found.Fields[name], values...)
		}
		for name, values := range linked.Typed {
			m.found.Typed[name] = append(m.found.Typed[name], values...)
		}
		some, doubts := rowsOf(r, linked)
		status := linked.Status
		if status == extract.OK && len(doubts) > 0 {
			status = extract.Suspect
		}
		if len(some) == 0 && status != extract.OK {
			some = []row{{}}
		}
		for i := range some {
			if status != extract.OK && len(linked.RecordStatus) == 0 { // else each has its own
				some[i].status = status
			}
		}
		rows = append(rows, some...)
		m.tell(ctx, cmp.Or(linked.URL, d.address), status, slices.Concat(linked.Notices, doubts), linked.Err)
	}
	if len(rows) == 0 {
		return []row{{}}
	}
	return rows
}

// tell passes on what is unusual about a followed page.
func (m *merger) tell(ctx context.Context, address, status string, notices []string, err error) {
	const mostFailures = 20
	e := m.found
	if status == extract.OK {
		for _, notice := range notices {
			if !m.told[notice] {
				m.told[notice], e.Notices = true, append(e.Notices, load.Masked(address)+": "+notice)
			}
		}
		return
	}
	if m.told[address] {
		return
	}
	m.told[address] = true
	if errors.Is(err, context.Canceled) {
		m.cancelled++
		return
	}
	if err != nil {
		notices = append(notices, fault.Explain(ctx, err))
	}
	if load.FailsEveryPage(err) && e.Err == nil {
		e.Status, e.Err = extract.Failed, err
	}
	if m.failures++; m.failures > mostFailures {
		m.untold++
		return
	}
	e.Notices = append(e.Notices, fmt.Sprintf("record %d links to %s, whose status is %s: %s", len(e.Records)+1, load.Masked(address), status, strings.Join(notices, "; ")))
}

func (m *merger) add(whole row, pageStatus string) {
	e, record, typed := m.found, make(recipe.Record, len(m.columns)), map[string]any{}
	for _, column := range m.columns {
		if record[column.Name] = whole.values[column.Name]; column.Type != "" {
			typed[column.Name] = whole.typed[column.Name]
		}
	}
	e.Records, e.RecordStatus = append(e.Records, record), append(e.RecordStatus, cmp.Or(whole.status, pageStatus))
	if e.TypedRecords != nil {
		e.TypedRecords = append(e.TypedRecords, typed)
	}
}
