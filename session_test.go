package cssleuth_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/recipe"
)

const clubKey = "s3cr3t-k3y+/&"

// club shows its list for the key in a header, a password or a cookie, and repeats it in the page.
func club(t *testing.T) string {
	t.Setenv("CLUB_KEY", clubKey)
	t.Setenv("CLUB_LOGIN", "ann:"+clubKey)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if _, password, _ := r.BasicAuth(); password != clubKey && r.Header.Get("X-Key") != clubKey && r.Header.Get("Cookie") != "sid="+clubKey {
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprint(w, "<h1>Members only</h1>")
			return
		}
		fmt.Fprintf(w, `<title>%[1]s</title><ul data-key="%[1]s"><li class=name>Ann<li class=name>Bob<li class=name>Cy</ul>`, clubKey)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func clubRecipe(selector string) *recipe.Recipe {
	return &recipe.Recipe{Fields: []recipe.Field{{Name: "value", Rule: recipe.Rule{Selector: selector}}}}
}

// filesWithoutKey returns the sorted extensions of a folder's files, none of which may hold the key.
func filesWithoutKey(t *testing.T, folder string) string {
	t.Helper()
	var extensions []string
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, _ error) error {
		if data, err := os.ReadFile(path); err == nil {
			extensions = append(extensions, filepath.Ext(entry.Name()))
			if strings.Contains(string(data), "s3cr3t") {
				t.Errorf("%s holds the secret:\n%s", path, data)
			}
		}
		return nil
	})
	slices.Sort(extensions)
	return strings.Join(extensions, " ")
}

