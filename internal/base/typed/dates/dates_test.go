package dates

import (
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/cssleuth/cssleuth/internal/testkit/property"
)

func readAlone(text, language string, kind Kind) (string, error) {
	format, _ := Learn([]string{text}, "", language)
	return format.Read(text, kind)
}

func TestRead(t *testing.T) {
	for kind, cases := range map[Kind]map[string]string{
		Date: {
			"Posted on March 3rd, 2020 by Ann": "2020-03-03", "the 21st of June 1999": "1999-06-21",
			"1er août 2021": "2021-08-01", "mar, 3 mar 2020": "2020-03-03", "7 fev 2019": "2019-02-07",
			"5-го мая 2018 года": "2018-05-05", "Втр, 5 мар. 2019 г.": "2019-03-05", "3 ARALIK 2020": "2020-12-03",
			"2020. március 15-én": "2020-03-15", "ngày 05 tháng 03 năm 2021": "2021-03-05", "٢٥ مارس ٢٠٢٠": "2020-03-25",
			"二〇一八年十二月二十一日": "2018-12-21", "２０２１年４月５日（月）": "2021-04-05", "3 มีนาคม 2563": "2020-03-03",
			"12-Mar-14": "2014-03-12", "20240903": "2024-09-03", "05/05/2020": "2020-05-05", "4 May 2020 10:00 CST": "2020-05-04",
			"Wed Aug 5 12:00:00 CST 2015": "2015-08-05", "Tháng Mười Một 2, 2019": "2019-11-02",
			"2 days ago": "", "yesterday": "", "March 3": "", "March 2020": "", "March 10-12": "", "3-5 March 2020": "",
			"Dec 10, 11:02": "", "Dec 10, 11 pm": "", "12 items in March 2020": "", "30 February 2020": "", "29.02.2021": "",
			"Monday, 3 March 2020": "", "lundi 3 mars 2020": "", "1 May 2020 to 3 May 2020": "", "03/04/2020": "",
			"13.04.20 - 15.04.20": "", "01.03 - 15.03.2020": "", "15.03.2020 - 17.03": "", "5 listopada 2020": "",
			"平成28年3月20日": "", "25/03/2563": "", "": "",
		},
		DateTime: {
			"Sept. 3, 2024, 4:05 p.m.": "2024-09-03T16:05:00", "Sept. 3, 2024, 4 p.m.": "2024-09-03T16:00:00",
			"March 3, 2024, noon": "2024-03-03T12:00:00", "May 3, 2024, midnight": "2024-05-03T00:00:00",
			"Jan. 3, 2024, 12:05 a.m.": "2024-01-03T00:05:00", "2024-09-03T16:05:01.250Z": "2024-09-03T16:05:01.25Z",
			"2024-09-03T10:05-11:00": "2024-09-03T10:05:00-11:00", "20240903T160500+0530": "2024-09-03T16:05:00+05:30",
			"Tue Mar 3 10:00:00 UTC 2020": "2020-03-03T10:00:00Z", "3 Mar 2020 4:32 pm EDT": "2020-03-03T16:32:00-04:00",
			"Tue Mar 03 2020 10:00:00 GMT+0100 (Central European Standard Time)": "2020-03-03T10:00:00+01:00",
			"3 mars 2020 à 9h05": "2020-03-03T09:05:00", "23.9.2024 klo 16.05": "2024-09-23T16:05:00",
			"12:30 Uhr am 3. März 2020": "2020-03-03T12:30:00", "2018年1月2日晚9:00": "2018-01-02T21:00:00",
			"2018년 1월 2일 오후 3시 4분": "2018-01-02T15:04:00", "2018年1月2209:15": "2018-01-22T09:15:00",
			"3 May 2020": "2020-05-03", "3 May 2020, teatime": "", "3 mai 2020 soir": "",
			"3 May 2020 10:00 CST": "", "3 May 2020 10:00-12:00": "", "3 May 2020 25:00": "", "3 May 2020 16:00 am": "",
		},
		Time: {
			"4:05 PM": "16:05:00", "12 pm": "12:00:00", "noon": "12:00:00", "16.05": "16:05:00", "8:30 вечера": "20:30:00",
			"1:26 صبح": "01:26:00", "6:31 م": "18:31:00",
			"03/04/2020 10:15": "10:15:00", "9:00 - 17:00": "", "3 hours ago": "", "2 h ago": "", "10:615": "", "110:15": "",
		},
	} {
		for text, want := range cases {
			if got, err := readAlone(text, "", kind); got != want || (err == nil) != (want != "") {
				t.Errorf("%s %q = %q, %v; want %q", kind, text, got, err, want)
			}
		}
	}
}

