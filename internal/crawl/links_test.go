package crawl

import (
	"net/url"
	"testing"

	"github.com/cssleuth/cssleuth/page"
)

func address(t *testing.T, path string) *url.URL {
	parsed, err := url.Parse("https://shop.example" + path)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestLikeness(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want int
	}{
		{"/item/12", "/item/345", samePattern},
		{"/books/dune_12/index.html", "/books/emma_7/index.html", samePattern},
		{"/2024/05/soup", "/2023/11/apple-pie/", samePattern},
		{"/view.php?id=1", "/view.php?id=2&utm_source=x", samePattern},
		{"/steel-kettle.html", "/tin-mug.html", sameShape},
		{"/Steel-Kettle/dp/B01", "/Mug/dp/B02", sameShape},
		{"/kettles/steel-2", "/help/returns", sameDepth},
		{"/item/12", "/item/new", unlike},
		{"/item/12", "/item/12/reviews", unlike},
		{"/item/12", "/item/13?sort=price", unlike},
	} {
		if got := likeness(address(t, test.a), address(t, test.b)); got != test.want {
			t.Errorf("%s and %s: got %d, want %d", test.a, test.b, got, test.want)
		}
	}
}

func TestSafeLinks(t *testing.T) {
	model := address(t, "/bag/tote")
	for markup, want := range map[string]bool{
		`<a href="satchel">Satchel</a>`:                        true,
		`<a href="/bag/v1.2">How to remove a stain</a>`:        true,
		`<a href="/user/log-out">Bye</a>`:                      false,
		`<a href="/user/signOut">Bye</a>`:                      false,
		`<a href="/bag/7?do=delete">7</a>`:                     false,
		`<a href="/bag/7?csrf_token=1">7</a>`:                  false,
		`<a href="/bag/7">Add to cart</a>`:                     false,
		`<a href="/bag/7" aria-label="Löschen">×</a>`:          false,
		`<a href="/bag/7" download>7</a>`:                      false,
		`<a href="/bag/7.ZIP">7</a>`:                           false,
		`<div hidden><a href="/bag/7">7</a></div>`:             false,
		`<a href="https://shop.example.org/bag/7">7</a>`:       false,
		`<a href="https://ann:pw@shop.example/bag/7">7</a>`:    false,
		`<a href="javascript:go()">7</a><a href="mailto:a@b">`: false,
	} {
		p, err := page.Parse([]byte(markup), page.Origin{URL: model.String()})
		if err != nil {
			t.Fatal(err)
		}
		if got := len(safeLinks(p, model)) > 0; got != want {
			t.Errorf("%s is followed: got %v, want %v", markup, got, want)
		}
	}
}
