package workbench

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/fixtures"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
)

// KettlePage is a product's page, with the price in the given markup.
func KettlePage(price string) string {
	return `<!doctype html><title>Steel kettle</title><main><h1>Steel kettle</h1><div>` + price + `</div><p>Boils a litre in two minutes.</p></main>`
}

// The price as learned, after a redesign, and after one that leaves nothing to know it by.
const (
	OldPrice     = `<span class="price">£24.50</span>`
	RenamedPrice = `<span class="amount">£24.50</span>`
	UnknownPrice = `<span class="x1">£31.00</span>`
)

// A KettleFolder has kettle.yaml, with a comment and a fixture, and the site that it reads.
type KettleFolder struct {
	Folder, Path string
	Price        atomic.Value
	Visits       atomic.Int32
}

// NewKettleFolder serves the browser's tests too.
func NewKettleFolder(t *testing.T) *KettleFolder {
	t.Helper()
	k := &KettleFolder{Folder: t.TempDir()}
	k.Path = filepath.Join(k.Folder, "kettle.yaml")
	k.Price.Store(OldPrice)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		k.Visits.Add(1)
		_, _ = fmt.Fprint(w, KettlePage(k.Price.Load().(string)))
	}))
	t.Cleanup(site.Close)
	found, err := cssleuth.Discover(t.Context(), cssleuth.DiscoverRequest{
		Pages:       []cssleuth.TrainingPage{{Source: cssleuth.FromURL(site.URL), Examples: cssleuth.Examples{"price": {"£24.50"}}}},
		LoadOptions: cssleuth.LoadOptions{Static: true},
	})
	if err == nil {
		err = found.SaveWithFixtures(k.Path)
	}
	if err != nil {
		t.Fatal(err)
	}
	k.Write(t, "kettle.yaml", "# Ask Ann first.\n"+k.Text(t))
	k.Visits.Store(0)
	return k
}

