package sqlite

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/cssleuth/cssleuth/internal/base/typed"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/recipe"
)

func options() output.Options { return output.Options{Fields: []string{"sku", "name"}, Paged: true} }

// pageOf takes records as sku=name, with - for no value.
func pageOf(source, status, records string) output.Page {
	page := output.Page{Source: source, Status: status}
	for pair := range strings.FieldsSeq(records) {
		record := recipe.Record{}
		for i, value := range strings.Split(pair, "=") {
			if value != "-" {
				record[options().Fields[i]] = &value
			}
		}
		page.Records = append(page.Records, record)
	}
	return page
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path string, opts output.Options, key string, pages ...output.Page) output.Summary {
	t.Helper()
	f, err := Open(path, opts, strings.Fields(key))
	must(t, err)
	for _, page := range pages {
		must(t, f.Write(page))
	}
	must(t, f.Close())
	return f.Summary()
}

func query(t *testing.T, path, sql string) string {
	t.Helper()
	db, err := sqlite3.Open(path)
	must(t, err)
	defer db.Close()
	c, rows := conn{Conn: db}, []string{}
	c.each(func(row *sqlite3.Stmt) {
		cells := make([]string, row.ColumnCount())
		for i := range cells {
			if cells[i] = "-"; row.ColumnType(i) != sqlite3.NULL {
				cells[i] = row.ColumnText(i)
			}
		}
		rows = append(rows, strings.Join(cells, "="))
	}, sql)
	must(t, c.err)
	return strings.Join(rows, " ")
}

func expect(t *testing.T, path, sql, want string) {
	t.Helper()
	if got := query(t, path, sql); got != want {
		t.Errorf("%s:\n got %s\nwant %s", sql, got, want)
	}
}

func TestUpdatingByAKey(t *testing.T) {
	with := func(page output.Page, change func(*output.Page)) []output.Page {
		change(&page)
		return []output.Page{page}
	}
	one := func(status, records string) []output.Page { return []output.Page{pageOf("a", status, records)} }
	const before = "1=tin 2=clay"
	for name, test := range map[string]struct {
		pages     []output.Page
		rows, log string
		changes   output.Changes
	}{
		"whole": {one("ok", "1=jade 3=oak"), "1=jade 3=oak",
			`changed=1=name=tin=jade gone=2=-={"sku":"2","name":"clay","source":"a","status":"ok","url":null,"parameters":null}=- added=3=-=-=-`,
			output.Changes{Added: 1, Changed: 1, Gone: 1}},
		"value gone":      {one("ok", "1=- 2=clay"), "1=- 2=clay", "changed=1=name=tin=-", output.Changes{Changed: 1, Unchanged: 1}},
		"suspect":         {one("suspect", "1=-"), before, "", output.Changes{Unchanged: 1, Unseen: 1}},
		"a page failed":   {append(one("ok", "1=tin"), pageOf("b", "error", "")), before, "", output.Changes{Unchanged: 1, Unseen: 1}},
		"another source":  {[]output.Page{pageOf("b", "ok", "1=tin")}, before, "", output.Changes{Unchanged: 1, Unseen: 1}},
		"cut by a limit":  {with(pageOf("a", "ok", "1=tin"), func(p *output.Page) { p.More = true }), before, "", output.Changes{Unchanged: 1, Unseen: 1}},
		"another search":  {with(pageOf("a", "ok", "1=tin"), func(p *output.Page) { p.Parameters = map[string]string{"q": "t"} }), before, "", output.Changes{Unchanged: 1, Unseen: 1}},
		"a detail failed": {with(pageOf("a", "suspect", "1=- 2=-"), func(p *output.Page) { p.RecordStatus = []string{"error", "ok"} }), "1=tin 2=-", "changed=2=name=clay=-", output.Changes{Changed: 1, Unchanged: 1}},
		"repeated":        {one("ok", "1=tin 2=clay 1=tin"), before, "", output.Changes{Unchanged: 2}},
		"bad keys": {one("ok", "1=tin 1=oak -=elm"), before,
			`no key=-=-=-={"sku":null,"name":"elm","source":"a","status":"ok","url":null,"parameters":null} duplicate=1=-=-={"sku":"1","name":"oak","source":"a","status":"ok","url":null,"parameters":null}`,
			output.Changes{Unchanged: 1, Unseen: 1, LeftOut: 2}},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "a.db")
			write(t, path, options(), "sku", pageOf("a", "ok", before))
			summary := write(t, path, options(), "sku", test.pages...)
			if *summary.Changes != test.changes || test.changes.Unseen > 0 && len(summary.Notices) == 0 {
				t.Errorf("got %+v and %q", *summary.Changes, summary.Notices)
			}
			expect(t, path, "SELECT sku, name FROM records", test.rows)
			expect(t, path, "SELECT change, key, field, old, new FROM cssleuth_changes WHERE rowid > 2", test.log)
		})
	}
}

func TestARunThatFindsNoSecondPageDropsNothing(t *testing.T) {
	path, second := filepath.Join(t.TempDir(), "a.db"), pageOf("a", "ok", "2=clay")
	second.URL = "a?p=2"
	write(t, path, options(), "sku", pageOf("a", "ok", "1=tin"), second)
	write(t, path, options(), "sku", pageOf("a", "ok", "1=tin"))
	expect(t, path, "SELECT sku FROM records", "1 2")
}

