package netguard

import (
	"net/netip"
	"slices"
	"sync"
)

type ranges struct {
	shared, special, global, nat64, sixToFour []netip.Prefix
}

// known has what IANA's special-purpose registries add to netip's own tests.
var known = sync.OnceValue(func() ranges {
	return ranges{
		shared: prefixes("100.64.0.0/10"),
		special: prefixes("0.0.0.0/8", "192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "198.18.0.0/15", "198.51.100.0/24",
			"203.0.113.0/24", "240.0.0.0/4", "2001::/23", "2001:db8::/32", "3fff::/20",
			"168.63.129.16/32"), // Azure's host agent, which only looks public.
		global:    prefixes("0.0.0.0/0", "2000::/3"),
		nat64:     prefixes("64:ff9b::/96"),
		sixToFour: prefixes("2002::/16"),
	}
})

func prefixes(texts ...string) (all []netip.Prefix) {
	for _, text := range texts {
		all = append(all, netip.MustParsePrefix(text))
	}
	return all
}

// plain drops what would keep an address from matching its range.
func plain(address netip.Addr) netip.Addr { return address.WithZone("").Unmap() }

// reserved says what kind of address a plain one is, or "" if it is public.
func reserved(address netip.Addr) string {
	in := func(list []netip.Prefix) bool {
		return slices.ContainsFunc(list, func(p netip.Prefix) bool { return p.Contains(address) })
	}
	switch r, octets := known(), address.As16(); {
	case in(r.nat64):
		return reserved(netip.AddrFrom4([4]byte(octets[12:])))
	case in(r.sixToFour):
		return reserved(netip.AddrFrom4([4]byte(octets[2:6])))
	case address.IsLoopback():
		return "loopback"
	case address.IsPrivate(), in(r.shared):
		return "private"
	case address.IsLinkLocalUnicast():
		return "link-local"
	case address.IsMulticast():
		return "multicast"
	case address.IsUnspecified():
		return "unspecified"
	case in(r.special), !in(r.global):
		return "reserved"
	}
	return ""
}
