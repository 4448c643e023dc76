package weburl

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cssleuth/cssleuth/internal/testkit/property"
)

func TestTheShortCutAgreesWithTheParser(t *testing.T) {
	pieces := rapid.SampledFrom(strings.Fields(`http:// https:// http://a.example/ / / / a b.html shop.example A 1 0x1 . .. %2e %2E % %20 ? # : @ - -- xn-- [ ] \ ' | ; = & é`))
	bases := []*URL{nil, New("https://u:p@shop.example:8443/en/kettles?a=/b#c?/"), New("http://shop.example"), New("file:///a/b"), New("about:blank")}
	property.Check(t, func(t *rapid.T) {
		for range 50 {
			link := strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, "link"), "")
			for _, base := range bases {
				if got, want := base.Resolve(link), base.Join(link).String(); got != want {
					t.Fatalf("%q from %s is %q, want %q", link, base, got, want)
				}
			}
		}
	})
}

func TestParts(t *testing.T) {
	const address = "HTTP://a%40b:50%@Bücher.example:80/50%-off%20now?q=1%#top"
	u, err := Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	password, _ := u.User.Password()
	got := strings.Join([]string{u.Scheme, u.User.Username(), password, u.Host, u.Path, u.RawQuery, u.Fragment}, "|")
	if want := "http|a@b|50%|xn--bcher-kva.example|/50%-off now|q=1%|top"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := New("http://a.example/5%").WithUserOf(New(address)), "http://a%40b:50%@a.example/5%"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if _, err := Parse("/relative"); err == nil {
		t.Error("a relative address was taken")
	}
}
