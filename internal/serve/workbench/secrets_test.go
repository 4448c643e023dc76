package workbench

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/load/sent"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
)

// membersPage has "sesame" in each secret, and a # for what differs at each visit.
const membersPage = `<!doctype html><meta name=csrf-param content=authenticity_token><meta name=csrf-token content="sesame#a+b/c=">
<body data-session-id=sesame#body hx-headers='{"X-CSRFToken": "sesame#header"}'>
<form><input type=hidden name=authenticity_token value="sesame#&#43;form"><input type=hidden name=_token value=sesame#other>
<input type=password value=sesame><input type=hidden name=product value=kettle2041></form>
<a href="/out;jsessionid=sesame#path?_wpnonce=sesame#query&amp;again=sesame#a%2Bb%2Fc%3D">Out</a><a href="ftp://ann:sesame#@localhost/">Files</a>
<a class=next href="?pageToken=page2token">Next</a><b data-auth-token=shown1234>shown1234</b>
<ul><li data-token=coin0001a>A<li data-token=coin0002b>B<li data-token=coin0003c>C</ul>
<script>var settings = {accessToken: 'sesame#script', "copy": "sesame#a+b\/c="}</script>`

func TestAnOpenedPageHasNoTokens(t *testing.T) {
	var visits atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, strings.ReplaceAll(membersPage, "sesame#", fmt.Sprint("sesame", visits.Add(1))))
	}))
	defer site.Close()
	const fields = `version: 1
fields:
  product: {selector: "[name=product]", attribute: value}
  coins: {selector: li, attribute: data-token}
  next: {selector: .next, attribute: href}
  shown: {selector: b}
  token: {selector: "[name=authenticity_token]", attribute: value}`
	whole, _ := read(cssleuth.Source{HTML: membersPage})
	for _, options := range []cssleuth.LoadOptions{{Static: true}, {Browser: browsertest.Path(t)}} {
		r := newRoutes(t, Options{}, options)
		got := answerTo[opened](r, "/ui/open", members{"url": site.URL})
		p, err := read(got.Source)
		if err != nil {
			t.Fatal(err)
		}
		kept := got.Source.HTML + got.Picture
		if !options.Static {
			raw, _ := sent.Page(p).Save(nil)
			kept += string(raw)
		}
		if at := strings.Index(kept, "sesame"); at >= 0 || len(p.Elements()) != len(whole.Elements()) {
			t.Errorf("%d elements, and a secret at %d of\n%s", len(p.Elements()), at, kept)
		}
		found := answerTo[applied](r, "/ui/apply", members{"recipe": fields, "source": got.Source})
		values, notices := fmt.Sprint(found.Extraction.Fields), fmt.Sprint(found.Extraction.Notices)
		if values != "map[coins:[coin0001a coin0002b coin0003c] next:[?pageToken=page2token] product:[kettle2041] shown:[shown1234] token:[REDACTED]]" ||
			!strings.Contains(notices, `"token" has a secret`) {
			t.Errorf("got %s and the notices %s", values, notices)
		}
		r.assertFixturePasses(found.Recipe, got.Source)
	}
}
