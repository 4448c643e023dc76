package cssleuth

import (
	"errors"

	"github.com/cssleuth/cssleuth/internal/base/netguard"
)

// ErrForbidden means that a [Guard] refused the page's address, or one that it redirects to.
var ErrForbidden = netguard.ErrForbidden

// A Guard keeps loads to the public internet, for URLs that come from strangers.
// It refuses private, loopback, link-local and other reserved addresses at
// connection time, so it covers redirects, DNS answers and all that a page sends.
// A nil Guard allows everything. It is safe for concurrent use.
type Guard struct{ rules netguard.Guard }

// NewGuard returns a guard with exceptions: host names, host:port pairs, addresses
// and CIDR ranges. A name is allowed whatever it resolves to.
func NewGuard(allow ...string) (*Guard, error) {
	rules, err := netguard.New(allow...)
	if err != nil {
		return nil, kindError{ErrInput, err}
	}
	return &Guard{*rules}, nil
}

func (o LoadOptions) checkGuard() error {
	switch {
	case o.Guard == nil:
	case o.Session.BrowserURL != "":
		return errors.New("a remote browser makes its own connections, which cannot be guarded: drop it, or turn the guard off")
	case o.Session.Proxy != "":
		return errors.New("a proxy makes its own connections, which cannot be guarded: drop it, or turn the guard off")
	}
	return nil
}
