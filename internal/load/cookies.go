package load

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/textfile"
)

// readCookies adds what a cookie file holds to the options. No error quotes the file.
func readCookies(path string, options *browser.Options) error {
	data, err := ReadInput(path)
	if err != nil {
		return err
	}
	return parseCookies(data, options)
}

func parseCookies(data []byte, options *browser.Options) error {
	text, err := textfile.Bytewise(data)
	if err != nil {
		return fmt.Errorf("%w: give a cookies.txt or a Playwright storage state", err)
	}
	if start := strings.TrimSpace(text); strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") {
		err = parseStorageState([]byte(start), options)
	} else {
		options.Cookies, err = parseNetscape(text)
	}
	if err != nil {
		return err
	}
	options.Cookies = slices.DeleteFunc(options.Cookies, func(c *http.Cookie) bool { return !c.Expires.IsZero() && c.Expires.Before(time.Now()) })
	if len(options.Cookies)+len(options.Storage) == 0 {
		return errors.New("the file has no cookies, or only expired ones: log in and export them again")
	}
	return nil
}

func parseNetscape(text string) (cookies []*http.Cookie, err error) {
	for i, line := range strings.Split(text, "\n") {
		line, httpOnly := strings.CutPrefix(strings.TrimLeft(line, " "), "#HttpOnly_")
		if strings.TrimSpace(line) == "" || strings.HasPrefix(line, "#") {
			continue
		}
		columns := strings.SplitN(line, "\t", 7)
		if len(columns) < 6 {
			return nil, fmt.Errorf("line %d does not have the seven tab-separated columns of cookies.txt: give that format or a Playwright storage state", i+1)
		}
		columns = append(columns, "") // An empty value may lack its tab.
		expires, err := strconv.ParseFloat(cmp.Or(columns[4], "0"), 64)
		if err != nil || math.IsNaN(expires) {
			return nil, fmt.Errorf("line %d: the fifth column is not a time in seconds", i+1)
		}
		domain := strings.TrimPrefix(columns[0], ".")
		if strings.EqualFold(columns[1], "TRUE") {
			domain = "." + domain
		}
		cookies = append(cookies, &http.Cookie{
			Domain: domain, Path: columns[2], Secure: strings.EqualFold(columns[3], "TRUE"),
			Expires: expiry(expires), Name: columns[5], Value: columns[6], HttpOnly: httpOnly,
		})
	}
	return cookies, nil
}

// parseStorageState also takes the list of cookies alone.
func parseStorageState(data []byte, options *browser.Options) error {
	var state struct {
		Cookies []struct {
			Name, Value, Domain, Path, SameSite string
			Expires                             float64
			HTTPOnly, Secure                    bool
		}
		Origins []struct {
			Origin       string
			LocalStorage []struct{ Name, Value string }
		}
	}
	var into any = &state
	if data[0] == '[' {
		into = &state.Cookies
	}
	if json.Unmarshal(data, into) != nil {
		return errors.New("this is not a Playwright storage state: save one with context.storageState, or give a cookies.txt")
	}
	sameSite := map[string]http.SameSite{"Strict": http.SameSiteStrictMode, "Lax": http.SameSiteLaxMode, "None": http.SameSiteNoneMode}
	for _, c := range state.Cookies {
		options.Cookies = append(options.Cookies, &http.Cookie{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: cmp.Or(c.Path, "/"),
			Expires: expiry(c.Expires), HttpOnly: c.HTTPOnly, Secure: c.Secure, SameSite: sameSite[c.SameSite],
		})
	}
	options.Storage = map[string]map[string]string{}
	for _, origin := range state.Origins {
		items := map[string]string{}
		for _, item := range origin.LocalStorage {
			items[item.Name] = item.Value
		}
		options.Storage[origin.Origin] = items
	}
	return nil
}

// expiry returns the zero time for a cookie that lasts as long as the session.
func expiry(seconds float64) time.Time {
	const farOff = 1e11 // Some exports count in smaller units.
	if seconds > 0 {
		return time.Unix(int64(min(seconds, farOff)), 0)
	}
	return time.Time{}
}
