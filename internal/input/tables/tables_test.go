package tables

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/ask"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
)

const shop = `CREATE TABLE records (name TEXT, maker TEXT, price TEXT, stock INTEGER, added TEXT, "order" TEXT);
	INSERT INTO records VALUES ('Urn', 'Acme', '£1,204.50', 3, '2 March 2024', '007'), ('Mug', 'Acme', '£9.00', '', '10 January 2024', '010'),
		('Jug, tall', 'Bolt', '£10.00', 5, '1 April 2024', '002');`

// write runs statements on a database, which it leaves open.
func write(t *testing.T, path, sql string) *sqlite3.Conn {
	t.Helper()
	db, err := sqlite3.OpenFlags(path, sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	if err := db.Exec("PRAGMA synchronous = OFF;" + sql); err != nil {
		t.Fatal(err)
	}
	return db
}

func open(t *testing.T, path string) *Source {
	t.Helper()
	s, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func database(t *testing.T, sql string) *Source {
	t.Helper()
	path := filepath.Join(t.TempDir(), "shop.db")
	write(t, path, sql).Close()
	return open(t, path)
}

// expect checks each query's rows, joined by " | ", or after "error: " a part of its error.
func expect(t *testing.T, s *Source, cases ...string) {
	t.Helper()
	for i := 0; i < len(cases); i += 2 {
		rows, err := s.Query(t.Context(), cases[i])
		part, wantsError := strings.CutPrefix(cases[i+1], "error: ")
		if got := strings.Join(rows, " | "); wantsError != (err != nil) || wantsError && !strings.Contains(err.Error(), part) || !wantsError && got != part {
			t.Errorf("%s\n got %.200s, %v\nwant %s", cases[i], got, err, cases[i+1])
		}
	}
}

func contents(t *testing.T, folder string) string {
	t.Helper()
	files, err := os.ReadDir(folder)
	var all []string
	for _, file := range files {
		data, _ := os.ReadFile(filepath.Join(folder, file.Name()))
		all = append(all, file.Name(), string(data))
	}
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(all, "\n")
}

func TestNothingIsWritten(t *testing.T) {
	for _, mode := range []string{"DELETE", "WAL"} {
		folder := t.TempDir()
		path, other := filepath.Join(folder, "a #1 %41?mode=rw&.db"), sqlite3.Quote(filepath.Join(folder, "other.db"))
		write(t, path, "PRAGMA journal_mode = "+mode+";"+shop).Close()
		before := contents(t, folder)
		s := open(t, path)
		for _, query := range []string{
			"DELETE FROM records", "WITH x AS (SELECT 1) UPDATE records SET name = 1 RETURNING name", "DROP TABLE records", "ATTACH " + other + " AS o",
			"VACUUM", "VACUUM INTO " + other, "PRAGMA query_only = OFF", "PRAGMA journal_mode = OFF", "CREATE TEMP TABLE t (a)", "BEGIN", "ANALYZE", "REINDEX",
		} {
			expect(t, s, query, "error: can only be read")
		}
		expect(t, s, "SELECT 1; DELETE FROM records", "error: several statements", "SELECT load_extension('x')", "error: ",
			"SELECT count(*) AS n FROM records; -- all", "n=3", " ", "error: empty", "SELECT :a", "error: parameter")
		if s.Close(); contents(t, folder) != before {
			t.Errorf("in mode %s the folder has changed", mode)
		}
	}
	missing := filepath.Join(t.TempDir(), "missing.db")
	if _, err := Open(t.Context(), missing); err == nil || sizeOf(missing) >= 0 {
		t.Errorf("got %v for a missing file, which now has the size %d", err, sizeOf(missing))
	}
}

func TestTheWriteAheadLogIsRead(t *testing.T) {
	path, folder := filepath.Join(t.TempDir(), "live.db"), t.TempDir()
	writer := write(t, path, "PRAGMA journal_mode = WAL;"+shop)
	s := open(t, path)
	if err := writer.Exec("DELETE FROM records WHERE name = 'Mug'; BEGIN; DELETE FROM records"); err != nil {
		t.Fatal(err)
	}
	expect(t, s, "SELECT count(*) n FROM records", "n=2")
	for _, ending := range []string{"", "-wal"} {
		if err := copyFile(filepath.Join(folder, "copy.db"+ending), path+ending); err != nil {
			t.Fatal(err)
		}
	}
	before := contents(t, folder)
	if expect(t, open(t, filepath.Join(folder, "copy.db")), "SELECT count(*) n FROM records", "n=2"); contents(t, folder) != before {
		t.Error("the folder has changed")
	}
}

func TestAnUnfinishedRunIsTold(t *testing.T) {
	const running = `CREATE TABLE cssleuth_run (finished); INSERT INTO cssleuth_run VALUES (NULL); CREATE TABLE cssleuth_staged (a);`
	if got := fmt.Sprint(database(t, running+shop).Warnings()); !strings.Contains(got, "the run before it") {
		t.Errorf("got the warnings %s", got)
	}
	path := filepath.Join(t.TempDir(), "first.db")
	write(t, path, running)
	if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), "no records yet") {
		t.Errorf("got %v", err)
	}
}

