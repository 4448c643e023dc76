package browser

import (
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/net/idna"
)

// checkAddress keeps loads to the web: file: and chrome: would read this computer.
func checkAddress(address string) error {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return fmt.Errorf("%q is %w", redact(address), ErrAddress)
	}
	return nil
}

// redact drops the user name and password from an address, which would otherwise
// spread to messages and to every link resolved against it.
func redact(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.User == nil {
		return address
	}
	u.User = nil
	return u.String()
}

// asciiHost returns a host name as it is sent.
func asciiHost(host string) string {
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		return ascii
	}
	return strings.ToLower(host)
}
