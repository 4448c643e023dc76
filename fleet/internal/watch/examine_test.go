package watch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/fixtures"
	"github.com/cssleuth/cssleuth/internal/crawl"
	"github.com/cssleuth/cssleuth/recipe"
)

var static = cssleuth.LoadOptions{Static: true}

func examineFile(t *testing.T, file string, options cssleuth.LoadOptions) *finding {
	t.Helper()
	b, notices, err := pack(must(fixtures.Find(file))[0])
	if err != nil || len(notices) > 0 {
		t.Fatal(notices, err)
	}
	return must(examine(t.Context(), "sub/shop.yaml", b, options, Limits{PerHost: 2}))
}

func TestFollowedPagesAreBrokenOrUnreachable(t *testing.T) {
	s := newSite(t)
	item := func(number int, class string) {
		s.show(fmt.Sprint("/item/", number), fmt.Sprintf(`<title>Item %d</title><h1>Item %[1]d</h1><p>Code: <b class=%q>KT-10%[1]d</b></p><p>In stock</p>`, number, class))
	}
	for i := range 4 {
		item(i, "sku")
	}
	s.show("/shop", shop("name", "price", 20))
	file := filepath.Join(t.TempDir(), "shop.yaml")
	write(t, file, "version: 1\nurl: "+s.URL+"/shop\nrows:\n  selector: .product\nfields:\n  link:\n    selector: .product a\n    attribute: href\n    absolute: true\n")
	found := must(cssleuth.Discover(t.Context(), cssleuth.DiscoverRequest{
		Pages:  []cssleuth.TrainingPage{{Source: cssleuth.FromURL(s.URL + "/item/2"), Examples: map[string][]string{"sku": {"KT-102"}}}},
		Extend: must(recipe.Load(file)), Follow: "link", LoadOptions: static,
	}))
	if err := found.SaveWithFixtures(file); err != nil {
		t.Fatal(err)
	}
	if f := examineFile(t, file, static); f.status != OK {
		t.Fatalf("at first it is %s: %q", f.status, f.notices)
	}
	s.show("/item/3", "")
	if f := examineFile(t, file, static); f.status != Unreachable || f.repair != nil {
		t.Errorf("with a page down it is %s: %q", f.status, f.notices)
	}
	item(2, "code")
	item(3, "code")
	f := examineFile(t, file, static)
	if f.status != Broken || !slices.Equal(f.fields, []string{"sku"}) || f.repair == nil || f.pages["link"].address != s.URL+"/item/2" {
		t.Fatalf("with changed pages it is %s in %q: %q", f.status, f.fields, f.notices)
	}
	wantIn(t, "the diff", f.repair.diff, ".code")
	if again := must(recipe.Parse(f.repair.file)); len(again.Follow) != 1 || again.Fields[0].Name != "link" {
		t.Errorf("the proposal lost a part:\n%s", f.repair.file)
	}
}

func TestOnlyAnotherFieldMakesAnotherBreak(t *testing.T) {
	s := newSite(t)
	file := s.learn(t, t.TempDir(), "shop")
	signature := func(page string) string {
		s.show("/shop", page)
		f := examineFile(t, file, static)
		if f.status != Broken || f.repair != nil {
			t.Fatalf("it is %s, with the repair %+v: %q", f.status, f.repair, f.notices)
		}
		return f.signature()
	}
	withPrices := func(name, text string) string {
		page := shop(name, "price", 20)
		for i := range 4 {
			page = strings.Replace(page, fmt.Sprintf("£2%d.50", i), text, 1)
		}
		return page
	}
	first := signature(withPrices("name", "Back at 10:15 today"))
	if signature(withPrices("name", "Back at 11:45 tomorrow")) != first {
		t.Error("other values make another break")
	}
	if signature(withPrices("title", "Back at 10:15 today")) == first {
		t.Error("a second broken field makes no other break")
	}
}