func TestLimitsAndErrors(t *testing.T) {
	const endless = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) "
	s := database(t, shop)
	s.timeLimit = time.Minute
	expect(t, s,
		endless+"SELECT n FROM c", "error: more than 1000 rows",
		endless+"SELECT zeroblob(15000000), n FROM c ORDER BY -n", "error: MB of memory",
		"SELECT length(zeroblob(20000000) || 'x')", "error: larger than 16 MB",
		"SELECT printf('%.2001c', 'x') a", "a="+strings.Repeat("x", 2000)+"… (cut, of 2001 characters)",
		`SELECT "cost" FROM records`, `error: The columns of records are: name, maker, price, stock, added, "order"`,
		"SELECT * FROM products", "error: FROM are: records",
		"SELECT name FROM pragma_table_info('records') LIMIT 1", "name=name",
		"SELECT sum(value) s FROM json_each('[1,2]')", "s=3",
		"SELECT 0.1 + 0.2 a, 100 / 3.0 b, 51.5072178 c, 2.0 d, NULL e, '' f, x'00' g, 123456789012.25 h", "a=0.3, b=33.3333, c=51.5072178, d=2, e=NULL, f='', g=(1 bytes), h=123456789012.25")
	s.timeLimit = 20 * time.Millisecond
	expect(t, s, endless+"SELECT count(*) FROM c", "error: stopped after")
}

func TestTextIsNotTakenForNumbers(t *testing.T) {
	s := database(t, shop+"CREATE VIEW costs AS SELECT name, price AS cost FROM records")
	for _, query := range []string{
		"avg(price) FROM records", `MAX(r."Price") FROM records r`, "name FROM records ORDER BY maker, price DESC", "name, price FROM records ORDER BY 2",
		"price AS p FROM records ORDER BY p", "min(p) FROM (SELECT price p FROM records)", "name FROM records WHERE price > 9", "name FROM records WHERE price = 9",
		"name FROM records WHERE 9 < price", "price * 2 FROM records", "sum(CAST(replace(price, '£', '') AS REAL)) FROM records",
		"rank() OVER (ORDER BY price) FROM records", "name FROM records WHERE price BETWEEN 1 AND 20", "name FROM costs ORDER BY cost",
		"replace(price, '£', '') AS p FROM records ORDER BY p", "trim(price) AS price FROM records ORDER BY price", "name FROM records WHERE (price) > 5",
		"avg(stock) FROM records", "max(stock) FROM records", "sum(CASE WHEN maker = 'Acme' THEN price END) FROM records",
	} {
		expect(t, s, "SELECT "+query, "error: Write number(")
	}
	expect(t, s,
		"SELECT maker, avg(number(price)) AS price FROM records GROUP BY maker ORDER BY price", "maker=Bolt, price=10 | maker=Acme, price=606.75",
		"SELECT name, price FROM records ORDER BY number(price) LIMIT 2", "name=Mug, price=£9.00 | name='Jug, tall', price=£10.00",
		"SELECT count(price) n, sum(price LIKE '£1%') m, sum(maker = 'Acme') o FROM records WHERE price <> '' ORDER BY name", "n=3, m=2, o=2",
		"SELECT sum(maker) FROM records", "error: holds words",
		"SELECT avg(number(stock)) a FROM records", "a=4",
		`SELECT min("order") o FROM records`, "o=002",
		"SELECT strftime('%Y', added) FROM records", "error: Write iso_date(added)",
		"SELECT max(added) FROM records", "error: Write iso_date(added)",
		"SELECT max(iso_date(added)) d FROM records", "d=2024-04-01")
	if warnings := s.Warnings(); len(warnings) > 0 {
		t.Errorf("got the warnings %q", warnings)
	}
	s = database(t, "CREATE TABLE t (p); INSERT INTO t VALUES ('1.204 €'), ('2,50 €'), ('$3'), ('Call us')")
	expect(t, s, "SELECT sum(number(p)) s FROM t", "s=1209.5")
	if got := fmt.Sprint(s.Warnings()); !strings.Contains(got, "several currencies") || !strings.Contains(got, "left out as NULL") {
		t.Errorf("got the warnings %s", got)
	}
}