func TestARunThatFailsInPartKeepsTheOldRowsAside(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	write(t, path, options(), "", pageOf("a", "ok", "1=tin"), pageOf("b", "ok", "2=clay"))
	write(t, path, options(), "", pageOf("a", "ok", "1=tin"), pageOf("b", "error", ""))
	expect(t, path, "SELECT sku FROM records", "1")
	expect(t, path, "SELECT sku FROM cssleuth_before", "1 2")
}

func TestNamesStayTextAndValuesKeepTheirTypes(t *testing.T) {
	const hostile = `a"); DROP TABLE mine; -- '@ %s ?`
	opts := output.Options{Fields: []string{hostile, "n", "N", "_rowid_", "status"}, Types: map[string]string{"n": typed.Money, "N": typed.Integer, "_rowid_": typed.Boolean}}
	page := output.Page{Source: "a", Status: "ok", Records: []recipe.Record{{hostile: new("007")}},
		TypedRecords: []map[string]any{{"n": typed.Amount{Amount: 4, Currency: "EUR"}, "N": int64(1<<53 + 1), "_rowid_": true}}}
	path := filepath.Join(t.TempDir(), "file:a?b.db")
	for range 2 {
		f, err := Open(path, opts, []string{hostile, "N"})
		must(t, err)
		must(t, f.Write(page))
		must(t, f.Close())
	}
	expect(t, path, "SELECT name FROM pragma_table_info('records')", hostile+" n n_currency _N __rowid_ status source _status url parameters")
	expect(t, path, "SELECT * FROM records", "007=4.0=EUR=9007199254740993=1=-=a=ok=-=-")
}

func TestWhatIsNotOursStays(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	query(t, path, "CREATE TABLE mine AS SELECT 7")
	query(t, path, "CREATE VIEW names AS SELECT name FROM records")
	write(t, path, options(), "", pageOf("a", "ok", "1=tin"))
	write(t, path, options(), "", pageOf("a", "ok", "2=clay"))
	write(t, path, options(), "", pageOf("a", "error", ""))
	query(t, path, "ALTER TABLE records ADD note DEFAULT 'chipped'")
	write(t, path, options(), "sku", pageOf("a", "ok", "2=jade"))
	expect(t, path, "SELECT mine.*, names.name, note FROM mine, names, records", "7=jade=chipped")

	foreign, text := filepath.Join(t.TempDir(), "b.db"), filepath.Join(t.TempDir(), "c.db")
	query(t, foreign, "CREATE TABLE records (a)")
	must(t, os.WriteFile(text, []byte(strings.Repeat("my notes\n", 99)), 0o600))
	retyped := options()
	retyped.Types = map[string]string{"name": typed.Number}
	for want, err := range map[string]error{
		"updated by the key": opening(path, options()), "is TEXT": opening(path, retyped, "sku"), "no field": opening(path, options(), "id"),
		"another program made": opening(foreign, options()), "not an SQLite database": opening(text, options()),
	} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func opening(path string, opts output.Options, key ...string) error {
	f, err := Open(path, opts, key)
	if err == nil {
		f.Abandon()
	}
	return err
}

func TestResumingAfterEveryPage(t *testing.T) {
	pages := []output.Page{pageOf("a", "ok", "1=tin"), pageOf("a", "ok", "2=clay"), pageOf("b", "ok", "3=oak"), pageOf("b", "ok", "4=elm")}
	pages[1].URL, pages[3].URL = "a2", "b2"
	for _, key := range []string{"", "sku"} {
		for cut := range len(pages) + 1 {
			path := filepath.Join(t.TempDir(), "a.db")
			write(t, path, options(), key, pageOf("a", "ok", "9=old"))
			f, err := Open(path, options(), strings.Fields(key))
			must(t, err)
			for _, page := range pages[:cut] {
				must(t, f.Write(page))
			}
			f.Abandon()
			expect(t, path, "SELECT sku FROM records", "9")
			if cut == 0 {
				continue
			}
			for range 2 { // The second time, the run has finished.
				f, err = Open(path, options(), strings.Fields(key))
				must(t, err)
				earlier, err := f.Resume()
				must(t, err)
				for _, source := range [][]output.Page{pages[:2], pages[2:]} {
					done, err := earlier.Has(source[0].Source)
					must(t, err)
					if !done {
						must(t, f.Write(source[0]))
						must(t, f.Write(source[1]))
					}
				}
				must(t, f.Close())
				expect(t, path, "SELECT sku FROM records", "1 2 3 4")
			}
		}
	}
}

func TestASecondRunStopsTheFirst(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	first, err := Open(path, options(), nil)
	must(t, err)
	must(t, first.Write(pageOf("a", "ok", "1=tin")))
	write(t, path, options(), "", pageOf("a", "ok", "2=clay"))
	if err := first.Close(); !strings.Contains(fmt.Sprint(err), "another run") {
		t.Errorf("got %v", err)
	}
	expect(t, path, "SELECT sku FROM records", "2")
}
