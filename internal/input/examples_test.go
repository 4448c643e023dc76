package input

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/cssleuth/cssleuth/recipe"
)

func TestExamplesAsSpreadsheetsSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("name\tprice\r\nKettle, steel\t£24\r\nMug\t\r\n")
	if err != nil {
		t.Fatal(err)
	}
	want := []recipe.Record{{"name": new("Kettle, steel"), "price": new("£24")}, {"name": new("Mug"), "price": nil}}
	for name, file := range map[string]string{
		"commas":        "name, price\n\"Kettle, steel\", £24\nMug,",
		"semicolons":    "\ufeff;;\r\nname;price;\r\n\r\nKettle, steel;£24;\r\n;;\r\nMug\r\n",
		"declared":      "sep=|\nname|price\nKettle, steel|£24\nMug|\n",
		"Windows-1252":  "name;price\rKettle, steel;\xa324\rMug;\r",
		"Unicode text":  utf16,
		"a left margin": ";name;price\n;Kettle, steel;£24\n;Mug;\n",
	} {
		fields, records, err := Examples([]byte(file))
		if err != nil || !slices.Equal(fields, []string{"name", "price"}) || !reflect.DeepEqual(records, want) {
			t.Errorf("%s: got %q, %v, %v", name, fields, records, err)
		}
	}
}

func TestBadExamplesNameTheCause(t *testing.T) {
	for file, want := range map[string]string{
		"name,price\n":                  "there are no examples",
		"name,name\na,b\n":              `line 1: two columns are named "name"`,
		"name,price\nKettle, steel,£24": `line 2: "£24" is in column 3, which has no name`,
		"PK\x03\x04\x00\x00":            "save the sheet as CSV",
	} {
		if _, _, err := Examples([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}
