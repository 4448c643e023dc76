package tables

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// An object keeps the order of its members.
type object []member

type member struct {
	name  string
	value json.RawMessage
}

// objectOf returns nil for valid JSON that is not an object.
func objectOf(raw json.RawMessage) (o object) {
	if !bytes.HasPrefix(raw, []byte("{")) {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	_, _ = decoder.Token()
	for o = (object{}); decoder.More(); {
		name, _ := decoder.Token()
		m := member{name: fmt.Sprint(name)}
		if decoder.Decode(&m.value) != nil {
			break
		}
		o = append(o, m)
	}
	return o
}

// arrayOf returns nil for valid JSON that is not an array.
func arrayOf(raw json.RawMessage) (items []json.RawMessage) {
	if bytes.HasPrefix(raw, []byte("[")) {
		_ = json.Unmarshal(raw, &items)
	}
	return items
}

func (o object) get(name string) json.RawMessage {
	if i := slices.IndexFunc(o, func(m member) bool { return m.name == name }); i >= 0 {
		return o[i].value
	}
	return nil
}

func (o object) text(name string) string {
	text, _ := scalar(o.get(name)).(string)
	return text
}

// scalar returns a value as a cell. An array stays JSON.
func scalar(raw json.RawMessage) any {
	if len(raw) == 0 {
		return nil
	}
	switch raw[0] {
	case 'n':
		return nil
	case 't':
		return int64(1)
	case 'f':
		return int64(0)
	case '"':
		var text string
		_ = json.Unmarshal(raw, &text)
		return text
	case '[', '{':
		var compact bytes.Buffer
		_ = json.Compact(&compact, raw)
		return compact.String()
	}
	return cmp.Or(plainNumber(string(raw)), any(string(raw)))
}

// plainNumber returns nil for other texts, and for a whole number that is too long to keep.
func plainNumber(text string) any {
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		return whole
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && strings.ContainsAny(text, ".eE") {
		return number
	}
	return nil
}

// A jsonSheet grows a column for each new name.
type jsonSheet struct {
	sheet
	places map[string]int
	tally  runTally
	// uneven counts the pages whose lists differ in length.
	uneven int
}

func readJSON(text string) (*sheet, error) {
	t := &jsonSheet{places: map[string]int{}}
	var values []json.RawMessage
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		var value json.RawMessage
		err := decoder.Decode(&value)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			rest := strings.TrimLeft(text[decoder.InputOffset():], " \t\n")
			if !errors.Is(err, io.ErrUnexpectedEOF) || len(values) == 0 || strings.Contains(strings.TrimSpace(rest), "\n") {
				return nil, fmt.Errorf("the JSON that starts on line %d is not valid: %w", strings.Count(text[:len(text)-len(rest)], "\n")+1, err)
			}
			t.notes = append(t.notes, "the last line is cut short and was left out: the file may still be being written")
			break
		}
		values = append(values, value)
	}
	if len(values) == 1 {
		values = t.unwrapped(values[0])
	}
	fromExtract := slices.ContainsFunc(values, func(value json.RawMessage) bool { return isPage(objectOf(value)) })
	for i, value := range values {
		switch o := objectOf(value); {
		case o == nil:
			return nil, fmt.Errorf("record %d is not a JSON object: give an object for each record", i+1)
		case len(t.names) > maxColumns:
		case fromExtract && !isPage(o) && o.get("error") != nil:
			t.tally.failed++
		case isPage(o):
			t.addPage(o)
		default:
			t.add(o)
		}
	}
	t.tally.report(&t.sheet)
	t.count("pages whose fields are lists of different lengths, so each value has a row of its own", t.uneven)
	return &t.sheet, nil
}

