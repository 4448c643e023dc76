package input

import (
	"encoding/csv"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/cssleuth/cssleuth/internal/base/textfile"
	"github.com/cssleuth/cssleuth/internal/testkit/fuzz"
	"github.com/cssleuth/cssleuth/recipe"
)

func TestExamplesAsSpreadsheetsSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("name\tprice\r\nKettle, steel\t£24\r\nMug\t\r\n")
	if err != nil {
		t.Fatal(err)
	}
	want := []recipe.Record{{"name": new("Kettle, steel"), "price": new("£24")}, {"name": new("Mug"), "price": nil}}
	for name, file := range map[string]string{
		"commas":               "name, price\n\"Kettle, steel\", £24\nMug,",
		"semicolons":           "\ufeff;;\r\nname;price;\r\n\r\nKettle, steel;£24;\r\n;;\r\nMug\r\n",
		"declared":             "sep=|\nname|price\nKettle, steel|£24\nMug|\n",
		"Windows-1252":         "name;price\rKettle, steel;\xa324\rMug;\r",
		"a title":              "Kettles, March, all shops\nname;price\nKettle, steel;£24\nMug;",
		"a padded title":       "Kettles;\nExported;2024-03-01\n;\nname;price\nKettle, steel;£24\nMug;",
		"comments":             "# from a shop, by hand\n#\n// two\nname,price\n\"Kettle, steel\",£24\nMug,",
		"a title with a comma": "Kettles, March\n\nname,price\n\"Kettle, steel\",£24\nMug,",
		"a comma and no gap":   "Exported Friday, 25 Dec\nname,price\n\"Kettle, steel\",£24\nMug,",
		"Unicode text":         utf16,
		"a left margin":        ";name;price\n;Kettle, steel;£24\n;Mug;\n",
	} {
		fields, records, err := Examples([]byte(file))
		if err != nil || !slices.Equal(fields, []string{"name", "price"}) || !reflect.DeepEqual(records, want) {
			t.Errorf("%s: got %q, %v, %v", name, fields, records, err)
		}
	}
}

func TestBadExamplesNameTheCause(t *testing.T) {
	for file, want := range map[string]string{
		"name,price\n":                          "there are no examples",
		"Steel kettle,£24.00\nMug,£4.00":        `line 1: the table has no header, since "£24.00" is a value`,
		"Steel kettle;24,00\nTeapot;\nMug;4,00": "the table has no header",
		"name,name\na,b\n":                      `line 1: two columns are named "name"`,
		"name,price\nKettle, steel,£24":         `line 2: "£24" is in column 3, which has no name`,
		"PK\x03\x04\x00\x00":                    "save the sheet as CSV",
	} {
		if _, _, err := Examples([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}

func TestTheHeaderIsFound(t *testing.T) {
	for file, want := range map[string]string{
		"name\nKettle, steel\nMug, tin":             "name",
		"name\nKettle,steel\nMug":                   "name",
		"price\n1,299\n2,499":                       "price",
		"My kettles\nname\nSteel kettle":            "name",
		"# one, two\nname\nSteel kettle":            "name",
		"Kettles\nname,maker\nKettle,Acme\nMug,Tin": "name maker",
		"name,tags\nKettle,a;b;c\nMug,d;e;f":        "name tags",
		"#,name\n1,Kettle\n2,Mug":                   "# name",
		"# sold,name\n3,Kettle\n4,Mug":              "# sold name",
		"# kettles\nname,2023,Price (£)\nMug,4,5":   "name 2023 Price (£)",
	} {
		if fields, _, err := Examples([]byte(file)); strings.Join(fields, " ") != want {
			t.Errorf("%q: got %q, %v", file, fields, err)
		}
	}
}

func FuzzExamples(f *testing.F) {
	fuzz.Text(f, []string{"Kettles\n\nname;price\n\"a\nb\";£24\n", "sep=|\n# why\na|b\n1|2", "Steel kettle, 2 l"}, func(t *testing.T, text string) {
		fields, records, err := Examples([]byte(text))
		if err == nil && (len(records) == 0 || slices.ContainsFunc(records, func(r recipe.Record) bool { return len(r) != len(fields) })) {
			t.Errorf("got the fields %q and the records %v", fields, records)
		}
		// Any text is read back from a cell.
		value, _ := textfile.Decode([]byte(text))
		if value = strings.TrimSpace(value); value == "" {
			return
		}
		want := []recipe.Record{{"name": &value, "maker": new("Acme")}, {"name": new("Mug"), "maker": &value}}
		for _, separator := range Separators {
			var table strings.Builder
			w := csv.NewWriter(&table)
			w.Comma = separator
			_ = w.WriteAll([][]string{{"name", "maker"}, {value, "Acme"}, {"Mug", value}})
			if fields, records, err := Examples([]byte(table.String())); !reflect.DeepEqual(records, want) {
				t.Errorf("%q gives %q, %v, %v", table.String(), fields, records, err)
			}
		}
	})
}
