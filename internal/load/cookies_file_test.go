package load

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/testkit/fuzz"
	"github.com/cssleuth/cssleuth/page"
)

const cookieFile = "# Netscape HTTP Cookie File\n.a.test\tTRUE\t/\tFALSE\t0\tid\thush1\n#HttpOnly_a.test\tFALSE\t/b\tTRUE\t99999999999\tkey\thush2\n"

func TestCookieFilesAsSaved(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cookieFile)
	for _, file := range []string{strings.ReplaceAll(cookieFile, "\n", "\r"), "\ufeff" + strings.ReplaceAll(cookieFile, "\n", "\r\n") + "\x1a", wide} {
		var got browser.Options
		if err := parseCookies([]byte(file), &got); err != nil || len(got.Cookies) != 2 || got.Cookies[0].Value != "hush1" || got.Cookies[1].Value != "hush2" {
			t.Errorf("%q gives %v, %v", file, got.Cookies, err)
		}
	}
}

func TestALargeInputIsNotCalledAPage(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cookies.txt")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, page.MaxSize+1)); err != nil {
		t.Fatal(err)
	}
	if err := readCookies(path, new(browser.Options)); !strings.HasPrefix(fmt.Sprint(err), "the file is larger than the limit of 64 MB") {
		t.Errorf("got %v", err)
	}
}

func FuzzCookies(f *testing.F) {
	state := `{"cookies": [{"name": "id", "value": "hush", "domain": ".a.test", "expires": -1}], "origins": [{"origin": "http://a.test", "localStorage": [{"name": "a", "value": "hush"}]}]}`
	fuzz.Text(f, []string{cookieFile, state}, func(t *testing.T, text string) {
		var got, again browser.Options
		if err := parseCookies([]byte(text), &got); err != nil {
			if strings.Contains(err.Error(), "hush") {
				t.Errorf("the error quotes the file: %v", err)
			}
			return
		}
		if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
			return
		}
		if err := parseCookies([]byte(strings.ReplaceAll(text, "\n", "\r")), &again); err != nil || !reflect.DeepEqual(got, again) {
			t.Errorf("with other line ends %v becomes %v, %v", got.Cookies, again.Cookies, err)
		}
	})
}