func TestLearn(t *testing.T) {
	for _, c := range []struct {
		texts, language string
		hint, order     Order
		settled         bool
		first           string
	}{
		{"03/04/2020|13/04/2020", "en-US", "", DMY, true, "2020-04-03"},
		{"03/04/2020|04/13/2020|n/a", "de", "", MDY, true, "2020-03-04"},
		{"03/04/2020|13/04/2020|04/13/2020", "de", "", "", false, ""},
		{"03/04/2020", "", "", "", false, ""},
		{"03/04/2020", "en", "", "", false, ""},
		{"03/04/2020", "ja", "", "", false, ""},
		{"03.04.2020", "en-US", "", "", false, ""},
		{"03/04/2020", "en-US", "", MDY, true, "2020-03-04"},
		{"03/04/2020", "en_GB", "", DMY, true, "2020-04-03"},
		{"03/04/2020", "fr", MDY, MDY, true, "2020-03-04"},
		{"13/04/2020", "", MDY, MDY, true, ""},
		{"03/04/05", "zh-Hans-CN", "", YMD, true, "2003-04-05"},
		{"25/12/14", "en", "", DMY, true, "2014-12-25"},
		{"2020-03-04|3 May 2020", "de", "", "", true, "2020-03-04"},
		{"2020-03-04", "", DMY, DMY, true, "2020-03-04"},
		{"5 listopada 2020", "hr", "", "", true, "2020-10-05"},
		{"5 listopada 2020|1 grudnia 2020", "", "", "", true, "2020-11-05"},
		{"14-Mar-12", "", YMD, YMD, true, "2014-03-12"},
		{"1399/01/12", "fa", "", "", true, ""},
	} {
		texts := strings.Split(c.texts, "|")
		format, settled := Learn(texts, c.hint, c.language)
		if first, _ := format.Read(texts[0], Date); format.Order != c.order || settled != c.settled || first != c.first {
			t.Errorf("%+v: got %q, %t, %q", c, format.Order, settled, first)
		}
	}
}

func TestKindOf(t *testing.T) {
	for text, want := range map[string]Kind{
		"03/04/2020": Date, "3 mai 2020": Date, "Sept. 3, 2024, noon": DateTime, "16:05": Time, "4 p.m.": Time,
		"2020": "", "20200304": "", "1.2.10": "", "10-11-12": "", "12.50": "", "3:45": "", "2h": "", "noon": "", "Minutes of 3 May 2020": "",
	} {
		if got := KindOf(text); got != want {
			t.Errorf("KindOf(%q) = %q, want %q", text, got, want)
		}
	}
}

// Every text is read rightly in its language, and without the language it is never read wrongly.
func TestWhatBabelWritesIsReadBack(t *testing.T) {
	table, err := os.ReadFile("testdata/babel.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		row := strings.Split(strings.TrimSpace(line), "\t")
		language, short, want, text := row[0], row[1] == "short", row[2], row[3]
		mayFail := short && (language == "en" || language == "th" || language == "fa") // no region; other calendars
		if got, err := readAlone(text, language, DateTime); got != want && (err == nil || !mayFail) {
			t.Errorf("%s %q = %q, %v; want %s", language, text, got, err, want)
		}
		if got, err := readAlone(text, "", DateTime); err == nil && got != want {
			t.Errorf("%q = %q without its language, %s; want %s", text, got, language, want)
		}
	}
}

func TestAnyValueIsISO8601(t *testing.T) {
	pieces := strings.Fields("3 03 13 31 2020 99999999999999999999 mar May lundi pm noon UTC T z h 年 月 十 : . / - + ,")
	property.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(append(pieces, " ", "3 May 2020 ", "10:15")), 0, 8).Draw(t, "pieces"), "")
		KindOf(text)
		for kind, layout := range map[Kind]string{Date: time.DateOnly, DateTime: "2006-01-02T15:04:05", Time: time.TimeOnly} {
			got, err := readAlone(text, "", kind)
			if kind == DateTime && len(got) == len(time.DateOnly) && !strings.Contains(text, "10:15") {
				layout = time.DateOnly // the text states no time
			}
			_, local := time.Parse(layout, got)
			_, zoned := time.Parse(layout+"Z07:00", got)
			if err == nil && local != nil && zoned != nil {
				t.Fatalf("%s %q = %q", kind, text, got)
			}
		}
	})
}
