// Package result hands the root package's results to the writers below it.
package result

import (
	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/format/output"
)

// Page returns an extraction as it is written.
func Page(e *cssleuth.Extraction) output.Page {
	return output.Page{
		Source: e.Source, URL: e.URL, Status: string(e.Status), Error: e.Error, More: e.More, Parameters: e.Parameters,
		Fields: e.Fields, Records: e.Records, Typed: e.Typed, TypedRecords: e.TypedRecords, RecordStatus: e.RecordStatus, Whole: e,
	}
}