func TestTheSchemaFits(t *testing.T) {
	many, wide := "BEGIN;", "CREATE TABLE wide (first"
	for i := range 500 {
		many += fmt.Sprintf("CREATE TABLE table%d (id INTEGER PRIMARY KEY, up REFERENCES table0(id));", i)
		wide += fmt.Sprintf(", column%d TEXT", i)
	}
	for sql, parts := range map[string][]string{
		shop + "CREATE VIEW broken AS SELECT * FROM gone; CREATE TABLE users AS SELECT 'x' AS password": {"password\n", "price TEXT, -- '£1,204.50', '£9.00', '£10.00'; text, so calculate, compare and sort with number(price)\n", `"order" TEXT`, "); -- 3 rows", "broken"},
		many + "COMMIT": {"CREATE TABLE table0 ( id INTEGER PRIMARY KEY, up REFERENCES table0(id)); -- 0 rows", "more tables", "pragma_table_info('TABLE')\n"},
		wide + ")":      {"column7 TEXT", "more columns", "pragma_table_info('TABLE')\n"},
	} {
		s := database(t, sql)
		s.timeLimit = time.Minute
		schema, err := s.Schema(t.Context(), 500)
		for _, part := range parts {
			if err != nil || !strings.Contains(schema.Outline, part) || tokens.Count(schema.Outline) > 500 {
				t.Errorf("no %q in %d tokens (%v):\n%s", part, tokens.Count(schema.Outline), err, schema.Outline)
			}
		}
	}
}

// A script is a policy that makes one query, and answers.
type script struct{ system string }

func (s *script) Decide(_ context.Context, turn agent.Turn) (agent.Decision, error) {
	if s.system = turn.System; len(turn.History) == 0 {
		return agent.Decision{Action: "query", Args: json.RawMessage(`{"query":"SELECT avg(price) a FROM records"}`)}, nil
	}
	return agent.Decision{Action: "answer", Args: json.RawMessage(`{"text":"9.5"}`)}, nil
}

func TestAnAnswerTellsWhatWasLeftOut(t *testing.T) {
	s, err := Read(t.Context(), "out.csv", []byte("source,status,price\na,ok,£9.00\na,ok,£10.00\nb,error,\n"))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	policy := new(script)
	answer, err := ask.New(s, policy, ask.Options{}).Ask(t.Context(), "What is the mean price?")
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(answer.Queries[0].Values, answer.Warnings); got != "[a=9.5] [pages that failed and were left out: 1]" || !strings.Contains(policy.system, "one SELECT") {
		t.Errorf("got %s, with the system message %q", got, policy.system)
	}
}

