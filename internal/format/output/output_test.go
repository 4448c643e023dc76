package output

import (
	"encoding/csv"
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth"
)

type fields = map[string][]string

func found(values fields) *cssleuth.Extraction {
	return &cssleuth.Extraction{Source: "a.html", Status: cssleuth.StatusOK, Fields: values}
}

func pageOf(e *cssleuth.Extraction) Page {
	return Page{Source: e.Source, URL: e.URL, Status: string(e.Status), Fields: e.Fields, Records: e.Records, Whole: e}
}

func written(t *testing.T, format string, opts Options, results ...*cssleuth.Extraction) string {
	t.Helper()
	var out strings.Builder
	w, err := New(&out, format, opts)
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range results {
		if err := w.Write(pageOf(result)); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFormats(t *testing.T) {
	results := []*cssleuth.Extraction{
		found(fields{"name": {"急須", "Mug, <tin>"}, "price": {"9", "6"}}),
		{Source: "b.html", Status: cssleuth.StatusMissing, Fields: fields{"name": {}, "price": {}}},
	}
	const (
		first  = `{"source":"a.html","status":"ok","fields":{"name":["急須","Mug, <tin>"],"price":["9","6"]}}`
		second = `{"source":"b.html","status":"missing","fields":{"name":[],"price":[]}}`
		table  = "a.html: ok\n  name        price\n  ----------  -----\n  急須        9\n  Mug, <tin>  6\n\nb.html: missing\n"
	)
	for _, test := range []struct {
		format   string
		terminal bool
		want     string
	}{
		{"", false, first + "\n" + second + "\n"},
		{"jsonl", true, first + "\n" + second + "\n"},
		{"", true, table},
		{"table", false, table},
		{"json", false, "[\n  " + first + ",\n  " + second + "\n]\n"},
		{"csv", false, "source,status,name,price\na.html,ok,急須,9\na.html,ok,\"Mug, <tin>\",6\nb.html,missing,,\n"},
	} {
		opts := Options{Fields: []string{"name", "price"}, Terminal: test.terminal}
		if got := written(t, test.format, opts, results...); got != test.want {
			t.Errorf("format %q, terminal %t:\n%s\nwant:\n%s", test.format, test.terminal, got, test.want)
		}
	}
	if got := written(t, "json", Options{}); got != "[]\n" {
		t.Errorf("no pages gave %q", got)
	}
}

func TestUnevenFieldsAreNeverPaired(t *testing.T) {
	got := rows([]string{"name", "price"}, fields{"name": {"Tin", "Clay"}, "price": {"9"}})
	if want := [][]string{{"Tin", ""}, {"Clay", ""}, {"", "9"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCSVColumnNamesStayDistinct(t *testing.T) {
	if got := written(t, "csv", Options{Fields: []string{"status"}}); got != "source,_status,status\n" {
		t.Errorf("got %q", got)
	}
}

func TestFormulaGuard(t *testing.T) {
	for value, guarded := range map[string]bool{
		"=1+1": true, "+44 20 7946 0000": true, "@SUM(A1)": true, "-2+3": true, "-A1": true, " =1": true, "＝1": true,
		"-5": false, "-1,234.50": false, "-12%": false, "a=b": false, "5-3": false,
	} {
		for _, raw := range []bool{false, true} {
			text := written(t, "csv", Options{Fields: []string{"value"}, Raw: raw}, found(fields{"value": {value}}))
			records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
			if err != nil {
				t.Fatal(err)
			}
			want := value
			if guarded && !raw {
				want = "'" + value
			}
			if got := records[1][2]; got != want {
				t.Errorf("raw %t: got %q, want %q", raw, got, want)
			}
		}
	}
}

func TestControlSequencesNeverPass(t *testing.T) {
	const hostile = "a\x1b[2J\a\u009b31m\x7f\r\u202eb"
	result := found(fields{"value": {hostile}})
	result.Source = hostile
	for _, format := range Formats() {
		got := written(t, format, Options{Fields: []string{"value"}, Raw: true}, result)
		if strings.ContainsAny(got, "\x1b\a\u009b\x7f\r\u202e") {
			t.Errorf("%s: %q", format, got)
		}
	}
	var decoded cssleuth.Extraction
	if err := json.Unmarshal([]byte(written(t, "jsonl", Options{}, result)), &decoded); err != nil {
		t.Fatal(err)
	}
	if got := decoded.Fields["value"][0]; got != hostile {
		t.Errorf("JSON changed the value to %q", got)
	}
}
