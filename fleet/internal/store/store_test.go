package store_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/cssleuth/cssleuth/fleet/internal/fleettest"
	"github.com/cssleuth/cssleuth/fleet/internal/store"
)

func open(t *testing.T, location string) store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), location)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func put(t *testing.T, s store.Store, key, data string) {
	t.Helper()
	if err := s.Put(t.Context(), key, []byte(data)); err != nil {
		t.Error(err)
	}
}

func wantObject(t *testing.T, s store.Store, key, want string) {
	t.Helper()
	if got, err := s.Get(t.Context(), key); err != nil || string(got) != want {
		t.Errorf("Get(%q) = %.40q, %v; want %.40q", key, got, err, want)
	}
}

func wantNone(t *testing.T, s store.Store, key string) {
	t.Helper()
	if _, err := s.Get(t.Context(), key); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Get(%q): %v, want no such object", key, err)
	}
}

func wantFailure(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v, want an error with %q, without the secret, that is not a missing object", err, want)
	}
}

func wantRefusal(t *testing.T, location, want string) {
	t.Helper()
	_, err := store.Open(t.Context(), location)
	wantFailure(t, err, want)
}

func testStore(t *testing.T, s store.Store) {
	t.Run("objects come back", func(t *testing.T) {
		wantNone(t, s, "a/none")
		for key, data := range map[string]string{"a/empty": "", "a/b c+%2F?#é&.json": "odd", "a/large": strings.Repeat("0123456789", 600_000)} {
			put(t, s, key, "old")
			put(t, s, key, data)
			wantObject(t, open(t, s.String()), key, data)
		}
	})
	t.Run("a folder is deleted, and not its namesakes", func(t *testing.T) {
		for _, key := range []string{"jobs/1/a", "jobs/1/b/c", "jobs/10/a", "jobs/1.json", "jobs/2"} {
			put(t, s, key, key)
		}
		for _, folder := range []string{"jobs/1", "jobs/1/", "jobs/2", "never"} {
			if err := s.Delete(t.Context(), folder); err != nil {
				t.Error(err)
			}
		}
		wantNone(t, s, "jobs/1/a")
		wantNone(t, s, "jobs/1/b/c")
		wantNone(t, s, "jobs/2")
		wantObject(t, s, "jobs/10/a", "jobs/10/a")
		wantObject(t, s, "jobs/1.json", "jobs/1.json")
	})
	t.Run("keys stay inside", func(t *testing.T) {
		for _, key := range []string{"", ".", "/", "..", "../x", "a/../../x", "a//b", `..\x`, "a\x00"} {
			_, err := s.Get(t.Context(), key)
			for _, err := range []error{err, s.Put(t.Context(), key, nil), s.Delete(t.Context(), key)} {
				if !errors.Is(err, fs.ErrInvalid) {
					t.Errorf("%q: %v, want a refusal", key, err)
				}
			}
		}
	})
	t.Run("a reader sees whole objects", func(t *testing.T) {
		const size = 200_000
		var writers sync.WaitGroup
		for _, letter := range "abc" {
			writers.Go(func() {
				put(t, s, "contested", strings.Repeat(string(letter), size))
				if got, err := s.Get(t.Context(), "contested"); err != nil || len(got) != size || bytes.Count(got, got[:1]) != size {
					t.Errorf("got %d bytes, %v; want one writer's object", len(got), err)
				}
			})
		}
		writers.Wait()
	})
	t.Run("a cancelled call fails", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := s.Get(ctx, "a/none")
		for _, err := range []error{err, s.Put(ctx, "a/none", nil), s.Delete(ctx, "a")} {
			if !errors.Is(err, context.Canceled) {
				t.Errorf("got %v, want the cancellation", err)
			}
		}
	})
}

func TestFolder(t *testing.T) { testStore(t, open(t, filepath.Join(t.TempDir(), "store"))) }

func TestAFolderIsMadeByTheFirstWrite(t *testing.T) {
	t.Chdir(t.TempDir())
	s := open(t, store.Default)
	if want, _ := filepath.Abs(store.Default); s.String() != want {
		t.Errorf("the store is %s, want %s", s, want)
	}
	wantNone(t, s, "a/b")
	if err := s.Delete(t.Context(), "a"); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(store.Default); err == nil {
		t.Error("reading made the folder")
	}
	put(t, s, "a/b", "private")
	wantObject(t, s, ".gitignore", "*\n")
	for _, name := range []string{".", "a", "a/b"} {
		if info, err := os.Stat(filepath.Join(store.Default, name)); err != nil || info.Mode()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s is not private: %v, %v", name, info, err)
		}
	}
}

func TestAProjectsFolderIsNotHiddenFromGit(t *testing.T) {
	s := open(t, filepath.Dir(write(t, "recipe.json", "{}")))
	put(t, s, "a", "")
	wantNone(t, s, ".gitignore")
}

