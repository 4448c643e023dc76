package cssleuth

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/cssleuth/cssleuth/recipe"
)

// MarshalJSON writes each record's keys in the order of the recipe's fields.
func (e Extraction) MarshalJSON() ([]byte, error) {
	type members Extraction
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false) // that is the caller's choice
	if e.Records == nil || e.order == nil {
		err := encoder.Encode(members(e))
		return out.Bytes(), err
	}
	records := make([]orderedRecord, len(e.Records))
	for i, record := range e.Records {
		records[i] = orderedRecord{record, e.order}
	}
	err := encoder.Encode(struct {
		members
		Records []orderedRecord `json:"records"`
	}{members(e), records})
	return out.Bytes(), err
}

type orderedRecord struct {
	values recipe.Record
	order  []string
}

func (r orderedRecord) MarshalJSON() ([]byte, error) {
	out := bytes.NewBufferString("{")
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	var err error
	for i, name := range r.order {
		if i > 0 {
			out.WriteByte(',')
		}
		err = errors.Join(err, encoder.Encode(name), out.WriteByte(':'), encoder.Encode(r.values[name]))
	}
	return append(out.Bytes(), '}'), err
}
