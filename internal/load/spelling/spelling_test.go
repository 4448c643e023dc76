package spelling

import (
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strings"
	"testing"
	"unicode/utf16"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"pgregory.net/rapid"

	"github.com/cssleuth/cssleuth/internal/testkit/property"
)

func TestReplace(t *testing.T) {
	for secret, spellings := range map[string][]string{
		"Winter~2026":  {"Winter~2026", "Winter%7E2026", "Winter%7e2026", "Winter%257E2026", "&#87;inter&#x7E;2026", `Winter\x7e2026`},
		"Winter@20*26": {"Winter%4020*26", "Winter&commat;20%2A26", "Winter%26%2364%3B20*26"},
		"Wintér2026":   {`Wint\u00e9r2026`, `Wint\\u00E9r2026`, "Wint%E9r2026", "Wint%C3%A9r2026", "Wint&eacute;r2026", "WintÃ©r2026", "Wint\xe9r2026", "Wint\ufffdr2026"},
		"a b&c%41":     {"a+b%26c%2541", `a\sb&amp;c%41`, `a%2Bb\u0026amp;c%41`},
		"🔑 пароль":     {`\ud83d\udd11 %EF%E0%F0%EE%EB%FC`, `\u{1F511}+%u043F%u0430роль`, "%26%23128273%3B+%D0%C1%D2%CF%CC%D8"},
	} {
		r := NewReplacer(map[string]string{secret: "X", secret[:len("Winte")]: "short"})
		for _, spelling := range spellings {
			if got := r.Replace("<" + spelling + ">" + spelling); got != "<X>X" {
				t.Errorf("%s as %s gives %s", secret, spelling, got)
			}
		}
	}
	const others = `Winter%7F2026 winter~2026 Winter~202 Winter%7 &#; &amp \u{ \\\\\\ \u12 % \`
	if got := NewReplacer(map[string]string{"Winter~2026": "X"}).Replace(others); got != others {
		t.Errorf("other text became %s", got)
	}
}

// encoders each encode one character, or what other encoders have made of it.
var encoders = []func(string) string{
	func(s string) string { return s }, url.QueryEscape, url.PathEscape, html.EscapeString,
	func(s string) string {
		quoted, _ := json.Marshal(s)
		return string(quoted[1 : len(quoted)-1])
	},
	escaping(func(r rune) string { return fmt.Sprintf("% x", string(r)) }, "%"),
	escaping(func(r rune) string { return fmt.Sprintf("%d;", r) }, "&#"),
	escaping(func(r rune) string { return fmt.Sprintf("%X;", r) }, "&#x"),
	escaping(func(r rune) string { return strings.Trim(fmt.Sprintf("%04x", utf16.Encode([]rune{r})), "[]") }, `\u`),
}

// escaping returns an encoder that puts a lead before each word of a character's code.
func escaping(code func(rune) string, lead string) func(string) string {
	return func(text string) string {
		var out strings.Builder
		for _, r := range text {
			if isAlphanumeric(r) && len(text) > 1 {
				out.WriteRune(r)
			} else {
				out.WriteString(lead + strings.ReplaceAll(code(r), " ", lead))
			}
		}
		return out.String()
	}
}

func TestAPasswordIsFoundInAnyMixOfEncodings(t *testing.T) {
	characters := rapid.RuneFrom([]rune("Winter2069amux ~@*%&#;+\\/\"'<>=?{}\téßñ€яЖ密码ソ한🔑"))
	charsets := rapid.SampledFrom([]string{"utf-8", "windows-1252", "iso-8859-2", "koi8-r", "gbk", "big5", "shift_jis", "euc-kr"})
	property.Check(t, func(t *rapid.T) {
		password := rapid.StringOfN(characters, 5, 16, -1).Draw(t, "password")
		charset, _ := htmlindex.Get(charsets.Draw(t, "charset"))
		var spelled strings.Builder
		for _, character := range password {
			text := string(character)
			if rapid.Bool().Draw(t, "sent by a form") {
				sent, _ := encoding.HTMLEscapeUnsupported(charset.NewEncoder()).String(text)
				text = url.QueryEscape(sent)
			}
			for range 2 {
				text = encoders[rapid.IntRange(0, len(encoders)-1).Draw(t, "encoder")](text)
			}
			spelled.WriteString(text)
		}
		if got := NewReplacer(map[string]string{password: "X"}).Replace("(" + spelled.String() + ")"); got != "(X)" {
			t.Fatalf("%s gives %s", spelled.String(), got)
		}
	})
}
