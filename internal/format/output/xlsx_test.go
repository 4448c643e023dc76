package output

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/internal/base/typed"
)

// readSheets prints each cell of the first column as openpyxl reads it.
const readSheets = `
import sys, openpyxl
from openpyxl.utils.escape import unescape
for sheet in openpyxl.load_workbook(sys.argv[1]):
    for cell in sheet["A"][1:]:
        value = unescape(cell.value) if cell.data_type == "s" else cell.value
        print(sheet.title, cell.data_type, len(value) if len(str(value)) > 99 else ascii(str(value)))
`

func TestAnotherProgramReadsTheSpreadsheet(t *testing.T) {
	python := cmp.Or(os.Getenv("CSSLEUTH_TEST_PYTHON"), "python3")
	if err := exec.CommandContext(t.Context(), python, "-c", "import openpyxl").Run(); err != nil && os.Getenv("CI") == "" {
		t.Skip("openpyxl is not installed: scripts/test installs it")
	}
	cells := []struct {
		kind  string
		value any
		want  string
	}{
		{"", "=1+1", `s '=1+1'`},
		{"", "007", `s '007'`},
		{"", " é<&]]>\x00\x1b\r\n_x0041_\uffff", `s ' \xe9<&]]>\x00\x1b\r\n_x0041_\uffff'`},
		{"", strings.Repeat("é", longestCell), "s 32767"},
		{"", "a" + strings.Repeat("😀", longestCell), "s 16384"},
		{typed.Number, -1204.5, `n '-1204.5'`},
		{typed.Integer, int64(123456789012345), `n '123456789012345'`},
		{typed.Integer, int64(1234567890123456), `s '1234567890123456'`},
		{typed.Boolean, false, `b 'False'`},
		{typed.Date, "2024-02-29", `d '2024-02-29 00:00:00'`},
		{typed.Date, "1900-03-01", `d '1900-03-01 00:00:00'`},
		{typed.Date, "1815-12-10", `s '1815-12-10'`},
		{typed.DateTime, "2024-09-03T16:05:07", `d '2024-09-03 16:05:07'`},
		{typed.DateTime, "2024-09-03T01:05:00+02:00", `d '2024-09-02 23:05:00'`},
		{typed.Time, "16:05:00", `d '16:05:00'`},
	}
	path := filepath.Join(t.TempDir(), "a.xlsx")
	file, err := CreateXLSX(path, Options{Fields: []string{"value"}, Types: map[string]string{"value": typed.Number}})
	if err != nil {
		t.Fatal(err)
	}
	w := file.(*workbook)
	w.mostRows = 11
	var want strings.Builder
	for i, cell := range cells {
		w.columns[0].Type = cell.kind
		if err := w.Write(Page{Status: "ok", Fields: fields{"value": {""}}, Typed: map[string][]any{"value": {cell.value}}}); err != nil {
			t.Fatal(err)
		}
		want.WriteString([]string{"records ", "records 2 "}[i/10] + cell.want + "\n")
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("the file is there before it is whole")
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	if got, err := exec.CommandContext(t.Context(), python, "-c", readSheets, path).CombinedOutput(); err != nil || strings.ReplaceAll(string(got), "\r", "") != want.String() {
		t.Errorf("%v\n%s\nwant\n%s", err, got, &want)
	}
	notices := strings.Join(w.Summary().Notices, "\n")
	for _, want := range []string{"on 2 sheets", "whole (1 cell, first 'records'!A6)", "text (2 cells, first 'records'!A9)", "UTC (1 cell, first 'records 2'!A5)"} {
		if !strings.Contains(notices, want) {
			t.Errorf("want %q in\n%s", want, notices)
		}
	}
}

func TestColumnLetters(t *testing.T) {
	for i, want := range map[int]string{0: "A", 25: "Z", 26: "AA", 701: "ZZ", 702: "AAA", mostColumns - 1: "XFD"} {
		if got := columnLetters(i); got != want {
			t.Errorf("column %d is %s, want %s", i, got, want)
		}
	}
}
