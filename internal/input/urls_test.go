package input

import (
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/cssleuth/cssleuth/internal/testkit/fuzz"
)

func TestLines(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeffhttp://a/#top\r\n\r\n  # note\r\n\thttp://b/ # why\rpage #2.html": "[http://a/#top http://b/ page #2.html]",
		"\xff\xfea\x00\r\x00\n\x00b\x00":                                         "[a b]",
		"a\nb\x00":                                                               "[a error]",
		strings.Repeat("a", 2<<20):                                               "[error]",
	} {
		var got []string
		for line, err := range Lines(strings.NewReader(text)) {
			if err != nil {
				line = "error"
			}
			got = append(got, line)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%.60q gives %q, want %s", text, got, want)
		}
	}
}

func collect(entries iter.Seq2[string, error]) (all []string) {
	for entry, err := range entries {
		if err != nil {
			entry = err.Error()
		}
		all = append(all, entry)
	}
	return all
}

func TestListsAsTables(t *testing.T) {
	const both = "http://a/1 http://a/2"
	for _, test := range []struct{ name, text, want string }{
		{"", "URL,name\nhttp://a/1,Kettle\nhttp://a/2,Mug", both},
		{"", "My pages, March\n\nName;Adresse;Preis\rKettle;http://a/1;24,00\r;;\rTeapot;;1\rMug;http://a/2;4", both},
		{"", "sep=|\nname|link\nno page|\nKettle|http://a/1\nname|link\n#2|http://a/2", both},
		{"", "\"name\";\"url\"\n\"Kettle,\n\"\"steel\"\"\";\"http://a/1\"\n5\" mug;http://a/2", both},
		{"", "image,product\nhttp://a/1.jpg,http://a/1\nhttp://a/2.jpg,http://a/2", both},
		{"", "\turl\n\thttp://a/1\n\thttp://a/2", both},
		{"", "http://a/1,Steel kettle\nhttp://a/2,Mug, tin\n", both},
		{"", "http://a/1\tkettle\nhttp://a/2\tmug", both},
		{"", "1,http://a/1\n2,http://a/2", both},
		{"a.txt", "http://a/1,Kettle\nhttp://a/2,Mug", both},
		{"a.CSV", "http://a/1,kettle\nhttp://a/2,4", both},
		{"a.csv", "Seiten\nhttp://a/1\nhttp://a/2", both},
		{"a.csv", "file,name\na.html,Kettle\nb,Mug", "a.html b"},
		{"", "Product URL\nhttp://a/1,2\n\"http://a/3,4\"", "http://a/1,2 http://a/3,4"},
		{"", "url,name\n\"http://a/1,2\",caf\xe9\nhttp://a/caf\xe9,b\n\x1a", "http://a/1,2 http://a/café"},

		{"", "http://a/@1.5,2.5 # here, now\nhttp://a/Paris,_Texas;v=1|2", "http://a/@1.5,2.5 http://a/Paris,_Texas;v=1|2"},
		{"a.txt", "http://a/?in=Paris,Rome\nhttp://a/?in=Oslo,Bern", "http://a/?in=Paris,Rome http://a/?in=Oslo,Bern"},
		{"a.txt", "http://a/?u=1,http://b/\nhttp://a/c,d", "http://a/?u=1,http://b/ http://a/c,d"},
		{"a.csv", "http://a/1,2\nhttp://a/3", "http://a/1,2 http://a/3"},
		{"a.txt", "a,b.html\nc,d.html", "a,b.html c,d.html"},
		{"a.txt", "not a url\na.example/1\nhttp://a/2", "not a url a.example/1 http://a/2"},

		{"a.csv", "http://a/?ids=1,2", "line 1: the comma may be part of the URL"},
		{"", "url,name\r\n\r\nhttp://a/1,2,Kettle", "line 3 has 3 cells, not 2"},
		{"", "name,url\nMug;http://a/2", "line 2 has its URL outside column 2"},
		{"", "shop,maker\nhttp://a/1,http://b/1", "line 1: columns 1 and 2 could both"},
		{"", "url,name\nhttp://a/1,\"Kettle\nhttp://a/2,\"Mug\"", "line 2: a quote is not closed"},
	} {
		entries := FileLines(strings.NewReader(test.text), test.name)
		if test.name == "" {
			entries = Lines(strings.NewReader(test.text))
		}
		if got := strings.Join(collect(entries), " "); got != test.want && (!strings.HasPrefix(test.want, "line ") || !strings.HasPrefix(got, test.want)) {
			t.Errorf("%q gives %q, want %q", test.text, got, test.want)
		}
	}
}

func TestAnEntryComesBeforeTheNextLineIsRead(t *testing.T) {
	for _, start := range []string{"http://a/1\r", "name,url\nKettle,http://a/1\n", "\"http://a/1\";\"Kettle\"\n"} {
		rest := strings.NewReader("http://a/2\n")
		next, stop := iter.Pull2(Lines(io.MultiReader(strings.NewReader(start), rest)))
		if entry, err, _ := next(); entry != "http://a/1" || rest.Len() == 0 {
			t.Errorf("%q: got %q, %v, with %d bytes unread", start, entry, err, rest.Len())
		}
		stop()
	}
}

func FuzzLines(f *testing.F) {
	fuzz.Text(f, []string{"http://a/1,2 # why\r\n\r\nb.html", "Pages\nname;url\n\"a\nb\";http://a/1\n", "sep=,\nhttp://a/1,Steel kettle"}, func(t *testing.T, text string) {
		got := collect(Lines(strings.NewReader(text)))
		if slow := collect(Lines(iotest.OneByteReader(strings.NewReader(text)))); !slices.Equal(got, slow) || slices.Contains(got, "") {
			t.Errorf("got %q at once, and %q byte by byte", got, slow)
		}
		// Whatever a URL holds, it is read back from a plain list and from a table.
		address := "http://a/1," + strings.NewReplacer("%2C", ",", "%3B", ";", "%7C", "|").Replace(url.QueryEscape(text)) + "z"
		want := []string{address, "http://a/2"}
		if got := collect(FileLines(strings.NewReader(strings.Join(want, "\n")), "a.txt")); !slices.Equal(got, want) {
			t.Errorf("the list %q gives %q", want, got)
		}
		for _, separator := range Separators {
			var table strings.Builder
			w := csv.NewWriter(&table)
			w.Comma = separator
			name := strings.NewReplacer("\x00", "", "://", "").Replace(text)
			_ = w.WriteAll([][]string{{"name", "url"}, {"Kettle", address}, {"x" + name, want[1]}})
			if got := collect(Lines(strings.NewReader(table.String()))); !slices.Equal(got, want) && strings.Count(name, "\n")+strings.Count(name, "\r") < 100 {
				t.Errorf("the table %q gives %q", table.String(), got)
			}
		}
	})
}