// unwrapped finds the records of a file that is one value: an array, or an object's largest array of objects.
func (t *jsonSheet) unwrapped(value json.RawMessage) []json.RawMessage {
	o := objectOf(value)
	if value[0] == '[' {
		return arrayOf(value)
	}
	records, name := []json.RawMessage{value}, ""
	for _, m := range o {
		if items := arrayOf(m.value); !isPage(o) && len(items) > 0 && items[0][0] == '{' && (name == "" || len(items) > len(records)) {
			records, name = items, m.name
		}
	}
	if name != "" && len(o) > 1 {
		t.notes = append(t.notes, fmt.Sprintf("the records are those under %q, and the rest of the file was left out", name))
	}
	return records
}

// isPage reports whether an object is extract's result for a page.
func isPage(o object) bool {
	return o.get("source") != nil && isStatus(o.text("status")) && (o.get("fields") != nil || o.get("error") != nil && len(o) <= 4)
}

func (t *jsonSheet) add(record object) {
	t.rows = append(t.rows, t.fill(nil, "", record, map[int]bool{}))
}

// fill puts an object's members in a row, those of an inner object as maker_name.
func (t *jsonSheet) fill(row []any, prefix string, o object, filled map[int]bool) []any {
	const longestPrefix = 100
	for _, m := range o {
		name := prefix + m.name
		if inner := objectOf(m.value); inner != nil && len(name) < longestPrefix {
			row = t.fill(row, name+"_", inner, filled)
			continue
		}
		place, known := t.places[name]
		for known && filled[place] {
			name = "_" + name
			place, known = t.places[name]
		}
		if !known {
			place = len(t.names)
			t.places[name], t.names = place, append(t.names, name)
		}
		for len(row) <= place {
			row = append(row, nil)
		}
		row[place], filled[place] = scalar(m.value), true
	}
	return row
}

// addPage adds a page's records, with typed values in place of their texts.
func (t *jsonSheet) addPage(page object) {
	var records, typedRecords []object
	for _, record := range arrayOf(page.get("records")) {
		records = append(records, objectOf(record))
	}
	for _, record := range arrayOf(page.get("typed_records")) {
		typedRecords = append(typedRecords, objectOf(record))
	}
	if len(records) == 0 {
		var even bool
		if records, even = sideBySide(objectOf(page.get("fields")), objectOf(page.get("typed"))); !even {
			t.uneven++
		}
	}
	if len(records) == 0 {
		t.tally.page(page.text("status"))
	}
	statuses := arrayOf(page.get("record_status"))
	for i, record := range records {
		var row object
		for _, field := range record {
			if i < len(typedRecords) && typedRecords[i].get(field.name) != nil {
				field.value = typedRecords[i].get(field.name)
			}
			if money := objectOf(field.value); money.get("amount") != nil {
				row = append(row, member{field.name, money.get("amount")})
				field = member{field.name + "_currency", money.get("currency")}
			}
			row = append(row, field)
		}
		status := page.get("status")
		if i < len(statuses) {
			status = statuses[i]
		}
		if scalar(status) != "ok" {
			t.tally.doubtful++
		}
		row = append(row, member{"source", page.get("source")}, member{"status", status})
		for _, name := range []string{"url", "parameters"} {
			if value := page.get(name); value != nil {
				row = append(row, member{name, value})
			}
		}
		t.add(row)
	}
}

// sideBySide makes records of lists as extract's CSV does: if they differ in
// length, nothing says which values belong together, and each gets a record of its own.
func sideBySide(fields, typed object) (records []object, even bool) {
	lists, length := make([][]json.RawMessage, len(fields)), 0
	even = true
	for i, field := range fields {
		if lists[i] = arrayOf(typed.get(field.name)); lists[i] == nil {
			lists[i] = arrayOf(field.value)
		}
		if n := len(lists[i]); n > 0 {
			even, length = even && (length == 0 || n == length), n
		}
	}
	for i, list := range lists {
		for n, value := range list {
			if !even || n == len(records) {
				n, records = len(records), append(records, slices.Clone(fields))
				for j := range fields {
					records[n][j].value = nil
				}
			}
			records[n][i].value = value
		}
	}
	return records, even
}
