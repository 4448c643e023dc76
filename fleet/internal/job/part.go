package job

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/base/netguard"
	"github.com/cssleuth/cssleuth/internal/base/typed"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

// A source is a URL as a part has it.
type source struct {
	Name       string            `json:"name,omitempty"`
	URL        string            `json:"url"`
	Parameters map[string]string `json:"parameters,omitempty"`
}

func (s source) restore() cssleuth.Source {
	restored := cssleuth.FromURL(s.URL).WithParameters(s.Parameters)
	restored.Name = s.Name
	return restored
}

// A page is an extraction as it is stored: its JSON, and what that leaves out.
type page struct {
	JSON     []byte
	Status   string
	Records  int
	More     bool
	ExitCode int
}

// results has the pages of each source of a part.
type results [][]page

// read gives the results of all the sources, or none. done is told how many have ended.
func read(ctx context.Context, request cssleuth.BatchRequest, sources []cssleuth.Source, done func(int)) (results, error) {
	var all results
	request.Sources = slices.Values(sources)
	for found, err := range cssleuth.ExtractAll(ctx, request) {
		if err != nil {
			return nil, err
		}
		if load.FailsEveryPage(found.Err) {
			return nil, found.Err
		}
		if errors.Is(found.Err, netguard.ErrForbidden) {
			found.Error += "; to load it, start the workers with --allow"
		}
		p := page{Status: string(found.Status), Records: len(found.Records), More: found.More}
		if p.JSON, err = found.MarshalJSON(); err != nil {
			return nil, err
		}
		if found.Err != nil {
			p.ExitCode = cli.ExitCode(found.Err)
		}
		if found.URL == "" || all == nil { // a source's first page
			all = append(all, nil)
			done(len(all))
		}
		all[len(all)-1] = append(all[len(all)-1], p)
	}
	if err := ctx.Err(); err != nil { // Pages may have failed for that alone.
		return nil, err
	}
	if len(all) != len(sources) {
		return nil, fmt.Errorf("%d sources gave the results of %d", len(sources), len(all))
	}
	return all, nil
}

func (r results) counts() Counts {
	counts := Counts{Sources: len(r)}
	for _, p := range slices.Concat(r...) {
		if counts.Pages++; p.Status != string(cssleuth.StatusOK) {
			counts.NotOK++
		}
	}
	return counts
}

func (f folder) putResults(ctx context.Context, lane, n int, r results) error {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // The level is valid.
	if err := errors.Join(gob.NewEncoder(packer).Encode(r), packer.Close()); err != nil {
		return err
	}
	return f.store.Put(ctx, f.resultsKey(lane, n), packed.Bytes())
}

var errDamaged = errors.New("is damaged")

func (f folder) results(ctx context.Context, lane, n int) (r results, err error) {
	data, err := f.store.Get(ctx, f.resultsKey(lane, n))
	if err != nil {
		return nil, err
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(unpacker) // to its end, where the checksum is
	}
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(data)).Decode(&r)
	}
	if err != nil || len(r) == 0 {
		return nil, fmt.Errorf("%s in %s %w: cancel the job, and run it again", f.resultsKey(lane, n), f.store, errDamaged)
	}
	return r, nil
}

// restore returns the page as extract would have it. types has those of the recipe's fields.
func (p page) restore(types map[string]string) (cli.Result, error) {
	var stored struct {
		output.Page
		Typed        map[string][]json.RawMessage `json:"typed"`
		TypedRecords []map[string]json.RawMessage `json:"typed_records"`
		Parameters   map[string]string            `json:"parameters"`
		Notices      []string                     `json:"notices"`
	}
	err := json.Unmarshal(p.JSON, &stored)
	value := func(field string, raw json.RawMessage) any {
		decoded, problem := typedValue(types[field], raw)
		err = errors.Join(err, problem)
		return decoded
	}
	result := cli.Result{Page: stored.Page, Notices: stored.Notices}
	result.Whole, result.More, result.Parameters = json.RawMessage(p.JSON), p.More, stored.Parameters
	if p.ExitCode != 0 {
		result.Err = cli.ExitStatus(p.ExitCode)
	}
	if stored.Typed != nil {
		result.Typed = map[string][]any{}
	}
	for field, values := range stored.Typed {
		result.Typed[field] = make([]any, len(values))
		for i, raw := range values {
			result.Typed[field][i] = value(field, raw)
		}
	}
	for _, record := range stored.TypedRecords {
		values := map[string]any{}
		for field, raw := range record {
			values[field] = value(field, raw)
		}
		result.TypedRecords = append(result.TypedRecords, values)
	}
	return result, err
}

// typedValue gives back the Go type that JSON lost.
func typedValue(kind string, raw json.RawMessage) (any, error) {
	switch {
	case string(raw) == "null":
		return decode[any](raw)
	case kind == typed.Integer:
		return decode[int64](raw)
	case kind == typed.Money:
		return decode[typed.Amount](raw)
	}
	return decode[any](raw)
}

func decode[T any](raw json.RawMessage) (any, error) {
	var value T
	err := json.Unmarshal(raw, &value)
	return value, err
}
