package crawl

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/page"
)

// actionWords mark a link that may do something when it is merely asked for.
var actionWords = strings.Fields(`logout logoff signout signoff login signin signup register delete remove destroy
	cancel clear reset cart basket bag checkout buy purchase add addtocart wishlist subscribe unsubscribe confirm approve
	accept reject vote upvote downvote like follow unfollow flag hide edit action download export
	abmelden löschen loeschen entfernen warenkorb déconnexion deconnexion supprimer panier salir cerrar eliminar borrar
	carrito sair excluir carrinho esci elimina carrello uitloggen verwijderen winkelwagen wyloguj koszyk выйти удалить корзина`)

var pageExtensions = strings.Fields(".html .htm .xhtml .shtml .php .asp .aspx .jsp .cfm .cgi .do")

// A link is an address on the same site that is safe to ask for.
type link struct {
	*url.URL
	address string
	element *html.Node
}

// String returns the address as the page gave it, which the parts cannot always spell.
func (l link) String() string { return l.address }

// safeLinks returns a page's links to other pages of a model address's site.
func safeLinks(p *page.Page, model *url.URL) (links []link) {
	anchors, _ := p.Select("a[href]:not([download], [role=button], [data-method], [data-turbo-method], [data-confirm], [rel~=nofollow])") // a fixed selector
	for _, n := range anchors {
		address, _, _ := strings.Cut(p.Resolve(page.Attr(n, "href")), "#")
		parsed, err := weburl.Parse(address)
		if err != nil || browser.Origin(address) != browser.Origin(model.String()) || load.WithoutCredentials(address) != address {
			continue
		}
		if l := (link{parsed, address, n}); !l.isFile() && !l.acts(model) && !isHidden(p, n) {
			links = append(links, l)
		}
	}
	return links
}

func isHidden(p *page.Page, n *html.Node) bool {
	return p.Hides(n) || n.Parent != nil && isHidden(p, n.Parent)
}

func (l link) isFile() bool {
	return extension(l.URL) != "" && !slices.Contains(pageExtensions, extension(l.URL))
}

// extension is "" for the end of a name such as "v1.2" or "j.r.tolkien".
func extension(address *url.URL) string {
	ending := strings.ToLower(path.Ext(address.Path))
	if len(ending) > len(".xhtml") || !strings.ContainsFunc(ending, unicode.IsLetter) {
		return ""
	}
	return ending
}

// acts reports whether a link's address or short label has an action word that the model's lacks.
func (l link) acts(model *url.URL) bool {
	words := addressWords(l.URL)
	if label := names.Words(cmp.Or(page.Attr(l.element, "aria-label"), page.Text(l.element))); len(label) <= 3 {
		words = append(words, label...)
	}
	usual := addressWords(model)
	for i, word := range words {
		joined := strings.Join(words[i:min(i+2, len(words))], "") // "log out"
		if !slices.Contains(usual, word) && slices.Contains(actionWords, word) || joined != word && slices.Contains(actionWords, joined) {
			return true
		}
	}
	return false
}

func addressWords(address *url.URL) []string {
	query, _ := url.QueryUnescape(address.RawQuery)
	return names.Words(address.Path + " " + query)
}

func segments(address *url.URL) []string {
	return strings.FieldsFunc(address.Path, func(r rune) bool { return r == '/' })
}

func parameters(address *url.URL) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(address.Query())), func(name string) bool { return strings.HasPrefix(name, "utm_") })
}

// How an address compares with another.
const (
	unlike      = iota
	sameDepth   // /kettles/steel and /help/returns
	sameShape   // /steel-kettle.html and /about-us.html
	samePattern // /item/12 and /item/34
)

// likeness says how far two addresses follow one pattern.
func likeness(a, b *url.URL) int {
	ours, theirs := segments(a), segments(b)
	if len(ours) != len(theirs) || extension(a) != extension(b) || !slices.Equal(parameters(a), parameters(b)) {
		return unlike
	}
	hasDigit := func(s string) bool { return strings.ContainsFunc(s, unicode.IsDigit) }
	isNumber := func(s string) bool { return strings.Trim(s, "0123456789") == "" }
	shared, differing, shaped := 0, 0, true
	for i, our := range ours {
		switch their := theirs[i]; {
		case isNumber(our) != isNumber(their):
			return unlike
		case our == their, isNumber(our):
			shared++
		default:
			differing++
			shaped = shaped && hasDigit(our) == hasDigit(their) && strings.ContainsAny(our, "-_") == strings.ContainsAny(their, "-_")
		}
	}
	switch {
	case differing <= min(shared, 1):
		return samePattern
	case shaped || shared > 0:
		return sameShape
	}
	return sameDepth
}

// listPromise ranks a link by how likely it leads to the list that a model address is in.
func (l link) listPromise(model *url.URL) int {
	ours, theirs := segments(model), segments(l.URL)
	if last := len(theirs) - 1; last >= 0 && strings.HasPrefix(theirs[last], "index.") {
		theirs = theirs[:last]
	}
	above := len(theirs) < len(ours) && slices.Equal(theirs, ours[:len(theirs)])
	promise := 1
	for n := range l.element.Ancestors() {
		if strings.Contains(strings.ToLower(page.Attr(n, "class")+page.Attr(n, "id")+page.Attr(n, "aria-label")), "crumb") && len(theirs) > 0 {
			return 3 + len(theirs)
		} else if n.Data == "footer" {
			promise = 0
		}
	}
	if above {
		return 2 + 2*len(theirs)
	}
	return promise
}
