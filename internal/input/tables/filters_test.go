package tables

import (
	"fmt"
	"strings"
	"testing"
)

const goods = `CREATE TABLE t (name TEXT, maker TEXT, pt TEXT, price REAL, loose, added TEXT, day TEXT, ver TEXT);
	INSERT INTO t VALUES ('Pot', 'Émile', 'N/A', NULL, 1, '5 May 2023', '2023-05-05 10:00', '1.9'), ('Urn', 'Acme', '£40', 40, 40, '2 March 2024', '2024-03-02 09:00', '1.10'),
		('Mug', 'Acme', '£9', 9, 9, '10 January 2024', '2024-01-10 08:00', '1.1');`

func TestFiltersThatWouldMissRowsAreRefused(t *testing.T) {
	s := database(t, goods)
	for want, filters := range map[string][]string{
		"error: without quotes": {
			"WHERE number(pt) > '5'", "WHERE number(t.pt) NOT BETWEEN 5 AND '50'", "WHERE '5' < number(pt)", "WHERE number(pt) IN (1, '9')", "WHERE price * 2 > '5'",
			"GROUP BY maker HAVING avg(price) > '5'", "GROUP BY maker HAVING max(price) > '5'", "GROUP BY maker HAVING n = '2'", "WHERE price > '£5'", "WHERE loose > '5'",
			"WHERE (SELECT avg(price) FROM t) > '5'",
		},
		"error: Write iso_date(added)": {"WHERE added = '2024-03-02'", "WHERE added LIKE '2024-03%'", "WHERE added LIKE '2024%'", "WHERE added IN ('2024-03-02')"},
		"error: in that form":          {"WHERE day > '2 March 2024'", "WHERE day LIKE '%March%'", "WHERE iso_date(added) = '2 March 2024'"},
		"error: LIKE '2024-03-02%'":    {"WHERE day = '2024-03-02'"},
		"error: in quotes":             {"WHERE strftime('%Y', day) = 2024", "WHERE ver = 1.10"},
		"error: Write 'Acme'":          {"WHERE maker = 'acme'", "WHERE t.maker NOT IN ('x', 'ACME')"},
		"error: Write 'Émile'":         {"WHERE maker = 'émile'"},
		"error: in lower case":         {"WHERE lower(maker) = 'Acme'"},
		"n=0":                          {"WHERE maker = 'Zed'"},
		"n=1":                          {"WHERE ver = '1.10'", "WHERE added = '2 March 2024'", "WHERE iso_date(added) = '2024-03-02'", "WHERE pt = '£9'"},
		"n=2": {
			"WHERE number(pt) > 5", "WHERE price BETWEEN '5' AND '50'", "WHERE added LIKE '%2024'", "WHERE strftime('%Y', day) = '2024'", "WHERE day > '2024-01-01'",
			"WHERE maker = 'acme' COLLATE NOCASE", "WHERE maker IN ('acme', 'Acme')", "WHERE lower(maker) = 'acme'", "WHERE price <> ''",
		},
	} {
		for _, filter := range filters {
			expect(t, s, "SELECT count(*) AS n FROM t "+filter, want)
		}
	}
}

func TestNullIsNotTheLeast(t *testing.T) {
	s := database(t, goods+"INSERT INTO t (name, pt) VALUES ('Bag', 'Call us')")
	expect(t, s,
		"SELECT name FROM t ORDER BY number(pt) LIMIT 1", "name=Mug",
		"SELECT number('Free') n FROM t LIMIT 1", "n=0",
		"SELECT name FROM t ORDER BY price ASC, name -- all", "name=Mug | name=Urn | name=Bag | name=Pot",
		"SELECT (SELECT name FROM t ORDER BY price LIMIT 1);", "(SELECT name FROM t ORDER BY price LIMIT 1)=Mug",
		"SELECT name FROM (SELECT name, count(*) OVER (ORDER BY price ROWS UNBOUNDED PRECEDING) r FROM t) WHERE r = 1", "name=Mug",
		"SELECT name FROM t ORDER BY price NULLS FIRST, name DESC LIMIT 1", "name=Pot")
	if got := fmt.Sprint(s.Warnings()); !strings.Contains(got, "no digits") {
		t.Errorf("got the warnings %s", got)
	}
}

func TestVoidResults(t *testing.T) {
	s := database(t, goods)
	for query, want := range map[string]string{
		"SELECT 'Zed', 42": "reads nothing", "SELECT 'Zed' FROM t": "reads nothing", "WITH x(a) AS (VALUES (1)) SELECT count(*), a FROM x": "reads nothing",
		"SELECT avg(price) FROM t WHERE name = 'Zed'": "only NULL",
		"SELECT count(*) FROM t":                      "", "SELECT name, price FROM t LIMIT 1": "", "SELECT name FROM pragma_table_info('t')": "",
	} {
		if q, err := s.Report(t.Context(), query); err != nil || (q.Void == "") != (want == "") || !strings.Contains(q.Void, want) {
			t.Errorf("%s: got %+v, %v", query, q, err)
		}
	}
}

func TestPagesAreNotTakenForTables(t *testing.T) {
	for _, text := range []string{"<p>a, b</p>\n<p>c, d</p>", "Hello, world", "{{ a }}, b", "Dear Sir,\n<p>one</p>\n<p>two</p>", ""} {
		if Recognise("page", []byte(text)) {
			t.Errorf("%q is taken for a table", text)
		}
	}
}