func TestRecipeNamesItsSecrets(t *testing.T) {
	address, folder := club(t), t.TempDir()
	found, err := cssleuth.Discover(t.Context(), cssleuth.DiscoverRequest{
		Pages: []cssleuth.TrainingPage{{Source: cssleuth.FromURL(address), Examples: map[string][]string{"value": {"Ann", "Bob"}}}},
		LoadOptions: cssleuth.LoadOptions{
			Browser: browsertest.Path(t), Screenshot: filepath.Join(folder, "shot.png"),
			Session: cssleuth.Session{HeaderEnv: map[string]string{"X-Key": "CLUB_KEY"}, Locale: "de-CH"},
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	if err := found.SaveWithFixtures(filepath.Join(folder, "club.yaml")); err != nil {
		t.Fatal(err)
	}
	if got := filesWithoutKey(t, folder); !strings.HasSuffix(got, ".png .yaml") || !strings.Contains(got, ".json") {
		t.Errorf("the files are %s; notices: %q", got, found.Notices)
	}
	r, err := recipe.Load(filepath.Join(folder, "club.yaml"))
	if want := (&recipe.Session{Locale: "de-CH", Origin: address, Headers: []recipe.Header{{Name: "X-Key", Env: "CLUB_KEY"}}}); err != nil || !reflect.DeepEqual(r.Session, want) {
		t.Fatalf("the recipe is %+v, %v", r, err)
	}

	request := cssleuth.ExtractRequest{Recipe: r, Source: cssleuth.FromURL(address), LoadOptions: cssleuth.LoadOptions{Static: true}}
	if _, err := cssleuth.Extract(t.Context(), request); !errors.Is(err, cssleuth.ErrInput) || !slices.Contains(fault.Advice(err), fault.AllowEnv.With("CLUB_KEY")) {
		t.Errorf("without leave: %v", err)
	}
	request.AllowEnv = []string{"CLUB_KEY"}
	for source, want := range map[string]cssleuth.Status{address: cssleuth.StatusOK, club(t): cssleuth.StatusBlocked} {
		request.Source = cssleuth.FromURL(source)
		if got, err := cssleuth.Extract(t.Context(), request); err != nil || got.Status != want {
			t.Errorf("got %+v, %v; want %s", got, err, want)
		}
	}
}

func TestWaysToLogIn(t *testing.T) {
	address := club(t)
	file := func(content string) cssleuth.Session {
		path := filepath.Join(t.TempDir(), "cookies")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return cssleuth.Session{CookieFile: path}
	}
	for i, test := range []struct {
		session cssleuth.Session
		problem string
	}{
		{cssleuth.Session{BasicAuthEnv: "CLUB_LOGIN"}, ""},
		{cssleuth.Session{Headers: map[string]string{"x-key": clubKey}}, ""},
		{file("# Netscape HTTP Cookie File\r\n#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\t" + clubKey + "\r\n"), ""},
		{file(`{"cookies": [{"name": "sid", "value": "` + clubKey + `", "domain": "127.0.0.1", "path": "/", "expires": -1}]}`), ""},
		{file("127.0.0.1\tFALSE\t/\tFALSE\t1\tsid\t" + clubKey), "expired"},
		{file("sid=" + clubKey), "line 1"},
		{cssleuth.Session{BasicAuthEnv: "ann:" + clubKey}, "not the password itself"},
		{cssleuth.Session{BasicAuthEnv: "CLUB_KEY"}, "no colon"},
		{cssleuth.Session{BasicAuthEnv: "CLUB_UNSET"}, "not set"},
		{cssleuth.Session{Viewport: "wide"}, "WIDTHxHEIGHT"},
		{cssleuth.Session{Tab: true}, "running browser: give its address"},
	} {
		// The page lacks this recipe's values, so that it is saved.
		folder := t.TempDir()
		got, err := cssleuth.Extract(t.Context(), cssleuth.ExtractRequest{
			Recipe: clubRecipe(".gone"), Source: cssleuth.FromURL(address),
			LoadOptions: cssleuth.LoadOptions{Static: true, Session: test.session, Debug: folder},
		})
		if test.problem == "" && (err != nil || got.Status != cssleuth.StatusMissing || filesWithoutKey(t, folder) != ".html") {
			t.Errorf("%d: got %+v, %v", i, got, err)
		}
		if test.problem != "" && (!errors.Is(err, cssleuth.ErrInput) || !strings.Contains(err.Error(), test.problem) || strings.Contains(err.Error(), "s3cr3t")) {
			t.Errorf("%d: the error is %v, want one with %q", i, err, test.problem)
		}
	}
}

func TestBatchKeepsCredentialsToItsFirstOrigin(t *testing.T) {
	first, second, folder := club(t), club(t), t.TempDir()
	var statuses []cssleuth.Status
	for got, err := range cssleuth.ExtractAll(t.Context(), cssleuth.BatchRequest{
		Recipe: clubRecipe(".name"), Sources: slices.Values([]cssleuth.Source{cssleuth.FromURL(first), cssleuth.FromURL(second)}),
		LoadOptions: cssleuth.LoadOptions{Browser: browsertest.Path(t), Debug: folder, Session: cssleuth.Session{BasicAuthEnv: "CLUB_LOGIN"}},
	}) {
		if err != nil {
			t.Fatal(err)
		}
		statuses = append(statuses, got.Status)
		if notices := strings.Join(got.Notices, "\n"); got.Source == second && (!strings.Contains(notices, "name another origin") || !strings.Contains(notices, folder)) {
			t.Errorf("the notices are %s", notices)
		}
	}
	if files := filesWithoutKey(t, folder); fmt.Sprint(statuses) != "[ok blocked]" || files != ".page .png" {
		t.Errorf("the statuses are %v, and the files %s", statuses, files)
	}
}

func TestDecodedOptionsNameNothingOnThisComputer(t *testing.T) {
	allowed := []string{"Static", "Render", "Session", "UserAgent", "Viewport", "Locale", "Parameters"}
	for _, kind := range []reflect.Type{reflect.TypeFor[cssleuth.LoadOptions](), reflect.TypeFor[cssleuth.Session]()} {
		for member := range kind.Fields() {
			if member.Tag.Get("json") != "-" && !slices.Contains(allowed, member.Name) {
				t.Errorf("%s can be set from JSON", member.Name)
			}
		}
	}
	if err := json.Unmarshal([]byte(`{"version": 1, "session": {"proxy": "http://127.0.0.1"}, "fields": {"a": {"selector": "b"}}}`), new(recipe.Recipe)); err == nil {
		t.Error("a recipe may name a proxy")
	}
}