func TestSecretsStayOutOfAFinding(t *testing.T) {
	const secret = "s3cr3t-Value-0815"
	t.Setenv("WATCH_TEST_KEY", secret)
	s := newSite(t)
	file := filepath.Join(t.TempDir(), "shop.yaml")
	s.show("/shop", "<h1>Kettles</h1>")
	must(cssleuth.Snapshot(t.Context(), cssleuth.SnapshotRequest{
		Path: file, Source: cssleuth.FromURL(s.URL + "/shop"), Field: &recipe.Field{Name: "title", Rule: recipe.Rule{Selector: "h1"}, Fixed: true}, LoadOptions: static,
	}))
	s.show("/shop", "<h1>Bad key "+secret+"</h1>")
	options := static
	options.Session = cssleuth.Session{HeaderEnv: map[string]string{"X-Key": "WATCH_TEST_KEY"}, Origin: s.URL}
	f := examineFile(t, file, options)
	told := strings.Join(f.notices, "\n") + string(f.pages[""].data)
	if f.check != fixtures.Differs || !slices.Equal(f.fields, []string{"title"}) || !strings.Contains(told, "Bad key") || strings.Contains(told, secret) {
		t.Errorf("it is %s in %q, and tells:\n%s", f.check, f.fields, told)
	}
}

func TestADiffLacksTheKeyInARecipesAddress(t *testing.T) {
	const key = "s3cr3t-Value-0815"
	s := newSite(t)
	s.show("/item", `<title>Kettle</title><h1>Kettle</h1><p>Code: <b class="code">KT-102</b></p>`)
	file := filepath.Join(t.TempDir(), "shop.yaml")
	write(t, file, "version: 1\nurl: "+s.URL+"/item?api_key="+key+"\nfields:\n  sku:\n    selector: .sku\n"+
		"    remembered: {values: [KT-102], title: Kettle, path: 'p > b.sku', label: 'Code:'}\n")
	f := examineFile(t, file, static)
	if f.repair == nil {
		t.Fatal(f.notices)
	}
	if told := f.url + f.repair.diff; strings.Contains(told, key) || !strings.Contains(f.repair.diff, "/item") || !strings.Contains(string(f.repair.file), key) {
		t.Errorf("the key belongs in the proposal alone, but this is told:\n%s", told)
	}
}

func TestABundleIsUnpackedWithinItsFolder(t *testing.T) {
	folder := t.TempDir()
	b := &bundle{Recipe: []byte("recipe"), Fixtures: map[string][]byte{"../../pages/a.html": []byte("page")}}
	file := must(b.unpack(folder, "sub/shop.yaml"))
	page := filepath.Join(filepath.Dir(file), "../../pages/a.html")
	if !strings.HasPrefix(page, folder) || string(must(os.ReadFile(page))) != "page" {
		t.Errorf("the fixture is at %s, from %s", page, folder)
	}
}

func TestPageTextStaysTextInAChat(t *testing.T) {
	hostile := "``` <!channel> <https://a.example|click> @everyone & \x1b[2J" + strings.Repeat("<long>", 2000)
	a := Alert{Recipe: "`<!here>.yaml", Status: Broken, Notices: []string{hostile}, Proposal: "p", Diff: hostile, Accept: "accept it", Changes: []Change{{After: []string{hostile}}}}
	text := a.describe()
	if strings.ContainsAny(text, "<>\x1b") || strings.Contains(text, "@everyone") || strings.Count(text, "`") != 2+5*6 || len([]rune(text)) > 4000 {
		t.Errorf("the text is not inert, or too long:\n%s", text)
	}
	wantIn(t, "the text", text, "&lt;!channel&gt;", "accept it")
}

// A closedGate has every host paused.
type closedGate struct{ crawl.Pass }

func (g closedGate) Enter(string, int) crawl.Pass { return g }
func (closedGate) Leave()                         {}
func (closedGate) Wait(context.Context, time.Duration) error {
	return &crawl.PauseError{Origin: "the site", Length: time.Hour}
}

func TestACheckWaitsAtTheFleetsGate(t *testing.T) {
	s := newSite(t)
	b, _, _ := pack(must(fixtures.Find(s.learn(t, t.TempDir(), "shop")))[0])
	f := must(examine(crawl.WithGate(t.Context(), closedGate{}), "shop.yaml", b, static, Limits{}))
	if loads := s.requests("/shop") - 1; f.status != Unreachable || loads != 0 {
		t.Errorf("it is %s after %d loads: %q", f.status, loads, f.notices)
	}
}
