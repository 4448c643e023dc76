package browser

import (
	"fmt"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/weburl"
)

// checkAddress keeps loads to the web: file: and chrome: would read this computer.
func checkAddress(address string) error {
	if webAddress(address) == nil {
		return fmt.Errorf("%q is %w", redact(address), ErrAddress)
	}
	return nil
}

// webAddress returns nil unless the address is http or https and names its host.
// The standard would take the start of the path for one that is missing.
func webAddress(address string) *weburl.URL {
	_, rest, _ := strings.Cut(address, ":")
	if u := weburl.New(address); u.IsWeb() && strings.HasPrefix(rest, "//") && !strings.HasPrefix(rest, "///") {
		return u
	}
	return nil
}

// redact drops the user name and password from an address, which would otherwise
// spread to messages and to every link resolved against it.
func redact(address string) string {
	if !strings.Contains(address, "@") {
		return address
	}
	if u := weburl.New(address); u != nil && u.Parts().User != nil {
		return u.WithUserOf(nil)
	}
	return address
}
