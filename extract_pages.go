package cssleuth

import (
	"cmp"
	"context"
	"slices"
)

// extractAllPages reads a list to its end, as one extraction.
func extractAllPages(ctx context.Context, request ExtractRequest) (*Extraction, error) {
	var whole *Extraction
	batch := BatchRequest{Recipe: request.Recipe, Sources: slices.Values([]Source{request.Source}), Pages: AllPages, LoadOptions: request.LoadOptions}
	for result, err := range ExtractAll(ctx, batch) {
		switch {
		case err != nil:
			return nil, err
		case whole != nil:
			whole.addPage(result)
		case result.Err != nil:
			return nil, result.Err
		default:
			whole = result
		}
	}
	return whole, nil
}

// addPage appends a later page's values. If that page is not ok, the whole is suspect.
func (e *Extraction) addPage(later *Extraction) {
	for name, values := range later.Fields {
		e.Fields[name] = append(e.Fields[name], values...)
	}
	for name, values := range later.Typed {
		if e.Typed == nil {
			e.Typed = map[string][]any{}
		}
		e.Typed[name] = append(e.Typed[name], values...)
	}
	e.Records, e.TypedRecords = append(e.Records, later.Records...), append(e.TypedRecords, later.TypedRecords...)
	e.RecordStatus = append(e.RecordStatus, later.RecordStatus...)
	if later.Error != "" {
		e.Notices = append(e.Notices, later.Error)
	}
	for _, notice := range later.Notices {
		e.Notices = append(e.Notices, cmp.Or(later.URL, later.Source)+": "+notice)
	}
	if later.Status != StatusOK && e.Status == StatusOK {
		e.Status = StatusSuspect
	}
}
