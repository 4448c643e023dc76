package workbench

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
)

func TestFollowOpensAPageThatLoadsAndIsNotOpen(t *testing.T) {
	shop := pagedShop(t, func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/item/21" {
			http.NotFound(w, r)
		}
		return r.URL.Path == "/item/21"
	})
	r := newRoutes(t, Options{}, cssleuth.LoadOptions{Static: true})
	request := func(list string, skip ...string) members {
		source := answerTo[opened](r, "/ui/open", members{"url": shop + list}).Source
		return members{"recipe": fmt.Sprintf(kettlesJob, shop), "link": "link", "source": source, "skip": skip}
	}
	for want, body := range map[string]members{"11": request("/list/1"), "12": request("/list/1", shop+"/item/11"), "22": request("/list/2")} {
		if got := answerTo[followed](r, "/ui/follow", body); got.Address != shop+"/item/"+want || got.Host != "" || !strings.Contains(got.Page.Picture, "Kettle "+want) {
			t.Errorf("got %s and the host %q, want item %s", got.Address, got.Host, want)
		}
	}

	body := request("/list/1")
	body["source"] = r.drop(`<ul><li><a href="` + shop + `/item/7">Tin</a></ul>`).Source
	if got := answerTo[followed](r, "/ui/follow", body); "http://"+got.Host != shop {
		t.Errorf("from a saved list, the host to allow is %q", got.Host)
	}
	body["source"] = r.drop(`<ul><li><a href="/item/7">Tin</a></ul>`).Source
	if got := r.send(http.MethodPost, "/ui/follow", "secret", body).Body.String(); !strings.Contains(got, "open the list by its address") {
		t.Errorf("got %s", got)
	}
}

func TestFollowAndRunLogInWithThePasswordInMemory(t *testing.T) {
	shop := pagedShop(t, func(w http.ResponseWriter, r *http.Request) bool {
		if _, err := r.Cookie("member"); err == nil {
			return false
		}
		if r.PostFormValue("password") == "open sesame" {
			http.SetCookie(w, &http.Cookie{Name: "member", Value: "yes", Path: "/"})
			http.Redirect(w, r, r.URL.Path, http.StatusSeeOther)
		} else {
			_, _ = fmt.Fprint(w, `<!doctype html><title>Log in</title><form method=post><input type=password name=password><button>Log in</button></form>`)
		}
		return true
	})
	r := newRoutes(t, Options{}, cssleuth.LoadOptions{Browser: browsertest.Path(t)})
	job := fmt.Sprintf(kettlesJob, shop) + "steps:\n  - {fill: input, secret: SHOP_PASSWORD}\n  - {click: button}\n"
	_, until := watchJob(t.Context(), r, members{"recipe": job})
	if got := until(itsEnd); got.End != jobFailed || !strings.Contains(got.Error, "SHOP_PASSWORD") {
		t.Errorf("without the password: got %+v", got)
	}
	answerTo[members](r, "/ui/passwords", members{"url": shop, "give": members{"SHOP_PASSWORD": "open sesame"}})

	list := cssleuth.Source{URL: shop + "/list/1", HTML: `<ul><li><a href=/item/11>Tin</a></ul>`}
	if got := answerTo[followed](r, "/ui/follow", members{"recipe": job, "link": "link", "source": list}); !strings.Contains(got.Page.Picture, "Kettle 11") {
		t.Errorf("got %s", got.Page.Source.HTML)
	}
	_, until = watchJob(t.Context(), r, members{"recipe": job, "pages": 1})
	if got := until(itsEnd); got.End != jobLimited || got.Records != 2 || len(got.Problems) > 0 {
		t.Errorf("got %+v", got)
	}
}