func TestTextFiles(t *testing.T) {
	const page = `{"source":"a","status":"ok","fields":{"name":["Urn","Mug"],"price":["1.204 €","?"]},`
	for _, c := range []struct{ name, text, rows, warnings string }{
		{"a.csv", "name,price,zip,n\nUrn,\"£1,204.50\",01234,1e-05\nMug,£9,98765,2\nJug,,,n/a\n", "name=Urn, price=1204.5, zip=01234, n=0.00001 | name=Mug, price=9, zip=98765, n=2 | name=Jug, price=NULL, zip=NULL, n=NULL", ""},
		{"a.csv", "\ufeffPrices, 2024\r\n\r\nname;price;day\r\nUrn;1.204,50;13.02.2024\r\nMug;9,00;01.03.2024\r\nTotal;1.213,50;\r\n", "name=Urn, price=1204.5, day=2024-02-13 | name=Mug, price=9, day=2024-03-01", "above the header that were left out: 1 line 6"},
		{"a.csv", "name;stock\nUrn;1.200\nMug;3\n", "name=Urn, stock=1200 | name=Mug, stock=3", `"1.200" was read as 1200`},
		{"page", "a,ver,price,b\n1.10,2.10,1.10,1.10\n1.1,2.9,1.1,1.25\n", "a=1.10, ver=2.10, price=1.1, b=1.1 | a=1.1, ver=2.9, price=1.1, b=1.25", ""},
		{"page", `[{"a": "<b>"}]`, "a=<b>", ""},
		{"a.jsonl", `{"a":1.5}` + "\n" + `{"a":"n/a"}`, "a=1.5 | a=NULL", ""},
		{"a.tsv", "a\tA\t\n£1\t1.204\t01/02/2024\n$2\t3\t03/04/2024\n", "a=£1, A_2=1.204, column3=01/02/2024 | a=$2, A_2=3, column3=03/04/2024", "nothing settles the decimal mark"},
		{"-", "source,status,name,change\na,ok,'=Urn,'+5\nb,\"error\",,\nc,suspect,Mug,-2\n", "source=a, status=ok, name==Urn, change=5 | source=c, status=suspect, name=Mug, change=-2", "failed and were left out: 1 records whose status is not ok"},
		{"a.jsonl", page + `"typed":{"price":[{"amount":1204,"currency":"EUR"},null]}}` + "\n" + `{"source":"b","status":"error","fields":{},"error":"404"}` + "\n" + `{"source":"c","sta`,
			"name=Urn, price=1204, price_currency=EUR, source=a, status=ok | name=Mug, price=NULL, price_currency=NULL, source=a, status=ok", "still be being written pages that failed and were left out: 1"},
		{"a.json", "[" + page + `"records":[{"source":"Urn","price":"1.204 €"}],"typed_records":[{"price":1204}]}]`, "source=Urn, price=1204, _source=a, status=ok", ""},
		{"a.json", `{"items":[{"id":9007199254740993,"maker":{"name":"Acme"},"tags":[1, 2]},{"new":true,"id":2}]}`, "id=9007199254740993, maker_name=Acme, tags=[1,2], new=NULL | id=2, maker_name=NULL, tags=NULL, new=1", ""},
	} {
		s, err := Read(t.Context(), c.name, []byte(c.text))
		if err != nil || !Recognise(c.name, []byte(c.text)) {
			t.Fatalf("%s: %v", c.text, err)
		}
		expect(t, s, "SELECT * FROM records", c.rows, "DELETE FROM records", "error: can only be read")
		if got := strings.Join(s.Warnings(), " "); !strings.Contains(got, c.warnings) || c.warnings == "" && got != "" {
			t.Errorf("%s: got the warnings %s", c.text, got)
		}
		s.Close()
	}
	for _, c := range [][3]string{
		{"a.csv", "a,b\n1,2\n3,4,5\n6,7\n", "line 3 has 3 values"}, {"a.csv", "a,b\nx,\"y\nz,w\n", "line 2 opens a quote"}, {"a.csv", "a,b\n", "no records"},
		{"a.jsonl", "{}\n{oops}\n{}\n", "line 2"}, {"a.json", "[1]", "not a JSON object"}, {"a.db", "text", "not a SQLite"}, {"a.csv", " ", "empty"},
		{"a.db", sqliteHeader + strings.Repeat("x", 200), "damaged"},
	} {
		if _, err := Read(t.Context(), c[0], []byte(c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: got %v, want %s", c[1], err, c[2])
		}
	}
}
