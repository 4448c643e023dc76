package netguard

import (
	"errors"
	"net/netip"
	"strings"
	"testing"
)

// These addresses are only judged. Nothing here connects.
func TestJudge(t *testing.T) {
	for kind, addresses := range map[string]string{
		"":            "93.184.216.34 100.128.0.1 172.32.0.1 2606:4700::1 ::ffff:8.8.8.8 64:ff9b::808:808 2002:808:808::1",
		"loopback":    "127.0.0.1 127.255.0.9 ::1 ::ffff:127.0.0.1 64:ff9b::7f00:1 2002:7f00:1::1",
		"private":     "10.0.0.1 172.31.0.1 192.168.1.1 100.64.0.1 100.100.100.200 fd00:ec2::254 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:c0a8:101::1",
		"link-local":  "169.254.169.254 fe80::1 fe80::1%eth0 64:ff9b::a9fe:a9fe 2002:a9fe:a9fe::",
		"multicast":   "224.0.0.1 ff02::1",
		"unspecified": "0.0.0.0 :: ::ffff:0.0.0.0",
		"reserved":    "0.1.2.3 255.255.255.255 198.18.0.1 192.0.0.192 168.63.129.16 ::7f00:1 ::ffff:0:7f00:1 64:ff9b:1::a00:1 2001::1 fec0::1",
	} {
		for address := range strings.FieldsSeq(addresses) {
			err := new(Guard).judge("site.example", netip.AddrPortFrom(netip.MustParseAddr(address), 80))
			if errors.Is(err, ErrForbidden) != (kind != "") || err != nil && !strings.Contains(err.Error(), "is "+kind) {
				t.Errorf("%s: %v, want %q", address, err, kind)
			}
		}
	}
}

func TestExceptions(t *testing.T) {
	g, err := New("Wiki.example", "shop.example:8080", "10.1.0.0/16", "192.168.0.5:81", "[fd00::1]:82", "fd00::2")
	if err != nil {
		t.Fatal(err)
	}
	for dialled, allowed := range map[string]bool{
		"wiki.example. 10.9.9.9:1": true, "a.wiki.example 10.9.9.9:1": false,
		"shop.example 10.9.9.9:8080": true, "shop.example 10.9.9.9:80": false,
		"x 10.1.2.3:80": true, "x [::ffff:10.1.2.3]:80": true, "x 10.2.0.1:80": false, " 10.2.0.1:80": false,
		"x 192.168.0.5:81": true, "x 192.168.0.5:80": false,
		"x [fd00::1]:82": true, "x [fd00::1]:80": false, "x [fd00::2]:80": true,
	} {
		host, to, _ := strings.Cut(dialled, " ")
		if err := g.judge(host, netip.MustParseAddrPort(to)); (err == nil) != allowed {
			t.Errorf("%s: %v, want allowed = %v", dialled, err, allowed)
		}
	}
	for _, bad := range []string{"", "*", "*.example", "http://wiki.example", "a:0", "a:70000", ":80", "10.0.0.0/40", "a b"} {
		if _, err := New(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}