func write(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// serveS3 points the AWS variables at a server of the test's own.
func serveS3(t *testing.T, handler http.HandlerFunc) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	fleettest.Setenv(t, []string{
		"AWS_ENDPOINT_URL_S3=" + server.URL, "AWS_REGION=us-east-1", "AWS_ACCESS_KEY_ID=id", "AWS_SECRET_ACCESS_KEY=hunter2",
		"AWS_PROFILE=", "AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull, "AWS_EC2_METADATA_DISABLED=true",
	})
}

func TestBadLocations(t *testing.T) {
	serveS3(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was requested", r.URL) })
	wantRefusal(t, write(t, "file", ""), "is a file")
	for _, location := range []string{"s3://", "s3:/fleet", "s3://id:hunter2@fleet/a", "s3://localhost:9000/fleet", "s3://fleet/../a", "https://id:hunter2@localhost/a"} {
		wantRefusal(t, location, "s3://BUCKET/PREFIX")
	}
}

func TestOnlyS3CanSayThatAnObjectIsMissing(t *testing.T) {
	serveS3(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/fleet/":
			fmt.Fprint(w, "<ListBucketResult></ListBucketResult>")
		case "/fleet/gone":
			http.Error(w, "<Error><Code>NoSuchBucket</Code></Error>", http.StatusNotFound)
		case "/fleet/cut":
			w.Header().Set("Last-Modified", "Mon, 02 Jan 2006 15:04:05 GMT")
			w.Header().Set("Content-Length", "10")
			fmt.Fprint(w, "half")
		default:
			http.NotFound(w, r)
		}
	})
	s := open(t, "s3://fleet")
	for key, want := range map[string]string{"gone": "there is no bucket fleet", "cut": "unexpected EOF", "proxied": "not as S3 does"} {
		_, err := s.Get(t.Context(), key)
		wantFailure(t, err, want)
	}
}

func TestAProfileNamesTheRegion(t *testing.T) {
	serveS3(t, func(w http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get("Authorization"); !strings.Contains(got, "/eu-north-1/s3/") {
			t.Errorf("signed with %q, want the profile's region", got)
		}
		fmt.Fprint(w, "<ListBucketResult></ListBucketResult>")
	})
	config := write(t, "config", "[default]\nregion = us-west-1\n[profile team]\nregion = eu-north-1\ns3 =\n  max_queue_size = 9\n")
	fleettest.Setenv(t, []string{"AWS_REGION=", "AWS_DEFAULT_REGION=", "AWS_PROFILE=team", "AWS_CONFIG_FILE=" + config})
	open(t, "s3://fleet")
}

func TestBucket(t *testing.T) {
	location, env := fleettest.S3(t)
	fleettest.Setenv(t, append(env, "AWS_EC2_METADATA_DISABLED=true"))
	s := open(t, location+"/")
	if s.String() != location {
		t.Errorf("the store is %s, want %s", s, location)
	}
	testStore(t, s)
	put(t, s, "mine", "yes")

	t.Run("a prefix is a store of its own", func(t *testing.T) {
		wantNone(t, open(t, location+"2"), "mine")
		wantObject(t, open(t, "s3://fleet"), "tests/mine", "yes")
	})
	t.Run("no bucket", func(t *testing.T) { wantRefusal(t, "s3://absent/a", "there is no bucket absent; create it") })
	for variables, want := range map[string]string{
		"AWS_SECRET_ACCESS_KEY=hunter2":                                "check AWS_ACCESS_KEY_ID",
		"AWS_ACCESS_KEY_ID=stranger":                                   "check AWS_ACCESS_KEY_ID",
		"AWS_ACCESS_KEY_ID=":                                           "set both",
		"AWS_ACCESS_KEY_ID= AWS_SECRET_ACCESS_KEY=":                    "there are no credentials",
		"AWS_ACCESS_KEY_ID= AWS_SECRET_ACCESS_KEY= AWS_PROFILE=absent": `the AWS profile "absent"`,
		"AWS_ENDPOINT_URL_S3=localhost":                                "not a server's address",
	} {
		t.Run(variables, func(t *testing.T) {
			fleettest.Setenv(t, strings.Fields(variables))
			wantRefusal(t, location, want)
		})
	}
	t.Run("a profile, and the endpoint of all services", func(t *testing.T) {
		keys := fmt.Sprintf("[team]\naws_access_key_id = %s\naws_secret_access_key = %s\n", os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY"))
		fleettest.Setenv(t, []string{
			"AWS_ENDPOINT_URL=" + os.Getenv("AWS_ENDPOINT_URL_S3"), "AWS_ENDPOINT_URL_S3=", "AWS_REGION=", "AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY=",
			"AWS_PROFILE=team", "AWS_SHARED_CREDENTIALS_FILE=" + write(t, "credentials", keys),
		})
		wantObject(t, open(t, location), "mine", "yes")
	})
}