// Text reads kettle.yaml.
func (k *KettleFolder) Text(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile(k.Path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Write puts a file in the folder.
func (k *KettleFolder) Write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(k.Folder, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// request names kettle.yaml as it is now.
func (k *KettleFolder) request(t *testing.T) members {
	return members{"folder": k.Folder, "name": "kettle.yaml", "digest": filedRecipe{data: []byte(k.Text(t))}.digest()}
}

func (r routes) assertFolderRefuses(path string, body members, want string) {
	r.Helper()
	if answer := r.send(http.MethodPost, path, "secret", body); answer.Code != http.StatusBadRequest || !strings.Contains(answer.Body.String(), want) {
		r.Errorf("%s: got %d %.300s, want a refusal with %q", path, answer.Code, answer.Body, want)
	}
}

func TestAFolderIsListedOfflineAndKeptTo(t *testing.T) {
	k, outside := NewKettleFolder(t), NewKettleFolder(t)
	k.Write(t, "broken.yaml", "version: 1\nfields: 3\n")
	k.Write(t, "compose.yaml", "services: {}\n")
	k.Write(t, "stale.yaml", strings.ReplaceAll(k.Text(t), ".price", ".cost"))
	if err := os.Symlink(outside.Path, filepath.Join(k.Folder, "link.yaml")); err != nil {
		t.Skip(err)
	}
	r := newRoutes(t, Options{Folder: k.Folder}, cssleuth.LoadOptions{Static: true})
	var got []string
	for _, listed := range answerTo[folderListing](r, "/ui/folder", members{"launch": true}).Recipes {
		got = append(got, fmt.Sprint(listed.Name, " ", listed.Checks[0].Status))
	}
	if want := "[broken.yaml unreadable kettle.yaml passed link.yaml unreadable stale.yaml missing]"; fmt.Sprint(got) != want || k.Visits.Load() > 0 {
		t.Errorf("got %v after %d visits, want %s after none", got, k.Visits.Load(), want)
	}
	way, _ := filepath.Rel(k.Folder, outside.Path)
	for name, want := range map[string]string{way: "not a recipe file", outside.Path: "not a recipe file", "link.yaml": "leads out", "compose.yaml": "compose.yaml", "new.yaml": "is gone"} {
		r.assertFolderRefuses("/ui/folder/text", members{"folder": k.Folder, "name": name}, want)
		r.assertFolderRefuses("/ui/folder/accept", members{"folder": k.Folder, "name": name, "digest": outside.request(t)["digest"], "mended": []byte(k.Text(t))}, want)
	}
	r.assertFolderRefuses("/ui/folder", members{"folder": k.Path}, "there is no folder")
	r.assertFolderRefuses("/ui/folder", members{"folder": t.TempDir()}, "holds no recipe")
}

func TestARepairIsWrittenAsShownOrNotAtAll(t *testing.T) {
	k := NewKettleFolder(t)
	k.Price.Store(RenamedPrice)
	r, old, request := newRoutes(t, Options{}, cssleuth.LoadOptions{Static: true}), k.Text(t), k.request(t)
	if live := answerTo[liveChecks](r, "/ui/folder/live", request).Checks[0]; live.Status != fixtures.Missing {
		t.Errorf("the live check: %+v", live)
	}
	proposal := answerTo[repairProposal](r, "/ui/folder/repair", request)
	if len(proposal.Changes) != 1 || proposal.Changes[0].Uncorroborated || !strings.Contains(proposal.Diff, ".amount") || k.Text(t) != old {
		t.Fatalf("got %+v, and the file\n%s", proposal, k.Text(t))
	}
	request["mended"] = proposal.Mended
	k.Write(t, "kettle.yaml", old+"# Meanwhile.\n")
	if r.assertFolderRefuses("/ui/folder/accept", request, "has changed"); k.Text(t) != old+"# Meanwhile.\n" {
		t.Error("another's change was overwritten")
	}
	k.Write(t, "kettle.yaml", old)
	answerTo[writtenRecipe](r, "/ui/folder/accept", request)
	if got := k.Text(t); got != string(proposal.Mended) || !strings.HasPrefix(got, "# Ask Ann first.\n") {
		t.Errorf("the file is\n%s", got)
	}
	if live := answerTo[liveChecks](r, "/ui/folder/live", k.request(t)).Checks[0]; live.Status != fixtures.Passed {
		t.Errorf("the live check after the repair: %+v", live)
	}
}

func TestAnAcceptedRepairStoresItsPage(t *testing.T) {
	k := NewKettleFolder(t)
	k.Price.Store(RenamedPrice)
	r, request := newRoutes(t, Options{}, cssleuth.LoadOptions{Static: true}), k.request(t)
	proposal := answerTo[repairProposal](r, "/ui/folder/repair", request)
	request["mended"], request["fixture"] = proposal.Mended, proposal.Fixture
	written := answerTo[writtenRecipe](r, "/ui/folder/accept", request)
	listed := answerTo[folderListing](r, "/ui/folder", members{"folder": k.Folder}).Recipes[0]
	if len(written.Notices) > 0 || written.Digest != listed.Digest || len(listed.Checks) != 2 || listed.Checks[1].Status != fixtures.Passed {
		t.Fatalf("got %+v and %+v", written, listed)
	}
	stored, _ := os.ReadFile(filepath.Join(k.Folder, listed.Checks[1].Page))
	if !strings.Contains(string(stored), RenamedPrice) || !strings.HasPrefix(k.Text(t), "# Ask Ann first.\n") {
		t.Errorf("the fixture is %s, and the file\n%s", stored, k.Text(t))
	}

	request, old := k.request(t), k.Text(t)
	request["mended"], request["fixture"] = []byte(old), repairedPage{Source: cssleuth.Source{HTML: KettlePage("")}}
	if written := answerTo[writtenRecipe](r, "/ui/folder/accept", request); len(written.Notices) != 1 || k.Text(t) != old {
		t.Errorf("a page without the values gave %+v, and the file\n%s", written, k.Text(t))
	}
}

func TestAnEditIsSavedOverAnUnchangedFileOnly(t *testing.T) {
	k := NewKettleFolder(t)
	r, request, edited := newRoutes(t, Options{}, cssleuth.LoadOptions{Static: true}), k.request(t), strings.ReplaceAll(k.Text(t), ".price", ".cost")
	request["text"] = "fields: 3"
	r.assertFolderRefuses("/ui/folder/save", request, "not a recipe")
	request["text"] = edited
	if written := answerTo[writtenRecipe](r, "/ui/folder/save", request); !strings.Contains(fmt.Sprint(written.Notices), "now fails") {
		t.Errorf("a broken fixture is not told of: %+v", written)
	}
	request["text"] = edited + "# Stale.\n"
	if r.assertFolderRefuses("/ui/folder/save", request, "has changed"); k.Text(t) != edited {
		t.Errorf("the file is\n%s", k.Text(t))
	}
}

func TestARepairOnASavedPageSaysHowSureItIs(t *testing.T) {
	k := NewKettleFolder(t)
	r := newRoutes(t, Options{}, cssleuth.LoadOptions{Static: true})
	for price, want := range map[string]string{
		OldPrice: "healthy false []", RenamedPrice: "repaired true [false]", UnknownPrice: "repaired true [true]", "": "declined false []",
	} {
		request := k.request(t)
		request["page"] = members{"name": "new.html", "data": []byte(KettlePage(price))}
		proposal := answerTo[repairProposal](r, "/ui/folder/repair", request)
		var doubts []bool
		for _, change := range proposal.Changes {
			doubts = append(doubts, change.Uncorroborated)
		}
		if got := fmt.Sprint(proposal.Status, " ", proposal.Mended != nil, doubts); got != want || k.Visits.Load() > 0 {
			t.Errorf("%s: got %s after %d visits, want %s", price, got, k.Visits.Load(), want)
		}
	}
}

func TestAFiledRecipeTakesNoStepUnaskedAndNoSecret(t *testing.T) {
	k := NewKettleFolder(t)
	r, plain := newRoutes(t, Options{}, cssleuth.LoadOptions{}), k.Text(t)
	for _, route := range []string{"/ui/folder/live", "/ui/folder/repair"} {
		k.Write(t, "kettle.yaml", plain+"steps:\n  - click: h1\n")
		request := k.request(t)
		r.assertFolderRefuses(route, request, "has steps")
		request["take_steps"] = true
		k.Write(t, "kettle.yaml", plain+"session: {origin: 'http://localhost', basic_auth_env: KETTLE_LOGIN}\n")
		r.assertFolderRefuses(route, request, "has changed")
		request["digest"] = k.request(t)["digest"]
		r.assertFolderRefuses(route, request, "sends a secret")
	}
	if k.Visits.Load() > 0 {
		t.Error("the site was visited")
	}
}

func TestAgreedStepsAreTakenOnceForARepair(t *testing.T) {
	k := NewKettleFolder(t)
	k.Write(t, "kettle.yaml", k.Text(t)+"steps:\n  - click: button\n")
	var clicks atomic.Int32
	counter := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { clicks.Add(1) }))
	defer counter.Close()
	k.Price.Store(`<button onclick="fetch('` + counter.URL + `', {method: 'POST', mode: 'no-cors'}).then(() => this.outerHTML = '<span class=amount>£24.50</span>')">Show</button>`)
	request := k.request(t)
	request["take_steps"] = true
	r := newRoutes(t, Options{}, cssleuth.LoadOptions{Browser: browsertest.Path(t)})
	proposal := answerTo[repairProposal](r, "/ui/folder/repair", request)
	if mended := string(proposal.Mended); !strings.Contains(mended, ".amount") || !strings.Contains(mended, "click: button") || clicks.Load() != 1 {
		t.Errorf("after %d clicks: %v\n%s", clicks.Load(), proposal.Problems, mended)
	}
}
